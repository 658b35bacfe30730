"""The dataset and its catalog in schema.org, as the Dataset Register of the Dutch Digital Heritage Network asks."""

from typing import NamedTuple

import polars as pl

from recon.config import SETTINGS_FILE, Dataset
from recon.export.feeds import COLLECTION, RSS
from recon.export.tables import CODEBOOK
from recon.ledger.database import Ledger
from recon.ledger.generation import Generation
from recon.rdf.terms import describe, literal
from recon.vocab import PREFIXES, Minter, term

CATALOG, DOWNLOADS, DUMP, GEDCOM = "datacatalog", "downloads/", "reconstructions.nq.gz", "families.ged"


class Distribution(NamedTuple):
    """`path` is below the base IRI. `protocol` is for an interface."""

    path: str
    media_type: str
    description: str
    protocol: str = ""


DISTRIBUTIONS = (
    Distribution(DOWNLOADS + DUMP, "application/n-quads+gzip", "The reconstructions and tombstones"),
    Distribution("sparql", "", "SPARQL, also over the sources", "https://www.w3.org/TR/sparql11-protocol/"),
    *(Distribution(f"{DOWNLOADS}{name}.csv", "text/csv", "A table") for name in CODEBOOK),
    Distribution(f"{DOWNLOADS}codebook.csv", "text/csv", "The codebook of the tables"),
    Distribution(DOWNLOADS + GEDCOM, "text/vnd.familysearch.gedcom", "The families"),
    Distribution(COLLECTION, "application/ld+json", "Every change", "https://iiif.io/api/discovery/1.0/"),
    Distribution(RSS, "application/rss+xml", "The changes of each run"),
)


def what_lacks(dataset: Dataset) -> str | None:
    examples = {"license": "https://creativecommons.org/licenses/by/4.0/", "publisher": "the name of your institution"}
    if missing := [f'{name} = "{example}"' for name, example in examples.items() if not getattr(dataset, name)]:
        return f"A published dataset needs {' and '.join(missing)}, in the table [dataset] of {SETTINGS_FILE}."
    return None


def dataset_triples(public: Generation, minter: Minter, dataset: Dataset, ledger: Ledger) -> bytes:
    first_run = (ledger.run(1) or public.run)["ended_at"]
    iri, publisher = minter.dataset, _publisher(minter, dataset)
    years = public.table("persons").select(pl.format("{}/{}", pl.col("first_year").min(), pl.col("last_year").max()))
    changed = public.table("activity").select(pl.col("when").max()).collect().item()
    facts = [
        ("rdf:type", term("sdo:Dataset")),
        *_names(dataset),
        ("sdo:license", dataset.license and f"<{dataset.license}>"),
        *((role, publisher) for role in ("sdo:publisher", "sdo:creator")),
        *((name, literal(first_run[:10], "xsd:date")) for name in ("sdo:dateCreated", "sdo:datePublished")),
        ("sdo:dateModified", literal(max(changed or "", public.run["ended_at"]), "xsd:dateTime")),
        ("sdo:version", literal(public.run["number"])),
        ("sdo:temporalCoverage", (period := years.collect().item()) and literal(period)),
        ("sdo:about", f"<{PREFIXES['picom']}PersonReconstruction>"),
        ("sdo:includedInDataCatalog", f"<{minter.base}{CATALOG}>"),
    ]
    nodes = {f"{iri}#{each.path.rpartition('/')[2]}": each for each in DISTRIBUTIONS}
    lines = [_stated(iri, facts + [("sdo:distribution", f"<{node}>") for node in nodes])]
    for node, each in nodes.items():
        facts = [
            ("rdf:type", term("sdo:DataDownload")),
            ("sdo:contentUrl", f"<{minter.base}{each.path}>"),
            ("sdo:encodingFormat", each.media_type and literal(each.media_type)),
            ("sdo:usageInfo", each.protocol and f"<{each.protocol}>"),
            ("sdo:description", literal(each.description, "@en")),
        ]
        lines.append(_stated(node, facts))
    return b"".join(lines) + (_organisation(publisher[1:-1], minter, dataset) if publisher else b"")


def catalog_triples(minter: Minter, dataset: Dataset) -> bytes:
    """To stand beside those of the dataset."""
    facts = [("rdf:type", term("sdo:DataCatalog")), *_names(dataset), ("sdo:dataset", f"<{minter.dataset}>")]
    return _stated(minter.base + CATALOG, [*facts, ("sdo:publisher", _publisher(minter, dataset))])


def _stated(subject: str, facts: list[tuple[str, str]]) -> bytes:
    return describe(subject, (fact for fact in facts if fact[1]))


def _names(dataset: Dataset) -> list[tuple[str, str]]:
    return [
        (f"sdo:{name}", literal(getattr(dataset, name), f"@{dataset.language}")) for name in ("name", "description")
    ]


def _publisher(minter: Minter, dataset: Dataset) -> str:
    return dataset.publisher and f"<{dataset.publisher_url or minter.dataset + '#publisher'}>"


def _organisation(iri: str, minter: Minter, dataset: Dataset) -> bytes:
    name, contact = ("sdo:name", literal(dataset.publisher, f"@{dataset.language}")), f"{minter.dataset}#contact"
    lines = describe(iri, [("rdf:type", term("sdo:Organization")), name])
    if dataset.email:
        lines += describe(iri, [("sdo:contactPoint", f"<{contact}>")])
        lines += describe(
            contact, [("rdf:type", term("sdo:ContactPoint")), name, ("sdo:email", literal(dataset.email))]
        )
    return lines
