"""The pools of one observation each, made per partition and then numbered as one world."""

from dataclasses import dataclass
from functools import partial
from itertools import accumulate

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.facts import Meanings, first_pools
from recon.match.layout import Array
from recon.match.matcher import Matcher
from recon.match.name_book import NameBook
from recon.match.name_graph import KeyFinder
from recon.match.people import People, select_people
from recon.match.pools import allocate
from recon.match.profile import Profile
from recon.match.tables import fact_rows
from recon.match.vocabulary import count_names, forms_of, number_names
from recon.normalise.distinct import positions
from recon.normalise.lexicon import Lexicon
from recon.spread.bundle import Bundle, shift
from recon.spread.crew import Crew
from recon.spread.partitions import Partitions
from recon.spread.shelf import Shelf


@dataclass(frozen=True)
class FirstWorld:
    """`shelf` has `parts` bundles. The rest is what a `Roster` needs."""

    shelf: Shelf
    parts: int
    observations: pl.Series
    sources: Array
    book: NameBook

    def in_memory(self, threads: int) -> Matcher:
        height = self.shelf.height("facts")
        first, free = list(allocate(len(self.sources), height, 0)), 0
        for bundle in (Bundle.get(self.shelf, part) for part in range(self.parts)):
            shift(bundle.pools, np.full(len(bundle.numbers), free))
            first[0][bundle.numbers], first[1][free : free + len(bundle.facts)] = bundle.pools, bundle.facts
            free += len(bundle.facts)
        self.shelf.drop()
        return Matcher(self.observations, self.sources, self.book, threads, first)


def first_world(
    partitions: Partitions,
    judged: pl.DataFrame,
    lexicon: Lexicon,
    profile: Profile,
    find_keys: KeyFinder,
    scratch: Shelf,
    crew: Crew,
) -> FirstWorld:
    work, shelf, parts = scratch.beside(), scratch.beside(), partitions.count
    work.put("judged", 0, judged)
    crew.each(partial(_count_names, partitions, work), parts)
    counts = work.scan("counts").group_by("column", "name").agg(pl.col("mentions").sum()).collect()
    vocabulary = number_names(counts, is_folded=not profile.scores_pairs)
    work.put("names", 0, vocabulary.names)
    work.put_array("forms", vocabulary.forms)
    kinships, kinds = zip(*crew.each(partial(_build, partitions, work, profile), parts), strict=True)
    for kind in kinds[0]:
        work.put(f"all-{kind}", 0, work.scan(f"meanings-{kind}").unique().sort("meaning"))
    crew.each(partial(_renumber, work, shelf, kinds[0], [0, *accumulate(kinships)]), parts)
    sources = work.scan("sources").sort("pool").collect()["source"].to_numpy()
    work.drop()
    book = NameBook(vocabulary, lexicon, profile, find_keys, crew.threads)
    return FirstWorld(shelf, parts, partitions.index()["is_person"].arg_true(), sources, book)


def _people(partitions: Partitions, work: Shelf, part: int) -> tuple[People, pl.Series]:
    """With the number of each one's pool."""
    numbers, judged = partitions.numbers(part), work.get("judged")
    pools = pl.concat([numbers["pool"], numbers["husband"]]).drop_nulls()
    judged = judged.with_columns(pool=positions(judged["pool"].cast(pl.Int32), pools)).drop_nulls("pool")
    return select_people(partitions.read(part), judged), pools


def _count_names(partitions: Partitions, work: Shelf, part: int) -> None:
    work.put("counts", part, count_names(_people(partitions, work, part)[0].rows))


def _build(partitions: Partitions, work: Shelf, profile: Profile, part: int) -> tuple[int, list[int]]:
    """Returns a bound on the number of its stated kinships, and the kinds of fact that it numbered on its own."""
    people, pools = _people(partitions, work, part)
    meanings: Meanings = {}
    arrays = first_pools(people, forms_of(people.rows, work.get("names")), work.array("forms"), profile, meanings)
    Bundle(pools.to_numpy(), *arrays).put(work, part)
    work.put("sources", part, people.rows.select(pl.col("source").fill_null(0), pool=pools))
    for kind, values in meanings.items():
        work.put(f"meanings-{kind}", part, values.to_frame("meaning"))
    return people.kin.height, list(meanings)


def _renumber(work: Shelf, shelf: Shelf, kinds: list[int], first_kinships: list[int], part: int) -> None:
    """Every change keeps the order of the values, by which each pool's facts are sorted."""
    bundle = Bundle.get(work, part)
    rows_of, values = partial(fact_rows, bundle.pools, len(bundle.numbers)), bundle.facts[:, at.VALUE]
    for kind in kinds:
        own = work.get(f"meanings-{kind}", part).lazy()
        numbers = (
            work.scan(f"all-{kind}").with_row_index().join(own, on="meaning", how="semi").select("index").collect()
        )
        rows = rows_of(kind)[1]
        values[rows] = numbers["index"].sort().to_numpy()[values[rows]]
    rows = rows_of(at.FATHER, at.CIRCLE)[1]
    values[rows] = bundle.numbers[values[rows]]
    rows = rows_of(at.APART)[1]
    values[rows] -= first_kinships[part] * (values[rows] < 0)
    bundle.put(shelf, part)
