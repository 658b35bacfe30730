"""The register of permanent ids. A person keeps an id by mutual best overlap with its former members."""

import hashlib
import io
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import polars as pl

from recon.normalise.distinct import map_distinct

_MEMBERS = {"observation": pl.String, "id": pl.String}
_RETIRED: dict[str, Any] = {
    "id": pl.String,
    "successor": pl.String,
    "retired_at": pl.String,
    "observations": pl.List(pl.String),
}
_ADOPTED = {"id": pl.String, "adopted": pl.String}
CHANGES = ("new", "revived", "grew", "shrank", "regrouped", "absorbed", "split", "merged", "vanished")
RETIREMENTS = ("merged", "vanished")


@dataclass(frozen=True)
class Register:
    """`members` has the id of each observation. `retired` keeps each old id's last members, so that it can revive.

    `adopted` has the IRI of each id that was first published under another base.
    """

    members: pl.DataFrame
    retired: pl.DataFrame
    adopted: pl.DataFrame

    @classmethod
    def read(cls, parts: Mapping[str, bytes]) -> Register:
        if "members" not in parts:
            return cls(*(pl.DataFrame(schema=schema) for schema in (_MEMBERS, _RETIRED, _ADOPTED)))
        return cls(*(pl.read_parquet(parts[field.name]) for field in fields(cls)))

    def parts(self) -> dict[str, bytes]:
        return {name: as_parquet(table) for name, table in vars(self).items()}

    def with_adopted(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.join(self.adopted, on="id", how="left", maintain_order="left")

    def tombstones(self) -> pl.DataFrame:
        successors = self.adopted.select(successor="id", successor_adopted="adopted")
        return self.with_adopted(self.retired.drop("observations")).join(
            successors, on="successor", how="left", maintain_order="left"
        )


def as_parquet(table: pl.DataFrame) -> bytes:
    table.write_parquet(content := io.BytesIO(), compression_level=1)
    return content.getvalue()


def offers(rows: pl.DataFrame, own_prefix: str) -> pl.DataFrame:
    """From rows of observation and a `published` IRI or bare id, to rows of observation, id and adopted."""
    own = pl.col("published").str.strip_prefix(own_prefix)
    rows = rows.with_columns(published=own, adopted=pl.when(~own.str.contains(r"^[\w-]+$")).then("published"))
    derived = map_distinct(rows["adopted"], lambda iri: str(uuid.uuid5(uuid.NAMESPACE_URL, iri)), pl.String)
    return rows.select("observation", "adopted", id=pl.coalesce(derived, "published"))


@dataclass(frozen=True)
class Assignment:
    """`ids` has each person's id. `changes` has rows of id, change, other id, and the members before and after."""

    ids: pl.Series
    register: Register
    changes: pl.DataFrame


def assign(register: Register, members: pl.DataFrame, now: str, offered: pl.DataFrame | None = None) -> Assignment:
    """Ids for `members`, which has rows of observation and person, in the order of the IRIs.

    An `offered` id that the register has never had is adopted, unless its person has an id of several members already.
    """
    overlaps, published = _overlaps(members, register.members), register.members
    kept = _mutual_best(overlaps)
    if offered is not None:
        register, kept = _adopt(register, members, overlaps, offered)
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
    changes = _changes(published, persons.select("after", id=ids), overlaps, revived["id"], retired)
    return Assignment(ids, Register(new_members, retired, register.adopted), changes)


def _adopt(
    register: Register, members: pl.DataFrame, overlaps: pl.DataFrame, offered: pl.DataFrame
) -> tuple[Register, pl.DataFrame]:
    """The register as if it had had the new ids, so that those that lose get tombstones; and each person's id."""
    known = pl.concat([register.members["id"], register.retired["id"]])
    new = offered.filter(~pl.col("id").is_in(known.implode())).unique(["observation", "id"])
    single = register.members.filter(pl.col("id").is_unique())["id"]
    is_single = pl.col("id").is_in(single.implode())
    kept = overlaps.clear().select("person", "id")
    for claims in (overlaps.filter(~is_single), _overlaps(members, new), overlaps.filter(is_single)):
        kept = pl.concat([kept, _mutual_best(claims).join(kept, on="person", how="anti")])
    adopted = pl.concat([register.adopted, new.select(*_ADOPTED).drop_nulls().unique().sort("id")])
    return Register(pl.concat([register.members, new.select(*_MEMBERS)]), register.retired, adopted), kept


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
