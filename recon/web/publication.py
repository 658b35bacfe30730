"""What harvesters read: the dataset's description, its downloads, the change feeds and the manifests.

Reviewers get the same as visitors, since these documents are made to be passed on.
"""

from datetime import date

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse, JSONResponse

from recon.config import ExportOptions
from recon.errors import NotFound
from recon.export import description, feeds, iiif
from recon.ledger.views import Public
from recon.pipeline.packages import Packer
from recon.web.media import DOCUMENTS, by_name, not_acceptable, preferred, rdf_response
from recon.web.visit import UNKNOWN_ADDRESS, Anyone, Visit

router = APIRouter()


def _described(visit: Visit, extension: str | None, with_catalog: bool) -> Response:
    """A private server shows a draft."""
    dataset, minter = visit.site.settings.dataset, visit.minter
    if not extension:
        raise not_acceptable()
    if extension == "html":
        response: Response = visit.page(
            "dataset", iri=minter.dataset, dataset=dataset, distributions=description.DISTRIBUTIONS
        )
        response.headers["Vary"] = "Accept, Accept-Language"
        return response
    if visit.site.options.public and (lack := description.what_lacks(dataset)):
        raise NotFound(lack)
    triples = description.dataset_triples(visit.published, minter, dataset, visit.site.ledger)
    return rdf_response(description.catalog_triples(minter, dataset) * with_catalog + triples, extension)


@router.get("/dataset")
@router.get(f"/{description.CATALOG}")
@router.get(f"/.well-known/{description.CATALOG}")
def negotiated(visit: Anyone) -> Response:
    """A harvester that takes anything gets JSON-LD."""
    offers = {"jsonld": DOCUMENTS["jsonld"]} | DOCUMENTS
    return _described(visit, preferred(offers, visit.request), visit.path != "/dataset")


@router.get("/dataset.{ending}")
@router.get(f"/{description.CATALOG}.{{ending}}")
def by_extension(visit: Anyone, ending: str) -> Response:
    if not (extension := by_name(DOCUMENTS, ending)):
        raise NotFound(UNKNOWN_ADDRESS)
    return _described(visit, extension, not visit.path.startswith("/dataset."))


@router.get(f"/{description.DOWNLOADS}{{name}}")
def download(visit: Anyone, name: str) -> Response:
    """Written on the first request for each result."""
    if not (
        found := next((each for each in description.DISTRIBUTIONS if each.path == description.DOWNLOADS + name), None)
    ):
        raise NotFound(UNKNOWN_ADDRESS)
    site, generation = visit.site, visit.published
    packer = Packer(Public(generation, date.today()), visit.minter, site.settings, site.ledger, ExportOptions())
    write = {description.DUMP: packer.dump, description.GEDCOM: packer.gedcom}.get(name, packer.tables)
    try:
        folder = generation.derived(f"download-{write.__name__}", write, waits=False)
    except BlockingIOError:
        raise HTTPException(503, "This download is being prepared.", {"Retry-After": "30"}) from None
    return FileResponse(folder / name, media_type=found.media_type, filename=name)


def _feeds(visit: Visit) -> feeds.Feeds:
    return feeds.Feeds(visit.published.table("activity").collect(), visit.minter, visit.site.settings.dataset)


def _json_ld(document: dict[str, object]) -> Response:
    return JSONResponse(document, media_type=f'application/ld+json;profile="{document["@context"]}"')


@router.get(f"/{feeds.COLLECTION}")
def activities(visit: Anyone) -> Response:
    return _json_ld(_feeds(visit).collection())


@router.get("/" + feeds.PAGE.format("{number}"))
def activity_page(visit: Anyone, number: int) -> Response:
    if number not in (changes := _feeds(visit)).pages:
        raise NotFound(UNKNOWN_ADDRESS)
    return _json_ld(changes.page(number))


@router.get(f"/{feeds.RSS}")
def rss(visit: Anyone) -> Response:
    return Response(_feeds(visit).rss(), media_type="application/rss+xml")


@router.get("/" + iiif.MANIFEST.format("{name}"))
def manifest(visit: Anyone, name: str) -> Response:
    if visit.published.rows("retired", "id", [name]).height:
        raise HTTPException(410, "This address is retired")
    if not (found := visit.manifest(name)):
        raise NotFound(UNKNOWN_ADDRESS)
    return _json_ld(found)
