"""The routes together, and how a failure is answered."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from recon import __version__
from recon.errors import InputError, NotFound, ReconError
from recon.web import api, linked_data, publication, sparql
from recon.web.gate import Gate
from recon.web.pages import account, feedback, labelling, query, review, search, verdicts
from recon.web.query_pool import QueryFailed
from recon.web.site import Site
from recon.web.visit import visit_of


def create_app(site: Site) -> FastAPI:
    # The interactive documentation of FastAPI loads its scripts from the internet.
    app = FastAPI(title="recon", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None)
    app.state.site, app.state.query_turns, app.state.senders = site, sparql.new_turns(), feedback.Senders()
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.include_router(api.router)
    for module in (search, labelling, review, verdicts, feedback, query, account, sparql, publication, linked_data):
        app.include_router(module.router, include_in_schema=False)
    app.add_middleware(Gate, site=site)
    for failure in (HTTPException, RequestValidationError, ReconError, QueryFailed):
        app.add_exception_handler(failure, _failed)
    return app


def _status_and_message(error: Exception, is_reviewer: bool) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            return 422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
        case QueryFailed():
            return error.status, str(error)
        case NotFound():
            return 404, str(error)
        case InputError():
            return 400, str(error)
    # A message about the store names its path.
    return 503, str(error) if is_reviewer else "The data is not available now."


def _failed(request: Request, error: Exception) -> Response:
    visit = visit_of(request)
    status, message = _status_and_message(error, bool(visit.reviewer))
    message = message.encode(errors="replace").decode()
    response: Response
    if visit.path.startswith("/api/"):
        response = JSONResponse({"detail": message}, status)
    elif visit.path == "/sparql" or "html" not in request.headers.get("accept", ""):
        response = PlainTextResponse(message + "\n", status)
    elif status == 401:
        response = visit.page("sign_in", status, next=visit.here() if request.method == "GET" else visit.url("/"))
    else:
        response = visit.page("error", status, message=message, code=status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response
