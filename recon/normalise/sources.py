"""The source of each observation: its kind, its period and its place."""

import re
from collections.abc import Callable

import polars as pl

from recon.normalise.dates import parse_date, parse_period, period_in_title
from recon.normalise.distinct import map_distinct
from recon.normalise.places import place_texts
from recon.normalise.statements import Statements
from recon.normalise.terms import SOURCE_KINDS, meaning, meanings, read_terms

_PERIOD = pl.Struct({"first": pl.Int32, "last": pl.Int32})
_PLACE_IN_TITLE = re.compile(r"((?:BS |DTB )?\S+) ((?:'s-)?[A-Z][^\d,(]*?)(?:[ ,]+\d.*|,.*)?")


def source_columns(statements: Statements, nodes: pl.Series) -> pl.DataFrame:
    """Per observation the nodes of its `source` and `scan`, the IRI of that `record`, and what is said of them."""
    links = statements.links("source")
    is_scan = statements.has("is_scan")
    # Of a certificate and the scan that it shares with others, the certificate is the record.
    ranked = links.with_columns(
        is_scan=is_scan.gather(links["target"]),
        shared_by=pl.col("node").n_unique().over("target"),
        title=statements.labels.gather(links["target"]).fill_null(""),
    )
    source = statements.spread(ranked, "target", pl.col("is_scan"), pl.col("shared_by"), pl.col("title"))
    scan = statements.spread(ranked, "target", ~pl.col("is_scan"), -pl.col("shared_by").cast(pl.Int64), pl.col("title"))
    whole = statements.spread(statements.links("part_of"), "target")
    source, scan = source.gather(nodes), scan.gather(nodes)
    # What is not said of the source itself may be said of its scan, its register, or the observation's collection.
    chain = [source, scan, whole.gather(source), whole.gather(scan), whole.gather(nodes)]

    def along(values: pl.Series, *steps: pl.Series) -> pl.Expr:
        return pl.coalesce(*(values.gather(step) for step in steps or chain))

    is_described = pl.repeat(False, len(statements.nodes), eager=True).scatter(
        pl.concat(chain).drop_nulls().unique(), True
    )
    titles = statements.labels.set(~is_described, None)
    term = read_terms(statements, "additional_type", SOURCE_KINDS)
    by_title = meanings(SOURCE_KINDS, titles.str.replace_all(r"\d+", ""))
    identifier = _census_identifiers(statements)
    dated = _stated_periods(statements)
    period = pl.coalesce(
        along(dated, nodes, source, scan),
        along(_periods(identifier, period_in_title), nodes, source),
        along(_periods(titles, period_in_title), source, scan),
        along(dated.fill_null(_periods(titles, period_in_title)), *chain[2:]),
        along(_periods(statements.text("description").set(~is_described, None), _period_in_description), source),
    )
    place = statements.spread(place_texts(statements, "place"), "text")
    return pl.select(
        source=source,
        scan=scan,
        record=statements.nodes.gather(source),
        source_title=along(titles),
        url=along(statements.spread(statements.texts("url").select("node", url=pl.coalesce("iri", "text")), "url")),
        is_scan=is_scan.gather(source).fill_null(False),
        kind=pl.coalesce(along(meanings(SOURCE_KINDS, identifier), nodes, source), along(term), along(by_title)),
        source_place=pl.coalesce(along(place), along(map_distinct(titles, _place_in_title, pl.String))),
        period=period,
    ).unnest("period")


def _stated_periods(statements: Statements) -> pl.Series:
    """Per node, its date of creation or publication, else the period that it covers."""

    def stated(field: str) -> pl.Series:
        return statements.spread(statements.texts(field), "text")

    begin, end = (map_distinct(stated(field), parse_date, pl.Int32) for field in ("begin", "end"))
    either = pl.coalesce(begin, end)
    ends = pl.when(either.is_not_null()).then(pl.struct(first=either, last=pl.coalesce(end, begin)))
    dates = (_periods(stated(field), parse_period) for field in ("created", "published", "coverage"))
    return pl.select(pl.coalesce(*dates, ends)).to_series()


def _periods(texts: pl.Series, parse: Callable[[str], tuple[int, int] | None]) -> pl.Series:
    def as_struct(text: str) -> dict[str, int] | None:
        period = parse(text)
        return {"first": period[0], "last": period[1]} if period else None

    return map_distinct(texts, as_struct, _PERIOD)


def _census_identifiers(statements: Statements) -> pl.Series:
    rows = statements.texts("identifier")
    census = pl.coalesce("text", "iri").str.extract(r"(?i)(volkstelling\d{4})")
    return statements.spread(rows.select("node", text=census), "text")


def _period_in_description(text: str) -> tuple[int, int] | None:
    """Free text has many numbers, so only a range of years counts."""
    period = period_in_title(text)
    return period if period and period[0] < period[1] else None


def _place_in_title(title: str) -> str | None:
    """The place in a title such as "Volkstelling Gouda 1830"."""
    found = _PLACE_IN_TITLE.fullmatch(title[:200])
    is_kind = found and meaning(SOURCE_KINDS, found[1]) and "kaart" not in found[1]
    return found[2] if found and is_kind and len(found[2].split()) <= 4 else None
