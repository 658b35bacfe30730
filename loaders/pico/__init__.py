"""Mentions as valid PiCo. Every converter ends here."""

import polars as pl

from recon.loaders.pico.columns import EVENT_COLUMNS, MENTION, SOURCE_COLUMNS
from recon.loaders.pico.persons import person_triples, with_own_events
from recon.loaders.pico.roles import stated_kin, with_inverses, with_roles
from recon.loaders.pico.sources import SOURCE_OF_EVENT, scan_triples, source_triples
from recon.normalise.terms import EVENTS, SOURCE_KINDS, meanings
from recon.rdf import terms
from recon.rdf.ntriples import join_lines
from recon.rdf.terms import triples
from recon.vocab import PREFIXES

_VITAL_EVENTS = {"divorce": ((), r"scheiding\b(?<!boedelscheiding)(?<!erfscheiding)|divorce")} | EVENTS


def as_pico(mentions: pl.DataFrame, scans: pl.DataFrame | None = None, kin: pl.DataFrame | None = None) -> bytes:
    """`scans` has the columns of SCAN, and `kin` rows of iri, kin and relative beside those that follow from roles."""
    if mentions.is_empty():
        return b""
    rows = with_own_events(with_roles(_with_kinds(_completed(mentions))))
    kin = pl.concat([stated_kin(rows), *([] if kin is None else [with_inverses(kin)])])
    is_linked = pl.col("kin").is_in(["sdo:parent", "sdo:spouse"]) & pl.col("iri").is_in(kin["relative"].implode())
    rows = rows.with_columns(role=pl.when(~is_linked.fill_null(False)).then("role"))
    predicate = "<" + pl.col("kin").str.replace_many({f"{name}:": PREFIXES[name] for name in ("sdo", "picom")}) + ">"
    parts = [
        source_triples(rows),
        person_triples(rows),
        triples(kin, [(terms.iri("iri"), predicate, terms.iri("relative"))]),
    ]
    if scans is not None and scans.height:
        parts.append(scan_triples(scans))
    found = pl.concat(parts)
    return join_lines(found if rows["iri"].is_unique().all() else found.unique(maintain_order=True))


def _completed(mentions: pl.DataFrame) -> pl.DataFrame:
    """Every column, without empty text, and with what any row says of its event and source."""
    stated = [name for name in MENTION if name in mentions.columns]
    rows = mentions.select(pl.col(stated).cast(pl.String).str.strip_chars().replace("", None))
    rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in MENTION if name not in stated)
    shared = [name for name in (*EVENT_COLUMNS, *SOURCE_COLUMNS) if 0 < rows[name].null_count() < rows.height]
    rows = rows.with_columns(pl.col("event").fill_null(""))
    rows = rows.with_columns(pl.col(name).fill_null(pl.col(name).min().over("record", "event")) for name in shared)
    return rows.drop_nulls("iri").with_columns(
        pl.col("role", "source_type").str.replace(r"^other:\s*", "").replace("", None)
    )


def _with_kinds(rows: pl.DataFrame) -> pl.DataFrame:
    of_event, of_source = (
        meanings(*pair).cast(pl.String)
        for pair in ((_VITAL_EVENTS, rows["event_type"]), (SOURCE_KINDS, rows["source_type"]))
    )
    rows = rows.with_columns(of_event=of_event, of_source=of_source)
    source = pl.col("of_source")
    return rows.with_columns(
        kind=pl.when(source.ne_missing("notarial")).then(
            pl.coalesce("of_event", pl.when(source.is_in(list(SOURCE_OF_EVENT))).then(source))
        ),
        is_untyped=pl.col("event_type").is_null() & pl.col("source_type").is_null(),
    )
