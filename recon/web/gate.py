"""What every request passes: the checks against other sites, a size limit, and the headers of the answer."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from recon.web.site import Site

MOST_BODY_BYTES = 1 << 20
_TOO_LARGE = "The request is over the limit of 1 MB."
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST, OPTIONS",
    "Access-Control-Allow-Headers": "Accept, Authorization, Content-Type",
}
_LINKED_DATA = (
    "/person/",
    "/run/",
    "/agent/",
    "/doc/",
    "/dataset",
    "/datacatalog",
    "/.well-known/",
    "/activity/",
    "/changes.rss",
    "/iiif/",
    "/downloads/",
)


def is_from_another_site(headers: Headers) -> bool:
    """Browsers say so, and a page cannot make them lie. Other clients send neither header."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


class Gate:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site, self._is_public = app, site, site.options.public
        public_names = (
            urlsplit(site.settings.base_iri).hostname or "",
            socket.gethostname(),
            site.options.host,
            *site.options.allow_hosts,
        )
        self._names = {"localhost", *(name.lower() for name in public_names if self._is_public)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # Everything is also served below the path of the base IRI.
        base = self._site.base_path
        root = base if scope["path"].startswith(f"{base}/") else ""
        path, headers = scope["path"].removeprefix(root), Headers(scope=scope)
        scope = {**scope, "root_path": root, "method": "GET" if scope["method"] == "HEAD" else scope["method"]}
        is_shared = path == "/sparql" or (
            self._is_public and scope["method"] != "POST" and path.startswith(_LINKED_DATA)
        )
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > MOST_BODY_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                sent.update(_HEADERS | (_CORS if is_shared else {"Cross-Origin-Resource-Policy": "same-origin"}))
                # An answer depends on who asks. No cache may hand a reviewer's to another site.
                sent["Cache-Control"] = "no-cache" if path.startswith("/static/") else "no-store"
            await send(message)

        answer = self._refusal(scope["method"], headers, is_shared) or self._app
        await answer(scope, receive_within_limit, send_with_headers)

    def _refusal(self, method: str, headers: Headers, is_shared: bool) -> Response | None:
        if not self._is_own_host(headers.get("host", "")):
            return PlainTextResponse("This server does not go by that name. See --public and --allow-host.", 400)
        if not self._is_public and any(name.startswith(("forwarded", "x-forwarded-", "x-real-ip")) for name in headers):
            return PlainTextResponse("This server is private. Behind a proxy, start it with --public.", 403)
        if is_shared:
            return Response(status_code=204) if method == "OPTIONS" else None
        is_followed_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if is_from_another_site(headers) and not is_followed_link and (method != "GET" or not self._is_public):
            return PlainTextResponse("Another site may not make this request.", 403)
        return None

    def _is_own_host(self, host: str) -> bool:
        """A name that another site controls could be pointed at this server. An address cannot."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            if not set(host) & set("@/?#\\"):
                return name in self._names or ip_address(name).is_loopback or self._is_public
        return False
