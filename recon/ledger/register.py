"""The register of permanent ids. A person keeps an id by mutual best overlap with its former members."""

import hashlib
import io
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

_MEMBERS = {"observation": pl.String, "id": pl.String}
_RETIRED: dict[str, Any] = {
    "id": pl.String,
    "successor": pl.String,
    "retired_at": pl.String,
    "observations": pl.List(pl.String),
}
CHANGES = ("new", "revived", "grew", "shrank", "regrouped", "absorbed", "split", "merged", "vanished")
RETIREMENTS = ("merged", "vanished")


@dataclass(frozen=True)
class Register:
    """`members` has the id of each observation. `retired` keeps each old id's last members, so that it can revive."""

    members: pl.DataFrame
    retired: pl.DataFrame

    @classmethod
    def read(cls, parts: Mapping[str, bytes]) -> "Register":
        if not parts:
            return cls(pl.DataFrame(schema=_MEMBERS), pl.DataFrame(schema=_RETIRED))
        return cls(pl.read_parquet(parts["members"]), pl.read_parquet(parts["retired"]))

    def parts(self) -> dict[str, bytes]:
        parts = {"members": io.BytesIO(), "retired": io.BytesIO()}
        self.members.write_parquet(parts["members"], compression_level=1)
        self.retired.write_parquet(parts["retired"])
        return {name: content.getvalue() for name, content in parts.items()}


@dataclass(frozen=True)
class Assignment:
    """`ids` has each person's id. `changes` has rows of id, change, other id, and the members before and after."""

    ids: pl.Series
    register: Register
    changes: pl.DataFrame


def assign(register: Register, members: pl.DataFrame, now: str) -> Assignment:
    """Ids for `members`, which has rows of observation and person, in the order of the IRIs."""
    overlaps = _overlaps(members, register.members)
    kept = _mutual_best(overlaps)
    persons = members.group_by("person").agg(pl.col("observation").first(), after=pl.len()).sort("person")
    former = register.retired.select("id", observation="observations", size=pl.col("observations").list.len()).explode(
        "observation"
    )
    returned = _overlaps(members.join(kept, on="person", how="anti"), former).join(
        former.select("id", "size").unique(), on="id"
    )
    revived = _mutual_best(returned.filter(2 * pl.col("shared") > pl.col("size")))
    persons = persons.join(pl.concat([kept, revived]), on="person", how="left", maintain_order="left")
    taken = {*register.members["id"].unique(), *register.retired["id"]}
    fresh = persons["id"].is_null().arg_true()
    minted = pl.Series([_mint(first, taken) for first in persons["observation"].gather(fresh)], dtype=pl.String)
    ids = persons["id"].scatter(fresh, minted) if len(fresh) < persons.height else minted.alias("id")
    new_members = members.select("observation", id=ids.gather(members["person"]))
    retired = _retire(register, new_members, now)
    overlaps = overlaps.with_columns(now=ids.gather(overlaps["person"]))
    changes = _changes(register.members, persons.select("after", id=ids), overlaps, revived["id"], retired)
    return Assignment(ids, Register(new_members, retired), changes)


def _overlaps(members: pl.DataFrame, former: pl.DataFrame) -> pl.DataFrame:
    joined = members.with_row_index().join(former.select("observation", "id"), on="observation")
    return joined.group_by("person", "id").agg(shared=pl.len(), first=pl.col("index").min())


def _best_first(overlaps: pl.DataFrame) -> pl.DataFrame:
    """Ties go to the overlap with the first IRI."""
    return overlaps.sort("shared", "first", "id", descending=[True, False, False])


def _mutual_best(overlaps: pl.DataFrame) -> pl.DataFrame:
    best = _best_first(overlaps).filter(pl.col("person").is_first_distinct() & pl.col("id").is_first_distinct())
    return best.select("person", "id")


def _mint(first_member: str, taken: set[str]) -> str:
    """From the first member's IRI, so that two fresh runs mint the same ids."""
    digest = hashlib.sha256(first_member.encode()).digest()
    while (minted := str(uuid.UUID(bytes=digest[:16], version=5))) in taken:
        digest = hashlib.sha256(digest).digest()
    return minted


def _retire(register: Register, members: pl.DataFrame, now: str) -> pl.DataFrame:
    """A retired id is replaced by the living id that has most of its members, so replacements never form a cycle."""
    living = members.select("id").unique()
    ended = (
        register.members.join(living, on="id", how="anti").group_by("id").agg(observations=pl.col("observation").sort())
    )
    ended = ended.with_columns(successor=pl.lit(None, pl.String), retired_at=pl.lit(now)).select(*_RETIRED)
    retired = pl.concat([register.retired.join(living, on="id", how="anti"), ended])
    former = retired.select("id", observation="observations").explode("observation")
    heirs = (
        _best_first(_overlaps(members.rename({"id": "person"}), former))
        .unique("id", keep="first")
        .select("id", heir="person")
    )
    retired = retired.join(heirs, on="id", how="left").join(
        heirs.rename({"id": "successor"}), on="successor", how="left"
    )
    if_living = pl.when(pl.col("successor").is_in(living["id"].implode())).then("successor")
    return retired.with_columns(successor=pl.coalesce("heir", if_living, "heir_right")).select(*_RETIRED).sort("id")


def _changes(
    former: pl.DataFrame, persons: pl.DataFrame, overlaps: pl.DataFrame, revived: pl.Series, retired: pl.DataFrame
) -> pl.DataFrame:
    is_same = pl.col("id") == pl.col("now")
    moved = _best_first(overlaps.filter(~is_same))
    rows = (
        former.group_by("id")
        .agg(before=pl.len())
        .join(persons, on="id", how="full", coalesce=True)
        .join(overlaps.filter(is_same).select("id", "shared"), on="id", how="left")
        .join(moved.unique("id", keep="first").select("id", lost_to="now"), on="id", how="left")
        .join(moved.unique("now", keep="first").select(id="now", gained_from="id"), on="id", how="left")
        .join(retired.select("id", "successor"), on="id", how="left")
    )
    before, after, shared = pl.col("before"), pl.col("after"), pl.col("shared")
    cases = (
        ("revived", pl.col("id").is_in(revived.implode()), "gained_from"),
        ("new", before.is_null(), "gained_from"),
        ("merged", after.is_null() & pl.col("successor").is_not_null(), "successor"),
        ("vanished", after.is_null(), "successor"),
        ("split", pl.col("lost_to").is_not_null(), "lost_to"),
        ("absorbed", pl.col("gained_from").is_not_null(), "gained_from"),
        ("regrouped", (shared < before) & (shared < after), "successor"),
        ("grew", shared < after, "successor"),
        ("shrank", shared < before, "successor"),
    )
    found = pl.coalesce(pl.when(test).then(pl.struct(change=pl.lit(name), other=other)) for name, test, other in cases)
    changes = (
        rows.select("id", before.fill_null(0), after.fill_null(0), found=found).drop_nulls("found").unnest("found")
    )
    return changes.sort("id")
