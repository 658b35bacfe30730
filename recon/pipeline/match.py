"""From extracted statements to clusters."""

from recon.cluster.clusters import Clusters
from recon.cluster.rounds import Rounds
from recon.config import Settings
from recon.errors import InputError
from recon.graph.blocking import find_keys
from recon.match.kernel import is_compiled
from recon.match.people import select_people
from recon.match.profile import Profile
from recon.normalise.lexicon import read_lexicon
from recon.normalise.observations import Observations, normalise
from recon.normalise.statements import Statements
from recon.pipeline.stages import Stages


def match(
    statements: Statements, settings: Settings, profile: Profile, stages: Stages
) -> tuple[Observations, Clusters]:
    with stages.timed("match", "Normalising names, dates and places", 0.02):
        lexicon = read_lexicon(settings.name_lists)
        observations = normalise(statements, lexicon)
        del statements
        people = select_people(observations)
        if not people.count:
            raise InputError(
                f"None of the {observations.rows.height:,} loaded observations names a person, so there is nothing to link. "
                "recon reads sdo:name, sdo:givenName, sdo:familyName and PNV name parts."
            )
        note = "" if is_compiled() else " (compiling the matcher first, which takes some 15 seconds, once)"
        stages.tell(f"Blocking {people.count:,} observations{note}", 0.08)
        rounds = Rounds(people, lexicon, profile, find_keys, settings.threads)
        return observations, rounds.run(lambda message, share: stages.tell(f"Matching: {message}", 0.13 + 0.17 * share))
