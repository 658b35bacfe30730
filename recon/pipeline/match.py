"""From extracted statements to clusters."""

from collections.abc import Callable

import polars as pl

from recon.cluster.clusters import Clusters
from recon.cluster.pairs import cluster_pairs
from recon.cluster.rounds import cluster_pools
from recon.cluster.verdicts import effects, judged_pairs
from recon.config import Settings
from recon.errors import InputError
from recon.graph.blocking import find_keys
from recon.ledger.generation import Generation
from recon.ledger.verdicts import SAME
from recon.match.compiler import is_compiled
from recon.match.matcher import Matcher
from recon.match.people import judged_people, select_people
from recon.match.profile import Profile
from recon.normalise.lexicon import read_lexicon
from recon.normalise.observations import Observations, normalise
from recon.pipeline.intake import read_statements
from recon.pipeline.stages import Stages


def prepare(
    loaded: Generation, settings: Settings, profile: Profile, verdicts: pl.DataFrame, stages: Stages
) -> tuple[Observations, pl.DataFrame, Callable[[], Matcher]]:
    """The observations, the `judged_pairs`, and what makes a matcher for them."""
    lexicon = read_lexicon(settings.name_lists)
    observations = normalise(read_statements(loaded, settings.threads), lexicon)
    if not (count := observations.rows["is_person"].sum()):
        raise InputError(
            f"None of the {observations.rows.height:,} loaded observations names a person, so there is nothing to "
            "link. recon reads sdo:name, sdo:givenName, sdo:familyName and PNV name parts."
        )
    note = "" if is_compiled() else " (compiling the matcher first, which takes 15 to 45 seconds, once)"
    stages.tell(f"Blocking {count:,} observations{note}", 0.08)
    judged = judged_people(observations, verdicts.with_columns(is_same=pl.col("verdict") == SAME))

    def new_matcher() -> Matcher:
        return Matcher(select_people(observations, judged), lexicon, profile, find_keys, settings.threads)

    return observations, judged_pairs(judged), new_matcher


def match(
    loaded: Generation, settings: Settings, profile: Profile, verdicts: pl.DataFrame, stages: Stages
) -> tuple[Observations, Clusters, pl.DataFrame]:
    """Also returns the effect of each verdict."""
    with stages.timed("match", "Normalising names, dates and places", 0.02):
        observations, pairs, new_matcher = prepare(loaded, settings, profile, verdicts, stages)
        cluster = cluster_pairs if profile.scores_pairs else cluster_pools
        clusters = cluster(
            new_matcher,
            pairs.filter("is_same"),
            lambda text, share: stages.tell(f"Matching: {text}", 0.13 + 0.17 * share),
        )
        return (
            observations,
            clusters,
            effects(verdicts["number"], pairs, clusters.refused, clusters.members["person"].to_numpy()),
        )
