"""The normalised observations, in partitions."""

import os
import shutil
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import accumulate

import polars as pl

from recon.normalise.accepted_terms import with_terms
from recon.normalise.lexicon import Lexicon
from recon.normalise.names import first_word_sightings, with_parsed_names
from recon.normalise.observations import Observations, finish, read_occupations, read_records
from recon.normalise.sex import sex_votes
from recon.spread.crew import Crew
from recon.spread.records import Records
from recon.spread.shelf import Shelf


@dataclass(frozen=True)
class Partitions:
    """Within one, all is as if it had every observation. `numbers` says where its rows stand among all."""

    shelf: Shelf

    @property
    def count(self) -> int:
        return len(self.shelf.parts("rows"))

    def read(self, part: int) -> Observations:
        return Observations(*(self.shelf.get(field.name, part) for field in fields(Observations)))

    def write(self, part: int, observations: Observations) -> None:
        for name, table in vars(observations).items():
            self.shelf.put(name, part, table)

    def numbers(self, part: int) -> pl.DataFrame:
        """Per row its `observation`, its first `pool`, and that of a `husband` who is known only from it."""
        return self.shelf.receive("numbers", part)

    def index(self) -> pl.DataFrame:
        """Per observation its iri, and whether it `is_person` or `is_institution`."""
        return self.shelf.get("index")

    def followed_by(self, others: Observations, shelf: Shelf) -> Partitions:
        """These partitions through hard links, and one more whose rows come after all of theirs."""
        for field in fields(Observations):
            shutil.copytree(self.shelf.folder / field.name, shelf.folder / field.name, copy_function=os.link)
        Partitions(shelf).write(self.count, others)
        numbers = self.shelf.scan("numbers").sort("observation").collect()
        index = self.index().with_columns(has_husband=numbers["husband"].is_not_null(), to=numbers["to"])
        _number(pl.concat([index, _index_of(others, self.count)]), shelf)
        return Partitions(shelf)

    def whole(self, name: str) -> pl.DataFrame:
        """The kin or the occupations of all partitions."""
        tables = []
        for part in range(self.count):
            table, numbers = self.shelf.get(name, part), self.numbers(part)["observation"]
            ends = table.select(pl.col("^(observation|relative)$"))
            tables.append(table.with_columns(numbers.gather(end).alias(end.name) for end in ends))
        return pl.concat(tables)


def normalise_in_parts(records: Records, lexicon: Lexicon, terms: pl.DataFrame, shelf: Shelf, crew: Crew) -> Partitions:
    """`normalise`, with a pause wherever it needs a tally of all observations."""
    partitions, work = Partitions(shelf), records.shelf.beside()
    sizes, sightings = zip(*crew.each(partial(_read, records, work, lexicon), records.count), strict=True)
    records.shelf.drop()
    work.put("sightings", 0, pl.concat(sightings).group_by("word").sum())
    work.put("votes", 0, pl.concat(crew.each(partial(_parse, work, lexicon), records.count)).group_by("written").sum())
    crew.each(partial(_finish, work, lexicon, terms, [0, *accumulate(sizes)], partitions), records.count)
    _number(work.scan("index").collect().sort("iri"), shelf)
    work.drop()
    return partitions


def _read(records: Records, work: Shelf, lexicon: Lexicon, part: int) -> tuple[int, pl.DataFrame]:
    rows, kin = read_records(statements := records.read(part))
    for name, table in {"rows": rows, "kin": kin, "occupations": read_occupations(statements, rows, lexicon)}.items():
        work.put(name, part, table)
    return len(statements.nodes), first_word_sightings(rows)


def _parse(work: Shelf, lexicon: Lexicon, part: int) -> pl.DataFrame:
    work.put("parsed", part, rows := with_parsed_names(work.get("rows", part), lexicon, work.get("sightings")))
    return sex_votes(rows, work.get("kin", part))


def _finish(
    work: Shelf, lexicon: Lexicon, terms: pl.DataFrame, first_nodes: list[int], partitions: Partitions, part: int
) -> None:
    rows, kin, occupations = (work.get(name, part) for name in ("parsed", "kin", "occupations"))
    found = with_terms(finish(rows, kin, occupations, lexicon, work.get("votes")), terms)
    partitions.write(part, replace(found, rows=found.rows.with_columns(pl.col("source", "scan") + first_nodes[part])))
    work.put("index", part, _index_of(found, part))


def _index_of(observations: Observations, part: int) -> pl.DataFrame:
    has_husband = pl.col("is_person") & pl.col("husband_surname").is_not_null()
    return observations.rows.select("iri", "is_person", "is_institution", has_husband=has_husband, to=part)


def _number(index: pl.DataFrame, shelf: Shelf) -> None:
    is_person, has_husband = pl.col("is_person"), pl.col("has_husband")
    numbers = index.with_row_index("observation").select(
        "to",
        "observation",
        pool=pl.when(is_person).then(is_person.cum_sum() - 1).cast(pl.Int32),
        husband=pl.when(has_husband).then(has_husband.cum_sum() - 1 + index["is_person"].sum()).cast(pl.Int32),
    )
    shelf.send("numbers", 0, numbers)
    shelf.put("index", 0, index.drop("to", "has_husband"))
