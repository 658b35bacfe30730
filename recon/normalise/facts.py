"""What each observation states of its person: sex, role, age, dates and places."""

import polars as pl

from recon.normalise.ages import parse_age
from recon.normalise.dates import parse_date, precision
from recon.normalise.distinct import map_distinct
from recon.normalise.intervals import parse_interval
from recon.normalise.lexicon import FEMALE, MALE
from recon.normalise.places import place_texts
from recon.normalise.statements import Statements
from recon.normalise.terms import EVENTS, ROLES, read_terms

_SEXES = dict.fromkeys(("male", "m", "man"), MALE) | dict.fromkeys(("female", "f", "v", "vrouw"), FEMALE)
DATE_FIELDS = ("birth_date", "death_date", "event_date")


def fact_columns(statements: Statements, nodes: pl.Series) -> pl.DataFrame:
    """Per observation, its own facts. Each kind of life event is a date column."""
    events = _events(statements)
    dates = {kind: _most_precise(statements, events.filter(kind=kind)) for kind in EVENTS}
    for kind in ("birth", "death"):
        dates[kind] = _most_precise(statements, _dates(statements, f"{kind}_date")).fill_null(dates[kind])
    ages = statements.texts("age")
    ages = ages.select("node", age=map_distinct(ages["text"], parse_age, pl.List(pl.Int32)))
    age = statements.spread(ages.with_columns(index=pl.int_range(pl.len())), "index", pl.col("age").list.first())
    age = ages["age"].gather(age.gather(nodes))
    deceased = statements.text("deceased").str.to_lowercase().is_in(["true", "1"])
    per_node = {
        "recorded_sex": _sexes(statements),
        "role": read_terms(statements, "role", ROLES),
        "has_role": statements.has("role"),
        "is_institution": statements.has("is_institution"),
        "is_stated_dead": deceased.fill_null(False) | statements.has("death_date") | statements.has("death_place"),
        **dates,
        "event_place": statements.spread(events, "place"),
        "address": statements.spread(statements.texts("address"), "text"),
    }
    for field in ("birth_place", "death_place"):
        rows = place_texts(statements, field)
        per_node[field] = statements.spread(rows, "text", pl.col("iri").is_not_null())
        per_node[f"{field}_iri"] = statements.spread(rows, "iri")
    columns = pl.DataFrame({name: values.gather(nodes) for name, values in per_node.items()})
    return columns.with_columns(least_age=age.list.first(), greatest_age=age.list.last())


def buildings(statements: Statements, nodes: pl.Series, sources: pl.Series) -> pl.Series:
    """The geometry of an observation, of its administrative designation, or of its source; else the designation."""

    def stated(field: str) -> pl.Series:
        return statements.spread(statements.texts(field).select("node", key=pl.coalesce("iri", "text")), "key")

    geometry = stated("building")
    designation = statements.spread(statements.links("designation"), "target").gather(nodes)
    found = (geometry.gather(nodes), geometry.gather(designation), geometry.gather(sources))
    return pl.select(building=pl.coalesce(*found, stated("designation").gather(nodes))).to_series()


def occupation_rows(statements: Statements) -> pl.DataFrame:
    """Rows of node and occupation, with lists of occupations split."""
    is_occupation = statements.has("is_occupation").gather(statements.rows("additional_type")["target"])
    rows = pl.concat([statements.texts("occupation"), statements.texts("additional_type").filter(is_occupation)])
    each = pl.coalesce("text", "iri").str.replace_all(r"\s*;\s*|,\s+|\s+/\s+", ";").str.split(";")
    return rows.select("node", occupation=each).explode("occupation").drop_nulls()


def unread_values(statements: Statements, takes_intervals: bool) -> dict[str, int]:
    """How many nodes state a date or an age of which no form could be read."""
    unread = {}
    read_date = (lambda text: parse_date(text) or parse_interval(text)) if takes_intervals else parse_date
    for name, fields, parse in (("dates", DATE_FIELDS, read_date), ("ages", ("age",), parse_age)):
        rows = pl.concat([statements.texts(field).with_columns(field=pl.lit(field)) for field in fields])
        is_read = map_distinct(rows["text"], lambda text, parse=parse: bool(parse(text)), pl.Boolean)  # type: ignore[misc]
        failed = rows.filter(~is_read).join(rows.filter(is_read), on=["node", "field"], how="anti")
        unread[f"unreadable {name}"] = failed.height
    return unread


def _events(statements: Statements) -> pl.DataFrame:
    links = statements.links("event")
    return links.select(
        "node",
        kind=read_terms(statements, "event_type", EVENTS).gather(links["target"]),
        date=_most_precise(statements, _dates(statements, "event_date")).gather(links["target"]),
        place=statements.spread(place_texts(statements, "event_place"), "text").gather(links["target"]),
    )


def _dates(statements: Statements, field: str) -> pl.DataFrame:
    rows = statements.texts(field)
    return rows.select("node", date=map_distinct(rows["text"], parse_date, pl.Int32))


def _most_precise(statements: Statements, rows: pl.DataFrame) -> pl.Series:
    return statements.spread(rows, "date", -precision(pl.col("date")))


def _sexes(statements: Statements) -> pl.Series:
    rows = statements.texts("gender")
    stated = rows.select(pl.coalesce("iri", "text")).to_series()
    sex = map_distinct(stated, lambda text: _SEXES.get(text.replace(":", "/").rpartition("/")[2].lower()), pl.Int8)
    return statements.spread(rows.select("node", sex=sex), "sex")
