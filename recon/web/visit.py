"""One request: who asks, what they may see, and in which language."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlencode

import jinja2
from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from recon.export.iiif import manifests, public_scans
from recon.graph.images import images
from recon.ledger.reviewers import reviewer_of
from recon.pipeline.edition import Edition
from recon.reports import Row
from recon.vocab import Minter
from recon.web.drawing import waterfall
from recon.web.gate import is_from_another_site
from recon.web.language import LANGUAGES, Wording, language_of
from recon.web.site import Site, View
from recon.years import life_years

TOKEN_COOKIE = "recon_token"
UNKNOWN_ADDRESS = "Nothing has this address."
_WAIT_FOR_A_VIEW_SECONDS = 10


def is_web_address(text: str | None) -> bool:
    return bool(re.match(r"(?i)https?://[^\s/]", text or ""))


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.tests["web_address"] = is_web_address
TEMPLATES.globals |= {"waterfall": waterfall, "languages": LANGUAGES}


@dataclass
class Visit:
    request: Request
    site: Site
    reviewer: str | None
    _view: View | None = None

    @property
    def view(self) -> View:
        """The same one for the whole request."""
        try:
            self._view = self._view or self.site.view(bool(self.reviewer), _WAIT_FOR_A_VIEW_SECONDS)
        except TimeoutError:
            raise HTTPException(503, "The public data is being prepared.", {"Retry-After": "60"}) from None
        return self._view

    @property
    def edition(self) -> Edition:
        return self.view.edition

    @property
    def minter(self) -> Minter:
        return Minter(self.edition.run["base_iri"])

    @property
    def shown_edition(self) -> Edition:
        """The one that this page was made from. A page that needed none does not wait for one."""
        return (self._view or self.site.whole).edition

    @property
    def published(self) -> Edition:
        """The tables as visitors see them, whoever asks."""
        return self.view.public_tables if self.reviewer else self.edition

    def manifest(self, name: str) -> Row | None:
        """Of the person with that id, if they have scans that may be published."""
        persons = self.published.rows("persons", "id", [name])
        members = self.published.rows("observations", "person", persons["person"])
        scans = public_scans(members.lazy(), images(self.view.graphs.store, members["iri"].to_list()))
        found = manifests(persons, scans, self.minter, self.site.settings.dataset)
        return next((manifest for _, manifest in found), None)

    @property
    def wording(self) -> Wording:
        return Wording(language_of(self.request))

    @property
    def path(self) -> str:
        return str(self.request.scope["path"].removeprefix(self.request.scope["root_path"]))

    def url(self, path: str, **parameters: Any) -> str:
        query = urlencode({name: value for name, value in parameters.items() if value not in (None, "")})
        return quote(self.request.scope["root_path"] + path) + (f"?{query}" if query else "")

    def here(self, **changes: Any) -> str:
        """This page, with other parameters."""
        return self.url(self.path, **{**self.request.query_params, "given": None, **changes})

    def go(self, address: str, status: int = 303) -> RedirectResponse:
        """Never to another site, whatever a form says."""
        return RedirectResponse("/" + address.lstrip("/\\"), status)

    def page(self, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
        _ = self.wording
        shared = {
            "visit": self,
            "url": self.url,
            "_": _,
            "years": lambda person: life_years(person, _("seen")).replace("-", "\N{EN DASH}"),
        }
        return HTMLResponse(TEMPLATES.get_template(f"{template}.html").render(shared | context), status)


def visit_of(request: Request) -> Visit:
    """Another site's request never counts as the reviewer's, unless it carries the token itself."""
    site: Site = request.app.state.site
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (name := reviewer_of(site.ledger, token.strip())):
        return Visit(request, site, name)
    if is_from_another_site(request.headers) and request.headers.get("sec-fetch-dest") != "document":
        return Visit(request, site, None)
    cookie = request.cookies.get(TOKEN_COOKIE)
    return Visit(request, site, site.owner or (reviewer_of(site.ledger, cookie) if cookie else None))


def _review_of(visit: Annotated[Visit, Depends(visit_of)]) -> Visit:
    if not visit.reviewer:
        raise HTTPException(401, "This needs a reviewer's token.", {"WWW-Authenticate": "Bearer"})
    return visit


Anyone = Annotated[Visit, Depends(visit_of)]
Reviewer = Annotated[Visit, Depends(_review_of)]
