"""The merge guards of the Gouda paper, which look at two whole clusters."""

from recon.match import layout as at
from recon.match.compare_pairs import days_clash
from recon.match.compare_places import are_judged_different, record
from recon.match.kernel import inner
from recon.match.layout import World
from recon.match.lookup import both_have, overlaps, window_gap
from recon.match.outcomes import Outcome, Setting


@inner
def first_guard(w: World, a: int, b: int, is_forced: bool) -> Outcome:
    """The first guard that the profile sets to "reject" and that this merge would break. A verdict waives the size."""
    size = 0 if is_forced else w.pools[a, at.SIZE] + w.pools[b, at.SIZE]
    pools, limit = w.pools, w.settings
    after_death = max(
        pools[a, at.STATED_BIRTH] + pools[b, at.STATED_DEATH + 1],
        pools[b, at.STATED_BIRTH] + pools[a, at.STATED_DEATH + 1],
    )
    for guard, is_broken in (
        (Outcome.RECORD__JUDGED_DIFFERENT, are_judged_different(w, a, b)),
        (Outcome.GUARD__SIZE, size > limit[Setting.LARGEST_CLUSTER.value]),
        (Outcome.GUARD__BIRTH_DAYS, days_clash(w, a, b, at.BIRTH_DAY)),
        (Outcome.GUARD__DEATH_DAYS, days_clash(w, a, b, at.DEATH_DAY)),
        (Outcome.GUARD__BIRTH_YEARS, window_gap(pools, a, b, at.STATED_BIRTH) > limit[Setting.MANY_YEARS.value]),
        (Outcome.GUARD__BORN_AFTER_DEATH, after_death > limit[Setting.RECORDED_MARGIN_YEARS.value]),
        (Outcome.GUARD__SAME_RECORD, w.points[record(w, a, b)[0].value, at.REJECTS] > 0),
        (
            Outcome.GUARD__BIRTHPLACES,
            both_have(pools, a, b, at.BIRTHPLACE_IRI) and not overlaps(pools, w.facts, a, b, at.BIRTHPLACE_IRI),
        ),
        (Outcome.GUARD__SEX, pools[a, at.SEX] * pools[b, at.SEX] < 0),
    ):
        if is_broken and w.points[guard.value, at.REJECTS]:
            return guard
    return Outcome.MISSING
