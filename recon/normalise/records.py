"""The part that each person plays in a record, and what that says about time."""

import polars as pl

from recon.normalise import kin as relations
from recon.normalise.dates import first_day, last_day, precision
from recon.normalise.kin import CHILD, PARENT, SPOUSE

PARTS = ("newborn", "spouse", "deceased", "new_parent", "witness", "listed", "named")
BIRTHS, MARRIAGES, DEATHS = ("birth", "baptism"), ("marriage", "banns"), ("death", "burial")
LISTS_OF_THE_LIVING = ("census", "directory", "register", "tax", "roll")
LARGEST_DEED = 100
_kind, _role, _part = pl.col("kind"), pl.col("role"), pl.col("part")


def _is(kinds: tuple[str, ...]) -> pl.Expr:
    return _kind.is_in(kinds).fill_null(False)


def _has(*columns: str) -> pl.Expr:
    return pl.any_horizontal(pl.col(*columns).is_not_null())


def with_parts(rows: pl.DataFrame, kin: pl.DataFrame) -> pl.DataFrame:
    """Adds `part`. The subject of a record is known by its role, or else by the dates and relatives it has."""
    has_parent, has_child, has_spouse = (relations.has(kin, rows.height, kind) for kind in (PARENT, CHILD, SPOUSE))
    roleless, untyped = ~pl.col("has_role"), _kind.is_null() | (_kind == "file")
    may_be_child = roleless & ~has_child & ~has_spouse & (has_parent | _has("birth", "baptism"))
    may_be_spouse = roleless & ~has_child & has_spouse & (has_parent | _has("marriage", "banns", "least_age"))
    is_child = _role.eq_missing("child")
    part = (
        pl.when((_is(BIRTHS) & (is_child | may_be_child)) | (untyped & is_child & _has("birth", "baptism")))
        .then(pl.lit("newborn"))
        .when(_role.eq_missing("spouse") | (_is(MARRIAGES) & may_be_spouse))
        .then(pl.lit("spouse"))
        .when(_role.eq_missing("deceased") | (_is(DEATHS) & roleless & _has("death", "burial")))
        .then(pl.lit("deceased"))
        .when(_is(BIRTHS) & (has_child | _role.eq_missing("parent") | (roleless & _has("recorded_sex") & ~has_parent)))
        .then(pl.lit("new_parent"))
        .when(_role.eq_missing("witness"))
        .then(pl.lit("witness"))
        .when(_role.eq_missing("present") | _is(LISTS_OF_THE_LIVING))
        .then(pl.lit("listed"))
        .otherwise(pl.lit("named"))
    )
    return rows.with_columns(part=part.cast(pl.Enum(PARTS)))


def with_deeds(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `is_deed`: the source is one certificate or deed, whose persons all differ, and not a page or a list."""
    subjects = {"newborn": 3, "spouse": 2, "deceased": 1}
    is_single = pl.all_horizontal((_part == part).sum().over("source") <= most for part, most in subjects.items())
    has_subject = _part.is_in(list(subjects)).any().over("source")
    is_deed = (
        _is((*BIRTHS, *MARRIAGES, *DEATHS, "notarial")) | ((_kind.is_null() | (_kind == "file")) & has_subject)
    ) & is_single
    is_small = pl.len().over("source") <= LARGEST_DEED
    return rows.with_columns(is_deed=is_deed & is_small & _has("source") & ~pl.col("is_scan"))


def with_record_dates(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `first_day` and `last_day` of the attestation. An event's own date outranks its source's."""
    own = pl.coalesce(
        pl.when(_part == "newborn").then(pl.coalesce("birth", "baptism")),
        pl.when(_part == "spouse").then(pl.coalesce("marriage", "banns")),
        pl.when(_part == "deceased").then(pl.coalesce("death", "burial")),
    )
    rows = rows.with_columns(event=own).with_columns(
        event=pl.when("is_deed").then(pl.col("event").max().over("source")).otherwise("event")
    )
    event, first, last = pl.col("event"), pl.col("first"), pl.col("last")
    is_finer = (first == last) & (precision(first) > precision(event)) & (first // 10000 == event // 10000)
    event = pl.when(~is_finer.fill_null(False)).then(event)
    return rows.with_columns(
        first_day=first_day(pl.coalesce(event, first)), last_day=last_day(pl.coalesce(event, last))
    ).drop("event", "first", "last")


def with_regions(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `record_place`: where the record was made, else where its event took place."""
    own = pl.coalesce(
        pl.when(_part == "newborn").then("birth_place"),
        pl.when(_part == "deceased").then("death_place"),
        pl.when(_part.is_in(["newborn", "spouse", "deceased"])).then("event_place"),
    )
    rows = rows.with_columns(own=pl.when(pl.col("source_place").is_null()).then(own))
    shared = rows.filter("is_deed").drop_nulls("own").group_by("source").agg(shared=pl.col("own").min())
    joined = rows.join(shared, on="source", how="left", maintain_order="left")
    return joined.with_columns(record_place=pl.coalesce("source_place", "own", "shared")).drop(
        "own", "shared", "source_place"
    )
