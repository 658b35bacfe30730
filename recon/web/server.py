"""`serve`: listens, and follows the store from one result to the next."""

import socket
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address

import uvicorn

from recon.config import ServerOptions, Settings
from recon.errors import SettingsError
from recon.pipeline.stages import Stages
from recon.web.app import create_app
from recon.web.site import Site

_LONGEST_REQUEST_HEAD = 1 << 17


def serve(settings: Settings, options: ServerOptions, stages: Stages) -> None:
    with _listener(options) as listener:
        address, port = listener.getsockname()[:2]
        options = replace(options, public=options.public or not ip_address(address).is_loopback)
        if options.allow_hosts and not options.public:
            raise SettingsError("Other host names are for a public server. Add --public.")
        with Site(settings, options, lambda message: stages.tell(message, 0)) as site:
            host = "127.0.0.1" if ip_address(address).is_unspecified else f"[{address}]" if ":" in address else address
            audience = "visitors see what an export would publish" if options.public else "for this machine only"
            config = uvicorn.Config(
                create_app(site),
                log_level="warning",
                server_header=False,
                timeout_graceful_shutdown=3,
                http="h11",
                h11_max_incomplete_event_size=_LONGEST_REQUEST_HEAD,
            )
            site.tell(f"Serving http://{host}:{port}/ ({audience}). Ctrl-C stops it.")
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])


def _listener(options: ServerOptions) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        listener = socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on {options.host}, port {options.port}: {error.strerror}. Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, the body of each answer waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
