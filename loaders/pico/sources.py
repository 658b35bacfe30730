"""The triples of the records and their scans."""

import re

import polars as pl

from recon.loaders.pico.columns import (
    EVENT_COLUMNS,
    SOURCE_COLUMNS,
)
from recon.loaders.pico.values import address, dutch
from recon.normalise.dates import iso, parse_period, precision
from recon.normalise.distinct import map_distinct
from recon.normalise.terms import SOURCE_KINDS, meaning
from recon.rdf import terms
from recon.rdf.terms import Statement, triples
from recon.vocab import TERMS

SOURCE_OF_EVENT = {"birth": 551, "marriage": 552, "death": 553, "baptism": 548, "banns": 549, "burial": 526}
_IN_THE_THESAURUS = re.compile(
    r"(?i)BS (geboorte|huwelijk|overlijden)|DTB (dopen|trouwen|begraven|lidmaten)|bevolkingsregister|notari.le "
    r"archieven"
)
_record, _kind = terms.iri("record"), pl.col("kind")


def source_triples(rows: pl.DataFrame) -> pl.DataFrame:
    return triples(_sources(rows), _source_statements())


def _sources(rows: pl.DataFrame) -> pl.DataFrame:
    """A row per record. Its date is its own, else its event's; a period that is wider than a year outranks a year."""
    columns = (*EVENT_COLUMNS, *SOURCE_COLUMNS, "period", "identifier", "modified", "kind", "of_source")
    sources = rows.group_by("record", maintain_order=True).agg(pl.col(columns).min())
    sources = sources.with_columns(
        written=pl.coalesce("source_date", "date"), place=pl.coalesce("source_place", "place")
    )
    written, period = (map_distinct(sources[name], parse_period, pl.List(pl.Int32)) for name in ("written", "period"))
    sources = sources.with_columns(written_period=written, period=period)
    own, index = pl.col("written_period"), pl.col("period")
    is_wider = (
        (precision(own.list.first()) == 1)
        & (index.list.last() // 10000 > index.list.first() // 10000)
        & _kind.is_null()
    )
    span = pl.when(is_wider).then(index).otherwise(pl.coalesce(own, index))
    return sources.with_columns(
        first=span.list.first(),
        last=span.list.last(),
        source_term=map_distinct(sources["source_type"], _source_term, pl.Int32),
    )


def _source_term(label: str) -> int | None:
    """Only for the labels that the thesaurus has. Any other stays text, from which the matcher reads the kind."""
    kind = meaning(SOURCE_KINDS, label) if _IN_THE_THESAURUS.fullmatch(label) else None
    return SOURCE_KINDS[kind][0][0] if kind else None


def _source_statements() -> list[Statement]:
    first, last = pl.col("first"), pl.col("last")
    is_created = (first == last) & (precision(first) != 2)
    coverage = pl.when(first == last).then(iso(first)).otherwise(iso(first) + "/" + iso(last))
    of_event = pl.when(pl.col("of_source").is_null()).then(_kind.replace_strict(SOURCE_OF_EVENT, default=None))
    term = f"<{TERMS}sourcetypes/" + pl.coalesce("source_term", of_event).cast(pl.String) + ">"
    label = pl.concat_str(
        pl.coalesce("source_type", "event_type", pl.lit("Vermelding")),
        "place",
        iso(first),
        separator=", ",
        ignore_nulls=True,
    )
    return [
        (_record, "rdf:type", "sdo:ArchiveComponent"),
        (_record, "sdo:name", dutch(pl.coalesce("title", label))),
        (_record, "sdo:additionalType", term),
        (_record, "sdo:additionalType", pl.when(pl.col("source_term").is_null()).then(dutch("source_type"))),
        (_record, "sdo:genre", pl.when(_kind.is_null()).then(dutch("event_type"))),
        (_record, "sdo:dateCreated", pl.when(is_created).then(terms.date("first"))),
        (
            _record,
            "sdo:temporalCoverage",
            terms.string(pl.when(~is_created.fill_null(False)).then(pl.coalesce(coverage, "written"))),
        ),
        (_record, "sdo:locationCreated", dutch("place")),
        (_record, "sdo:url", address("url")),
        (_record, "sdo:identifier", terms.string("identifier")),
        (_record, "dcterms:modified", terms.string("modified")),
        # Not sdo:description, in which recon would take a range of years for the record's period.
        (_record, "rdfs:comment", dutch("source_remark")),
    ]


def scan_triples(scans: pl.DataFrame) -> pl.DataFrame:
    scan = "<" + pl.col("record") + "#scan-" + pl.col("number") + ">"
    numbered = scans.unique(maintain_order=True).with_columns(
        number=(pl.int_range(pl.len()).over("record") + 1).cast(pl.String)
    )
    addresses = {"sdo:contentUrl": "image", "sdo:embedUrl": "viewer", "sdo:thumbnailUrl": "preview"}
    statements: list[Statement] = [
        (_record, "sdo:associatedMedia", scan),
        (scan, "rdf:type", "sdo:ImageObject"),
        (scan, "sdo:position", terms.typed(pl.col("position").cast(pl.Int64, strict=False), "xsd:integer")),
        *((scan, predicate, address(column)) for predicate, column in addresses.items()),
    ]
    return triples(numbered, statements)
