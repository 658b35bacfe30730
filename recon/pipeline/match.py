"""From extracted statements to clusters."""

from functools import partial

import polars as pl

from recon.cluster.bridges import AnchorFinder
from recon.cluster.clusters import Clusters
from recon.cluster.contest import ContestInMemory
from recon.cluster.pairs import cluster_pairs
from recon.cluster.rounds import cluster_pools
from recon.cluster.verdicts import effects, judged_pairs
from recon.config import Settings
from recon.errors import InputError
from recon.graph.blocking import find_keys
from recon.ledger.generation import Generation
from recon.ledger.verdicts import SAME
from recon.loaders.term_file import accepted_terms
from recon.match.compiler import is_compiled
from recon.match.layout import Array
from recon.match.matcher import Matcher
from recon.match.people import NO_VERDICTS, judged_people, select_people
from recon.match.profile import Profile
from recon.normalise.accepted_terms import with_terms
from recon.normalise.lexicon import read_lexicon
from recon.normalise.observations import Observations, normalise
from recon.pipeline.intake import read_statements
from recon.pipeline.publish import Joined
from recon.pipeline.stages import Stages
from recon.trees import anchors
from recon.trees.persons import tree_persons
from recon.trees.profiles import collapse


class Material:
    """The normalised records of a generation, and the verdicts on them."""

    def __init__(
        self, loaded: Generation, settings: Settings, stages: Stages, verdicts: pl.DataFrame | None = None
    ) -> None:
        self._loaded, self._threads, self._lexicon = loaded, settings.threads, read_lexicon(settings.name_lists)
        stated = normalise(read_statements(loaded, loaded.records, settings.threads), self._lexicon)
        self.observations = with_terms(stated, accepted_terms(settings.terms))
        if not (count := self.observations.rows["is_person"].sum()):
            raise InputError(
                f"None of the {self.observations.rows.height:,} loaded observations names a person, so there is "
                "nothing to link. recon reads sdo:name, sdo:givenName, sdo:familyName and PNV name parts."
            )
        note = "" if is_compiled() else " (compiling the matcher first, which takes 15 to 45 seconds, once)"
        stages.tell(f"Blocking {count:,} observations{note}", 0.08)
        self._verdicts = NO_VERDICTS if verdicts is None else verdicts.with_columns(is_same=pl.col("verdict") == SAME)
        self._judged = judged_people(self.observations.rows, self._verdicts)
        self.pairs = judged_pairs(self._judged)

    def matcher(self, profile: Profile, others: Observations | None = None) -> Matcher:
        """For these observations, or for `others`, on which there are no verdicts."""
        people = select_people(others or self.observations, self._judged.clear() if others else self._judged)
        return Matcher.of(people, self._lexicon, profile, find_keys, self._threads)

    def anchor_finder(self, profile: Profile, summary: dict[str, int]) -> AnchorFinder | None:
        """Writes what the trees amount to in `summary`."""
        trees = tree_persons(read_statements(self._loaded, self._loaded.trees, self._threads), self._lexicon)
        if not trees.rows["is_person"].any():
            return None
        profiles = collapse(trees, partial(self.matcher, profile.with_passes(())))
        summary |= {"persons": trees.rows.height, "profiles": profiles.rows["profile"].n_unique()}
        summary |= {"trees": trees.rows["tree"].n_unique(), "independent trees": profiles.rows["family"].n_unique()}

        def find(pool_of: Array) -> pl.DataFrame:
            found = anchors.find_anchors(
                self.observations, profiles, partial(self.matcher, profile.with_passes(anchors.PASSES)), pool_of
            )
            summary["anchored profiles"] = found["profile"].n_unique()
            return found

        return find

    def joined(self, clusters: Clusters) -> Joined:
        person = clusters.members["person"].to_numpy()
        return Joined(
            self.observations, clusters, effects(self._verdicts["number"], self.pairs, clusters.refused, person)
        )


def match(
    loaded: Generation, settings: Settings, profile: Profile, verdicts: pl.DataFrame, uses_trees: bool, stages: Stages
) -> Joined:
    with stages.timed("match", "Normalising names, dates and places", 0.02):
        material, trees = Material(loaded, settings, stages, verdicts), dict[str, int]()
        clusters = (cluster_pairs if profile.scores_pairs else cluster_pools)(
            partial(material.matcher, profile)
            if profile.scores_pairs
            else lambda: ContestInMemory(material.matcher(profile)),
            material.pairs.filter("is_same"),
            material.anchor_finder(profile, trees) if uses_trees and loaded.trees else None,
            lambda text, share: stages.tell(f"Matching: {text}", 0.13 + 0.17 * share),
        )
        clusters.statistics["trees"] = trees
        return material.joined(clusters)
