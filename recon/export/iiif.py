"""A person's scans in the order of time, as a IIIF Presentation 3 manifest."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from recon.config import Dataset
from recon.rdf.terms import person_iri
from recon.reconstruct.columns import ATTESTED, STATED_NAME
from recon.reports import Row
from recon.vocab import Minter

MANIFEST = "iiif/{}.json"
# A canvas needs a size. Few sources state one, and recon fetches nothing.
_UPRIGHT_PAGE = {"width": 2100, "height": 2970}


def public_scans(members: pl.LazyFrame, images: pl.DataFrame) -> pl.DataFrame:
    """Per person, the images that show nobody hidden."""
    label = pl.concat_str(ATTESTED, pl.coalesce("source_title", STATED_NAME), separator=": ", ignore_nulls=True)
    members = members.filter(~pl.col("is_shared")).select("person", "iri", "first_day", label=label)
    scans = images.lazy().filter(pl.col("image").str.contains(r"(?i)^https?://[^\s/]")).join(members, on="iri")
    scans = scans.sort("first_day", "image", "iri", "width", "height", nulls_last=True)
    scans = scans.unique(["person", "image"], keep="first", maintain_order=True)
    return scans.group_by("person").agg(scans=pl.struct("image", "width", "height", "label")).collect()


def manifests(
    persons: pl.DataFrame, scans: pl.DataFrame, minter: Minter, dataset: Dataset
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The path and manifest of each of `persons` who has `scans`."""
    for person in (
        persons.select("person", "id", "name", iri=person_iri(minter)).join(scans, on="person").iter_rows(named=True)
    ):
        path = MANIFEST.format(person["id"])
        yield path, _manifest(minter.base + path, person, dataset)


def _manifest(address: str, person: Row, dataset: Dataset) -> dict[str, Any]:
    """It states no rights, since the licence of the reconstructions is not that of the scans."""
    label, folder = {"none": [person["name"]]}, address.removesuffix(".json")
    return {
        "@context": "http://iiif.io/api/presentation/3/context.json",
        "id": address,
        "type": "Manifest",
        "label": label,
        "summary": {dataset.language: [dataset.name]},
        "homepage": [{"id": person["iri"], "type": "Text", "label": label, "format": "text/html"}],
        "items": [_canvas(f"{folder}/canvas/{number}", scan) for number, scan in enumerate(person["scans"], 1)],
    }


def _canvas(address: str, scan: Row) -> dict[str, Any]:
    size = {name: scan[name] for name in _UPRIGHT_PAGE} if scan["width"] and scan["height"] else {}
    painting = {
        "id": f"{address}/painting",
        "type": "Annotation",
        "motivation": "painting",
        "body": {"id": scan["image"], "type": "Image", **size},
        "target": address,
    }
    return {
        "id": address,
        "type": "Canvas",
        "label": {"none": [scan["label"]]},
        **(size or _UPRIGHT_PAGE),
        "items": [{"id": f"{address}/page", "type": "AnnotationPage", "items": [painting]}],
    }
