"""`reconstruct` over partitions. The wide table of observations is never whole in memory."""

from functools import partial

import polars as pl

from recon.reconstruct import Reconstruction, assemble, memberships, with_memberships
from recon.reconstruct.living import life_signs
from recon.reconstruct.persons import canonical_values
from recon.spread.crew import Crew, equal_shares
from recon.spread.partitions import Partitions
from recon.spread.shelf import Shelf


def reconstruct_in_parts(
    partitions: Partitions, members: pl.DataFrame, ids: pl.DataFrame, verified: pl.Series, scratch: Shelf, crew: Crew
) -> tuple[Reconstruction, dict[str, pl.LazyFrame]]:
    """A result whose observations have only their memberships, and the tables about observations in full."""
    work, parts, kin = scratch.beside(), partitions.count, partitions.whole("kin")
    crew.each(partial(_read_signs, partitions, work), parts)
    signs = work.scan("signs").sort("observation").drop("observation").collect()
    own = memberships(members, signs, kin)
    # Early persons have the most members, since they go by the first of those.
    sizes = members["person"].value_counts().sort("person")["count"].to_numpy()
    person_task = pl.Series(equal_shares(sizes, parts)).gather(own["person"])
    homes = partitions.shelf.scan("numbers").select("observation", "to").sort("observation").collect()["to"]
    row_task = pl.col("observation").cast(pl.Int64) * parts // own.height
    work.send("own", 0, own.with_columns(to=homes, by_person=person_task, by_row=row_task))
    crew.each(partial(_send_rows, partitions, work), parts)
    crew.each(partial(_gather_rows, work), parts)
    persons, occupations = work.scan("persons").collect(), partitions.whole("occupations")
    work.drop("signs", "own", "by_person", "by_row", "persons")
    result = assemble(own.hstack(partitions.index()), persons, kin, occupations, ids, verified)
    return result, {
        "observations": work.scan("observations"),
        "kin": kin.lazy(),
        "stated_occupations": occupations.lazy(),
        "learned_sexes": partitions.shelf.get("learned_sexes").lazy(),
    }


def _read_signs(partitions: Partitions, work: Shelf, part: int) -> None:
    found = partitions.read(part)
    work.put("signs", part, life_signs(found.rows, found.kin).with_columns(partitions.numbers(part)["observation"]))


def _send_rows(partitions: Partitions, work: Shelf, part: int) -> None:
    own, tasks = work.receive("own", part), ("by_person", "by_row")
    rows = with_memberships(partitions.shelf.get("rows", part), own.drop(tasks))
    for name in tasks:
        work.send(name, part, rows.with_columns(to=own[name]).drop_nulls("to"))


def _gather_rows(work: Shelf, task: int) -> None:
    work.put("observations", task, work.receive("by_row", task).sort("observation"))
    work.put("persons", task, canonical_values(work.receive("by_person", task).sort("observation")))
