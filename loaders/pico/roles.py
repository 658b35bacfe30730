"""The roles in a record, and the kin that follow from them."""

import re
import tomllib
from functools import cache
from typing import Any

import polars as pl

from recon.data import DATA
from recon.normalise.distinct import map_distinct_rows
from recon.normalise.spelling import plain

_SCHEMA = {"subject": pl.String, "kin": pl.String, "of": pl.String, "implied_sex": pl.String, "term": pl.Int32}
_INVERSES = {"sdo:parent": "sdo:children", "sdo:children": "sdo:parent", "sdo:spouse": "sdo:spouse"}
_SPOUSES = ["bride", "groom", "spouse"]
_EVENT = ["record", "event"]
_subject, _kin, _kind = pl.col("subject"), pl.col("kin"), pl.col("kind")


@cache
def _entries() -> list[dict[str, Any]]:
    return list(tomllib.loads((DATA / "roles.toml").read_text("utf-8"))["roles"])


def read_role(text: str | None) -> tuple[Any, ...]:
    """The values of `_SCHEMA`, all None for a role that is only kept as text."""
    label = plain(text or "").removeprefix("other:").strip()
    entry = next((entry for entry in _entries() if re.fullmatch(entry["is"], label)), {})
    return tuple(map(entry.get, ("subject", "kin", "of", "sex", "term")))


def with_roles(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds what `role` means in an event of this `kind`. The kind may in turn follow from the roles."""
    rows = rows.hstack(map_distinct_rows(rows.select("role"), read_role, _SCHEMA))
    shown = _subject.replace_strict(
        {"child": "birth", "deceased": "death"} | dict.fromkeys(_SPOUSES, "marriage"), default=None
    )
    rows = rows.with_columns(kind=_kind.fill_null(pl.when("is_untyped").then(shown.min().over(_EVENT))))
    is_born, is_dead = _kind.is_in(["birth", "baptism"]), _kind.is_in(["death", "burial"])
    is_wed = _kind.is_in(["marriage", "banns", "divorce"])
    is_alone = (_subject.is_null() & _kin.is_null()).sum().over(_EVENT) == 1
    is_main = (_subject == "person") | (pl.col("role").is_null() & is_alone & _subject.is_null().all().over(_EVENT))
    # A child in a marriage certificate or a will is no newborn.
    is_elder_child = (_subject == "child") & ~is_born.fill_null(False)
    subject = (
        pl.when(is_main)
        .then(
            pl.when(is_born)
            .then(pl.lit("child"))
            .when(is_dead)
            .then(pl.lit("deceased"))
            .when(is_wed)
            .then(pl.lit("spouse"))
            .otherwise(pl.lit("person"))
        )
        .when(is_elder_child)
        .then(pl.when(~(is_wed | is_dead).fill_null(False)).then(pl.lit("person")))
        .otherwise(_subject)
    )
    rows = rows.with_columns(
        subject=subject,
        # In a civil death certificate the "relation" is the partner. In a burial it may as well be a parent.
        kin=pl.when(pl.col("role").str.contains(r"(?i)\brelatie$") & (_kind == "death") & (_kin == "sdo:knows"))
        .then(pl.lit("sdo:spouse"))
        .when(is_elder_child & (is_wed | is_dead))
        .then(pl.lit("sdo:children"))
        .otherwise(_kin),
        of=pl.when(is_elder_child).then(pl.lit("both")).otherwise("of"),
    )
    terms = {"child": 575, "deceased": 479} | dict.fromkeys(_SPOUSES, 574)
    is_divorced = _subject.is_in(_SPOUSES) & (_kind == "divorce")
    term = pl.coalesce(_subject.replace_strict(terms, default=None), pl.when(pl.col("term") != 575).then("term"))
    return rows.with_columns(
        term=pl.when(~is_divorced.fill_null(False)).then(term),
        role=pl.when(is_divorced).then(pl.lit("gescheidene")).when(_subject.ne_missing("person")).then("role"),
    )


def stated_kin(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows of iri, kin and relative. A role that could be of two subjects links to neither, except for twins."""
    subjects = rows.drop_nulls("subject").select(*_EVENT, "iri", "subject")
    relatives = rows.drop_nulls("kin").select(*_EVENT, "kin", "of", "implied_sex", relative="iri")
    pairs = subjects.join(relatives, on=_EVENT).filter(pl.col("iri") != pl.col("relative"))
    of = pl.col("of")
    pairs = pairs.filter(of.is_null() | (of == "both") | (of == _subject) | ~_subject.is_in(["bride", "groom"]))
    is_shared = ((_subject == "child") & (_kin == "sdo:parent")) | (of.eq_missing("both") & _subject.is_in(_SPOUSES))
    pairs = pairs.filter(is_shared | (pl.len().over(*_EVENT, "relative", "kin") == 1))
    parents = pairs.filter(kin="sdo:parent").filter(
        pl.len().over("iri") == 2, pl.col("implied_sex").n_unique().over("iri") == 2
    )
    couples = (
        group.group_by(key)
        .agg(one=pl.col(person).min(), relative=pl.col(person).max())
        .select(iri="one", kin=pl.lit("sdo:spouse"), relative="relative")
        for group, key, person in ((parents, ["iri"], "relative"), (_two_spouses(subjects), _EVENT, "iri"))
    )
    return with_inverses(pl.concat([pairs.select("iri", "kin", "relative"), *couples]))


def _two_spouses(subjects: pl.DataFrame) -> pl.DataFrame:
    spouses = subjects.filter(_subject.is_in(_SPOUSES))
    return spouses.filter(pl.len().over(_EVENT) == 2, (_subject.n_unique().over(_EVENT) == 2) | (_subject == "spouse"))


def with_inverses(kin: pl.DataFrame) -> pl.DataFrame:
    inverses = kin.select(iri="relative", kin=_kin.replace_strict(_INVERSES, default=None), relative="iri")
    return pl.concat([kin, inverses.drop_nulls()]).unique(maintain_order=True)
