"""The normalised records of a generation, in one piece or in partitions, and the verdicts on them."""

from abc import ABC, abstractmethod
from functools import partial
from typing import override

import polars as pl

from recon.cluster.bridges import AnchorFinder
from recon.cluster.clusters import Clusters
from recon.cluster.contest import Contest, ContestInMemory
from recon.cluster.verdicts import effects, judged_pairs
from recon.config import Settings
from recon.errors import InputError
from recon.graph.blocking import find_keys
from recon.ledger.generation import Generation
from recon.ledger.verdicts import SAME
from recon.loaders.term_file import accepted_terms
from recon.match.layout import Array
from recon.match.matcher import Matcher
from recon.match.people import NO_VERDICTS, judged_people, select_people
from recon.match.profile import Profile
from recon.normalise.accepted_terms import with_terms
from recon.normalise.lexicon import read_lexicon
from recon.normalise.observations import Observations, normalise
from recon.pipeline.intake import pieces_of, read_statements
from recon.reconstruct import Reconstruction, reconstruct
from recon.spread.contest import ContestInFiles
from recon.spread.first_world import FirstWorld, first_world
from recon.spread.job import Job
from recon.spread.lives import reconstruct_in_parts
from recon.spread.partitions import Partitions, normalise_in_parts
from recon.spread.records import deal_records
from recon.spread.shelf import Shelf
from recon.trees import anchors
from recon.trees.persons import tree_persons
from recon.trees.profiles import collapse


class Material(ABC):
    def __init__(self, index: pl.DataFrame, settings: Settings, verdicts: pl.DataFrame | None) -> None:
        """`index` has at least each observation's iri, and whether it `is_person`."""
        self.index, self._threads, self._lexicon = index, settings.threads, read_lexicon(settings.name_lists)
        if not index["is_person"].any():
            raise InputError(
                f"None of the {index.height:,} loaded observations names a person, so there is "
                "nothing to link. recon reads sdo:name, sdo:givenName, sdo:familyName and PNV name parts."
            )
        self._verdicts = NO_VERDICTS if verdicts is None else verdicts.with_columns(is_same=pl.col("verdict") == SAME)
        self._judged = judged_people(index, self._verdicts)
        self.pairs = judged_pairs(self._judged)

    @abstractmethod
    def matcher(self, profile: Profile) -> Matcher: ...

    def contest(self, profile: Profile) -> Contest:
        return ContestInMemory(self.matcher(profile))

    @abstractmethod
    def reconstruct(
        self, members: pl.DataFrame, ids: pl.DataFrame, verified: pl.Series
    ) -> tuple[Reconstruction, dict[str, pl.LazyFrame]]:
        """The result, and the tables about observations."""

    def anchor_finder(self, loaded: Generation, profile: Profile, summary: dict[str, int]) -> AnchorFinder | None:
        """Writes what the trees amount to in `summary`."""
        trees = tree_persons(read_statements(loaded, loaded.trees, self._threads), self._lexicon)
        if not trees.rows["is_person"].any():
            return None
        profiles = collapse(trees, partial(self._matcher_of, profile.with_passes(()), self._judged.clear()))
        summary |= {"persons": trees.rows.height, "profiles": profiles.rows["profile"].n_unique()}
        summary |= {"trees": trees.rows["tree"].n_unique(), "independent trees": profiles.rows["family"].n_unique()}

        def find(pool_of: Array) -> pl.DataFrame:
            found = anchors.find_anchors(
                self._matcher_with(profiles, profile.with_passes(anchors.PASSES)), profiles, pool_of
            )
            summary["anchored profiles"] = found["profile"].n_unique()
            return found

        return find

    @abstractmethod
    def _matcher_with(self, profiles: Observations, profile: Profile) -> Matcher:
        """Of these observations and then the trees' profiles, without verdicts."""

    def _matcher_of(self, profile: Profile, judged: pl.DataFrame, observations: Observations) -> Matcher:
        return Matcher.of(select_people(observations, judged), self._lexicon, profile, find_keys, self._threads)

    def effects(self, clusters: Clusters) -> pl.DataFrame:
        return effects(self._verdicts["number"], self.pairs, clusters.refused, clusters.members["person"].to_numpy())


class WholeMaterial(Material):
    def __init__(self, observations: Observations, settings: Settings, verdicts: pl.DataFrame | None = None) -> None:
        super().__init__(observations.rows, settings, verdicts)
        self.observations = observations

    @classmethod
    def read(cls, loaded: Generation, settings: Settings, verdicts: pl.DataFrame | None = None) -> WholeMaterial:
        stated = normalise(read_statements(loaded, loaded.records, settings.threads), read_lexicon(settings.name_lists))
        return cls(with_terms(stated, accepted_terms(settings.terms)), settings, verdicts)

    @override
    def matcher(self, profile: Profile) -> Matcher:
        return self._matcher_of(profile, self._judged, self.observations)

    @override
    def _matcher_with(self, profiles: Observations, profile: Profile) -> Matcher:
        return self._matcher_of(profile, self._judged.clear(), anchors.together(self.observations, profiles))

    @override
    def reconstruct(
        self, members: pl.DataFrame, ids: pl.DataFrame, verified: pl.Series
    ) -> tuple[Reconstruction, dict[str, pl.LazyFrame]]:
        found = self.observations
        tables = {"kin": found.kin, "stated_occupations": found.occupations, "learned_sexes": found.learned_sexes}
        return reconstruct(found, members, ids, verified), {name: table.lazy() for name, table in tables.items()}


class SpreadMaterial(Material):
    def __init__(
        self, partitions: Partitions, job: Job, settings: Settings, verdicts: pl.DataFrame | None = None
    ) -> None:
        super().__init__(partitions.index(), settings, verdicts)
        self._partitions, self._job = partitions, job

    @staticmethod
    def normalise(loaded: Generation, settings: Settings, job: Job, shelf: Shelf) -> Partitions:
        pieces = pieces_of(map(loaded.copy_of, loaded.records), settings.threads)
        records = deal_records(pieces, job.scratch.beside(), job.crew, job.plan.parts)
        return normalise_in_parts(
            records, read_lexicon(settings.name_lists), accepted_terms(settings.terms), shelf, job.crew
        )

    def _first_world(self, partitions: Partitions, judged: pl.DataFrame, profile: Profile) -> FirstWorld:
        return first_world(partitions, judged, self._lexicon, profile, find_keys, self._job.scratch, self._job.crew)

    @override
    def matcher(self, profile: Profile) -> Matcher:
        return self._first_world(self._partitions, self._judged, profile).in_memory(self._threads)

    @override
    def _matcher_with(self, profiles: Observations, profile: Profile) -> Matcher:
        together = self._partitions.followed_by(profiles, self._job.scratch.beside())
        return self._first_world(together, self._judged.clear(), profile).in_memory(self._threads)

    @override
    def contest(self, profile: Profile) -> Contest:
        if self._job.plan.holds_pools:
            return super().contest(profile)
        return ContestInFiles(
            self._first_world(self._partitions, self._judged, profile), self._job.plan.parts, self._job.crew
        )

    @override
    def reconstruct(
        self, members: pl.DataFrame, ids: pl.DataFrame, verified: pl.Series
    ) -> tuple[Reconstruction, dict[str, pl.LazyFrame]]:
        return reconstruct_in_parts(self._partitions, members, ids, verified, self._job.scratch, self._job.crew)
