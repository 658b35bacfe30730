"""The pools of a run, and the blocks and edges between them."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match import likeness
from recon.match.blocking import Blocks, find_blocks, join_blocks
from recon.match.candidates import Edges, score_blocks
from recon.match.facts import first_pools
from recon.match.key_parts import KeyParts
from recon.match.layout import Array, World
from recon.match.name_graph import KeyFinder, name_graph
from recon.match.people import People
from recon.match.pools import regroup
from recon.match.profile import Profile
from recon.match.rarity import Census, shipped_shares
from recon.match.vocabulary import number_names
from recon.normalise.lexicon import Lexicon


class Matcher:
    """Pools are in the order of their first members. The husbands of widows come last, and are never candidates."""

    def __init__(self, people: People, lexicon: Lexicon, profile: Profile, find_keys: KeyFinder, threads: int) -> None:
        self.profile, self.threads = profile, threads
        self.observations = people.rows["observation"].head(people.count)
        self._husbands, self._sources = people.rows.height - people.count, people.rows["source"].fill_null(0).to_numpy()
        self.vocabulary, names = number_names(people.rows, is_folded=not profile.scores_pairs)
        with ThreadPoolExecutor(1) as executor:
            first = executor.submit(first_pools, people, names, self.vocabulary.forms, profile)
            self._alike = self._alike_words(lexicon)
            close = self._alike.filter(pl.col("level") <= (at.VARIANT if profile.scores_pairs else at.NEAR))
            self._keys = find_keys(name_graph(self.vocabulary, names["surname"], close), profile.passes)
            tables = likeness.likeness_tables(self.vocabulary, self._alike)
            self._shares = shipped_shares(self.vocabulary, lexicon)
        self.world = World(*first.result(), self.vocabulary.forms, *tables, profile.points(), profile.settings())
        del first
        self.pool_of = self.first_member = np.arange(people.rows.height, dtype=np.int32)
        self.block_tally: Counter[str] = Counter()
        self.regroup(self.pool_of)

    @property
    def count(self) -> int:
        return len(self.first_member) - self._husbands

    def as_observations(self, table: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """With those columns of first pools turned into rows of the observation table."""
        return table.with_columns(self.observations.gather(table[name]).alias(name) for name in columns)

    def _alike_words(self, lexicon: Lexicon) -> pl.DataFrame:
        listed = likeness.listed_pairs(self.vocabulary, lexicon)
        if self.profile.scores_pairs:
            bounds = self.profile.values["pairs"]["jaro_winkler"]
            return pl.concat([listed, likeness.jaro_winkler_pairs(self.vocabulary, bounds, self.threads)])
        spellings = pl.concat([likeness.spelling_pairs(self.vocabulary), likeness.glued_pairs(self.vocabulary)])
        return pl.concat([listed, spellings, likeness.misspelt_variants(spellings, listed)])

    def blocks(self, passes: Sequence[str]) -> list[Blocks]:
        parts = KeyParts(self.world, self.count, len(self.first_member), self._sources[self.first_member])
        tallies = {name: Counter[str]() for name in passes}
        with ThreadPoolExecutor(self.threads) as executor:
            found = list(
                executor.map(
                    lambda name: find_blocks(self._keys[name], parts, self.profile.blocking, tallies[name]), passes
                )
            )
        self.block_tally += sum(tallies.values(), Counter())
        return found

    def score(self, blocks: Sequence[Blocks]) -> tuple[Edges, int]:
        limits = self.profile.thresholds
        return score_blocks(
            self.world, self.count, join_blocks(blocks), limits["near_miss"], limits["hopeless"], self.threads
        )

    def regroup(self, labels: Array) -> None:
        """Joins the pools with one label. Labels are numbered in the order of their first pools."""
        self.world = regroup(self.world, labels, self.threads)
        self.pool_of = labels[self.pool_of]
        self.first_member = self.first_member[np.diff(np.maximum.accumulate(labels), prepend=-1) > 0]
        if self.profile.scores_pairs:
            return
        census = Census(self.world, len(self.first_member), self.profile)
        with ThreadPoolExecutor(self.threads) as executor:
            steps = [
                executor.submit(census.write_name_rarity, self._shares),
                *map(executor.submit, (census.write_value_rarity, census.write_priors)),
            ]
        for step in steps:
            step.result()

    def regroup_observations(self, labels: Array) -> None:
        """As `regroup`, from the first world, with labels for the observations alone."""
        self.regroup(np.append(labels, labels.max() + 1 + np.arange(self._husbands)).astype(np.int32))

    def add_variants(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Takes rows of word and other as variants from now on. Returns those that were not yet, with their names."""
        new = pairs.join(self._alike.filter(level=at.VARIANT), on=["word", "other"], how="anti", maintain_order="left")
        self._alike = pl.concat([self._alike, likeness.both_ways(new.with_columns(level=pl.lit(at.VARIANT, pl.Int32)))])
        words, alike = likeness.likeness_tables(self.vocabulary, self._alike)
        self.world = self.world._replace(words=words, alike=alike)
        one, other = (self.vocabulary.words[new[end]] for end in ("word", "other"))
        return new.select("persons", is_given=one["is_given"], name=one["written"], variant=other["written"])
