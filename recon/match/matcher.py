"""The pools of a run in one process's memory, and the blocks and edges between them."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import override

import numpy as np
import polars as pl

from recon.match.blocking import Blocks, find_blocks, join_blocks
from recon.match.candidates import Edges, score_blocks
from recon.match.facts import first_pools
from recon.match.key_parts import KeyParts
from recon.match.layout import Array
from recon.match.name_book import NameBook
from recon.match.name_graph import KeyFinder
from recon.match.people import People
from recon.match.pools import regroup
from recon.match.profile import Profile
from recon.match.rarity import Census
from recon.match.roster import Roster
from recon.match.tables import top_forms
from recon.match.vocabulary import count_names, forms_of, number_names
from recon.normalise.lexicon import Lexicon


class Matcher(Roster):
    def __init__(
        self, observations: pl.Series, sources: Array, book: NameBook, threads: int, first: list[Array]
    ) -> None:
        """Takes the first pools and facts out of `first`, so that nothing keeps them once they are summarised."""
        super().__init__(observations, sources, book, threads)
        self.world = book.world(*first)
        first.clear()
        self.regroup(self.pool_of)

    @classmethod
    def of(cls, people: People, lexicon: Lexicon, profile: Profile, find_keys: KeyFinder, threads: int) -> Matcher:
        vocabulary = number_names(count_names(people.rows), is_folded=not profile.scores_pairs)
        with ThreadPoolExecutor(1) as executor:
            book = executor.submit(NameBook, vocabulary, lexicon, profile, find_keys, threads)
            first = list(first_pools(people, forms_of(people.rows, vocabulary.names), vocabulary.forms, profile, {}))
        observations, sources = people.rows["observation"].head(people.count), people.rows["source"].fill_null(0)
        return cls(observations, sources.to_numpy(), book.result(), threads, first)

    def blocks(self, passes: Sequence[str]) -> list[Blocks]:
        parts = KeyParts(self.world, self.count, partial(top_forms, self.world, len(self.first_member)), self.sources)
        tallies, keys = {name: Counter[str]() for name in passes}, self.book.keys
        with ThreadPoolExecutor(self.threads) as executor:
            found = list(
                executor.map(lambda name: find_blocks(keys[name], parts, self.profile.blocking, tallies[name]), passes)
            )
        self.block_tally += sum(tallies.values(), Counter())
        return found

    def score(self, blocks: Sequence[Blocks]) -> tuple[Edges, int]:
        limits = self.profile.thresholds
        return score_blocks(
            self.world, self.count, join_blocks(blocks), limits["near_miss"], limits["hopeless"], self.threads
        )

    @override
    def regroup(self, labels: Array) -> None:
        self.world = regroup(self.world, labels, self.threads)
        super().regroup(labels)
        if not self.profile.scores_pairs:
            Census(self.world, len(self.first_member), self.profile).write(self.book.shares, self.threads)

    def regroup_observations(self, labels: Array) -> None:
        """As `regroup`, from the first world, with labels for the observations alone."""
        self.regroup(np.append(labels, labels.max() + 1 + np.arange(self.husbands)).astype(np.int32))
