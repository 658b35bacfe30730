"""From extracted statements to clusters."""

from recon.cluster.clusters import Clusters
from recon.cluster.pairs import cluster_pairs
from recon.cluster.rounds import cluster_pools
from recon.config import Settings
from recon.errors import InputError
from recon.graph.blocking import find_keys
from recon.ledger.generation import Generation
from recon.match.compiler import is_compiled
from recon.match.matcher import Matcher
from recon.match.people import select_people
from recon.match.profile import Profile
from recon.normalise.lexicon import read_lexicon
from recon.normalise.observations import Observations, normalise
from recon.pipeline.intake import read_statements
from recon.pipeline.stages import Stages


def prepare(loaded: Generation, settings: Settings, profile: Profile, stages: Stages) -> tuple[Observations, Matcher]:
    lexicon = read_lexicon(settings.name_lists)
    observations = normalise(read_statements(loaded, settings.threads), lexicon)
    people = select_people(observations)
    if not people.count:
        raise InputError(
            f"None of the {observations.rows.height:,} loaded observations names a person, so there is nothing to "
            "link. recon reads sdo:name, sdo:givenName, sdo:familyName and PNV name parts."
        )
    note = "" if is_compiled() else " (compiling the matcher first, which takes some 15 seconds, once)"
    stages.tell(f"Blocking {people.count:,} observations{note}", 0.08)
    return observations, Matcher(people, lexicon, profile, find_keys, settings.threads)


def match(loaded: Generation, settings: Settings, profile: Profile, stages: Stages) -> tuple[Observations, Clusters]:
    with stages.timed("match", "Normalising names, dates and places", 0.02):
        observations, matcher = prepare(loaded, settings, profile, stages)
        cluster = cluster_pairs if profile.scores_pairs else cluster_pools
        return observations, cluster(matcher, lambda text, share: stages.tell(f"Matching: {text}", 0.13 + 0.17 * share))
