"""The rounds, from observations to persons."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from recon.cluster import merge
from recon.cluster.clusters import Clusters
from recon.cluster.components import components
from recon.cluster.history import History
from recon.cluster.learn import learn_variants
from recon.match import layout as at
from recon.match import likeness
from recon.match.blocking import Blocks, find_blocks, join_blocks, pairs_as_blocks
from recon.match.candidates import Edges, score_blocks
from recon.match.facts import first_pools
from recon.match.key_parts import KeyParts
from recon.match.layout import Array, World
from recon.match.name_graph import KeyFinder, name_graph
from recon.match.people import People
from recon.match.pools import regroup
from recon.match.profile import Profile, Round
from recon.match.rarity import Census, shipped_shares
from recon.match.vocabulary import number_names
from recon.normalise.lexicon import Lexicon


class Rounds:
    """Holds the pools between rounds. The husbands of widows are pools behind the others, and never merge."""

    def __init__(self, people: People, lexicon: Lexicon, profile: Profile, find_keys: KeyFinder, threads: int) -> None:
        self._people, self._profile, self._threads = people, profile, threads
        self._vocabulary, names = number_names(people.rows, is_folded=True)
        listed = likeness.listed_pairs(self._vocabulary, lexicon)
        with ThreadPoolExecutor(min(threads, 2)) as executor:
            first = executor.submit(first_pools, people, names, self._vocabulary.forms, profile)
            spellings = pl.concat([likeness.spelling_pairs(self._vocabulary), likeness.glued_pairs(self._vocabulary)])
            self._alike = pl.concat([listed, spellings, likeness.misspelt_variants(spellings, listed)])
            close = self._alike.filter(pl.col("level") <= at.NEAR)
            self._keys = find_keys(name_graph(self._vocabulary, names["surname"], close), profile.passes)
        tables = likeness.likeness_tables(self._vocabulary, self._alike)
        self._world = World(*first.result(), self._vocabulary.forms, *tables, profile.points(), profile.settings())
        self._shares = shipped_shares(self._vocabulary, lexicon)
        self._pool_of = self._first_member = np.arange(people.rows.height, dtype=np.int32)
        self._near_misses = pairs_as_blocks(np.zeros(0), np.zeros(0))
        self._history = History(people.count, profile)
        self._learned = pl.DataFrame(schema={"word": pl.Int32, "other": pl.Int32, "persons": pl.UInt32})
        self._tally: Counter[str] = Counter()
        self._regroup(self._pool_of)

    @property
    def _count(self) -> int:
        return len(self._first_member) - (self._people.rows.height - self._people.count)

    def run(self, report: Callable[[str, float], None]) -> Clusters:
        summaries = []
        for number, entry in enumerate(self._profile.rounds, 1):
            report(
                f"round {number} of {len(self._profile.rounds)}, {self._count:,} pools",
                number / len(self._profile.rounds),
            )
            summaries.append(self._play(number, entry))
        edges, _ = self._score(())
        observations = self._people.rows["observation"].head(self._people.count)
        doubts = self._history.grey_zone(
            edges.where(edges.score >= self._profile.thresholds["grey_zone"]), self._pool_of
        )
        members = self._history.confidences().with_columns(
            observation=observations, person=self._pool_of[: len(observations)]
        )
        statistics = {"rounds": summaries, "blocks": dict(self._tally), "refused": self._history.refusals()}
        return Clusters(
            members,
            self._history.merges(),
            doubts,
            self._learned_names(),
            self._world,
            len(self._first_member),
            statistics,
        )

    def _play(self, number: int, entry: Round) -> dict[str, float]:
        edges, compared = self._score(entry.passes)
        board = merge.merge_round(self._world, self._count, edges, entry.threshold, self._threads)
        self._history.add(number, board, self._first_member)
        merged = board.log[board.log[:, merge.FATE] == merge.MERGED]
        labels = components(len(self._first_member), merged[:, merge.ABSORBED], merged[:, merge.KEPT])
        a, b = labels[edges.a], labels[edges.b]
        self._near_misses = pairs_as_blocks(a[a != b], b[a != b])
        self._regroup(labels)
        if entry.learns:
            self._learn()
        return {
            "threshold": entry.threshold / at.BIT,
            "compared": compared,
            "merged": len(merged),
            "pools": self._count,
        }

    def _score(self, passes: tuple[str, ...]) -> tuple[Edges, int]:
        sources = self._people.rows["source"].fill_null(0).to_numpy()[self._first_member]
        parts = KeyParts(self._world, self._count, len(self._first_member), sources)

        def blocks_of(name: str) -> tuple[Blocks, Counter[str]]:
            tally: Counter[str] = Counter()
            return find_blocks(self._keys[name], parts, self._profile.blocking, tally), tally

        with ThreadPoolExecutor(self._threads) as executor:
            found = list(executor.map(blocks_of, passes))
        self._tally += sum((tally for _, tally in found), Counter())
        blocks, limits = join_blocks([self._near_misses, *(blocks for blocks, _ in found)]), self._profile.thresholds
        return score_blocks(self._world, self._count, blocks, limits["near_miss"], limits["hopeless"], self._threads)

    def _regroup(self, labels: Array) -> None:
        self._world = regroup(self._world, labels, self._threads)
        self._pool_of = labels[self._pool_of]
        self._first_member = self._first_member[np.diff(np.maximum.accumulate(labels), prepend=-1) > 0]
        census = Census(self._world, len(self._first_member), self._profile)
        with ThreadPoolExecutor(self._threads) as executor:
            steps = [(census.write_name_rarity, self._shares), (census.write_value_rarity,), (census.write_priors,)]
            list(executor.map(lambda step: step[0](*step[1:]), steps))

    def _learn(self) -> None:
        known = self._alike.filter(level=at.VARIANT)
        found = learn_variants(self._world, self._count, self._profile).join(known, on=["word", "other"], how="anti")
        self._learned = pl.concat([self._learned, found])
        self._alike = pl.concat(
            [self._alike, likeness.both_ways(found.with_columns(level=pl.lit(at.VARIANT, pl.Int32)))]
        )
        words, alike = likeness.likeness_tables(self._vocabulary, self._alike)
        self._world = self._world._replace(words=words, alike=alike)

    def _learned_names(self) -> pl.DataFrame:
        words, learned = self._vocabulary.words, self._learned
        return learned.select(
            "persons",
            is_given=words["is_given"].gather(learned["word"]),
            name=words["written"].gather(learned["word"]),
            variant=words["written"].gather(learned["other"]),
        )
