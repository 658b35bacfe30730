"""The features of time: birth, death, and what roles say about both."""

import math

from recon.match import layout as at
from recon.match.kernel import inner
from recon.match.layout import Array, World
from recon.match.lookup import Finding, both_have, cell, has_window, interval_gap, span, window_gap
from recon.match.outcomes import Outcome, Setting
from recon.normalise.dates import MONTH, YEAR


@inner
def has_birth(pools: Array, pool: int) -> bool:
    return bool(pools[pool, at.BORN_SUPPORT] > 0)


@inner
def _is_firm(w: World, pool: int) -> bool:
    return bool(w.pools[pool, at.BORN_SUPPORT] >= w.settings[Setting.FIRM_BIRTH_TRUST.value])


@inner
def _birth_width(pools: Array, pool: int) -> int:
    return cell(pools, pool, at.BORN_LAST) - cell(pools, pool, at.BORN_FIRST)


@inner
def is_slip(one: int, other: int, slip_days: int) -> bool:
    """Whether two days differ as a miscopied date does: by a few days, in the month alone, or by one year."""
    apart = abs(one - other)
    is_same_year = one // YEAR == other // YEAR
    is_swapped = is_same_year and one % MONTH == other % YEAR // MONTH and other % MONTH == one % YEAR // MONTH
    return (
        apart <= slip_days
        or abs(apart - MONTH) <= 1
        or abs(apart - YEAR) <= 1
        or is_swapped
        or (is_same_year and apart % MONTH == 0)
    )


@inner
def _birth_days(w: World, a: int, b: int) -> Outcome:
    best = Outcome.BIRTH__DATE_CONFLICT
    mentions = 0
    for i in span(w.pools, a, at.BIRTH_DAY):
        for j in span(w.pools, b, at.BIRTH_DAY):
            one, other = cell(w.facts, i, at.VALUE), cell(w.facts, j, at.VALUE)
            mentions = max(mentions, min(cell(w.facts, i, at.COUNT), cell(w.facts, j, at.COUNT)))
            if one == other:
                return Outcome.BIRTH__SAME_DAY
            if is_slip(one, other, w.settings[Setting.SLIP_DAYS.value]):
                best = Outcome.BIRTH__SLIP
            elif abs(one - other) <= w.settings[Setting.MONTHS_APART_DAYS.value] and best != Outcome.BIRTH__SLIP:
                best = Outcome.BIRTH__MONTHS_APART
    return Outcome.BIRTH__FIRM_DATE_CONFLICT if mentions > 1 and best == Outcome.BIRTH__DATE_CONFLICT else best


@inner
def birth(w: World, a: int, b: int) -> Finding:
    """Dates where both have them, else estimates. A firm one is a date, a child's age, or several."""
    if not (has_birth(w.pools, a) and has_birth(w.pools, b)):
        return Outcome.MISSING, 0
    gap = interval_gap(w.pools, a, b, at.BORN_FIRST)
    if gap > w.settings[Setting.MANY_YEARS.value]:
        return Outcome.BIRTH__CONFLICT, 0
    if both_have(w.pools, a, b, at.BIRTH_DAY):
        return _birth_days(w, a, b), 0
    is_firm = _is_firm(w, a) and _is_firm(w, b)
    if gap <= w.settings[Setting.SLIP_DAYS.value]:
        if max(_birth_width(w.pools, a), _birth_width(w.pools, b)) <= MONTH:
            return Outcome.BIRTH__SAME_MONTH, 0
        return Outcome.BIRTH__SAME_YEAR, _overlap_rarity(w, a, b, at.BORN_FIRST, YEAR // 2)
    if gap <= YEAR:
        return Outcome.BIRTH__FIRM_YEAR_APART if is_firm else Outcome.BIRTH__YEAR_APART, 0
    if is_firm:
        return Outcome.BIRTH__FIRM_YEARS_APART, 0
    return Outcome.BIRTH__FEW_YEARS_APART if gap <= w.settings[
        Setting.FEW_YEARS.value
    ] else Outcome.BIRTH__YEARS_APART, 0


@inner
def _overlap_rarity(w: World, a: int, b: int, first: int, blur: int) -> int:
    """How much likelier two intervals are to overlap so for one person than for two contemporaries."""
    width_a = cell(w.pools, a, first + 1) - cell(w.pools, a, first) + blur
    width_b = cell(w.pools, b, first + 1) - cell(w.pools, b, first) + blur
    overlap = min(width_a, width_b, blur + max(0, -interval_gap(w.pools, a, b, first)))
    lifetime = w.settings[Setting.CONTEMPORARY_YEARS.value]
    return int(at.BIT * math.log2(overlap * lifetime / (min(width_a, width_b) * min(max(width_a, width_b), lifetime))))


@inner
def birth_records(w: World, a: int, b: int, is_same_name: bool) -> Finding:
    """A person is born once, though a baptism may follow the birth, or be entered twice."""
    if not (has_window(w.pools, a, at.BIRTH_RECORD) and has_window(w.pools, b, at.BIRTH_RECORD)):
        return Outcome.MISSING, 0
    gap = window_gap(w.pools, a, b, at.BIRTH_RECORD)
    if gap > w.settings[Setting.SAME_EVENT_DAYS.value]:
        return Outcome.BIRTH_RECORDS__TWO_BIRTHS, 0
    is_one = is_same_name and gap <= w.settings[Setting.SLIP_DAYS.value]
    return Outcome.BIRTH_RECORDS__ENTERED_TWICE if is_one else Outcome.BIRTH_RECORDS__CLOSE, 0


@inner
def death(w: World, a: int, b: int) -> Finding:
    if not (has_window(w.pools, a, at.STATED_DEATH) and has_window(w.pools, b, at.STATED_DEATH)):
        return Outcome.MISSING, 0
    if window_gap(w.pools, a, b, at.DEATH_RECORD) > w.settings[Setting.SAME_EVENT_DAYS.value]:
        return Outcome.DEATH__TWO_DEATHS, 0
    if not both_have(w.pools, a, b, at.DEATH_DAY):
        return Outcome.DEATH__CONFLICT if window_gap(
            w.pools, a, b, at.STATED_DEATH
        ) > 0 else Outcome.DEATH__SAME_YEAR, 0
    best = Outcome.DEATH__DATE_CONFLICT
    for i in span(w.pools, a, at.DEATH_DAY):
        for j in span(w.pools, b, at.DEATH_DAY):
            one, other = cell(w.facts, i, at.VALUE), cell(w.facts, j, at.VALUE)
            if one == other:
                return Outcome.DEATH__SAME_DAY, 0
            if is_slip(one, other, w.settings[Setting.SLIP_DAYS.value]):
                best = Outcome.DEATH__DAYS_APART
    return best, 0


@inner
def _after_death(w: World, living: int, dead: int) -> Outcome:
    dead_by = -cell(w.pools, dead, at.NEGATED_DEAD_BY)
    if w.pools[living, at.ALIVE_AT] > dead_by + w.settings[Setting.AFTER_DEATH_DAYS.value]:
        return Outcome.LIFESPAN__ACTS_AFTER_DEATH
    error = w.settings[Setting.AGE_ERROR_YEARS.value]
    if has_birth(w.pools, living) and w.pools[living, at.BORN_FIRST] > dead_by + (
        YEAR if _is_firm(w, living) else error
    ):
        return Outcome.LIFESPAN__BORN_AFTER_DEATH
    oldest = dead_by - max(cell(w.pools, dead, at.BORN_FIRST), cell(w.pools, living, at.BORN_FIRST))
    if w.pools[living, at.IS_ADULT] > 0 and oldest < w.settings[Setting.YOUNGEST_PARENT_YEARS.value]:
        return Outcome.LIFESPAN__DIED_A_CHILD
    is_late = w.pools[living, at.LIKELY_ALIVE_AT] > dead_by >= w.pools[dead, at.LIKELY_ALIVE_AT]
    return Outcome.LIFESPAN__PARENT_AFTER_DEATH if is_late else Outcome.MISSING


@inner
def lifespan(w: World, a: int, b: int) -> Finding:
    """Nobody acts after death. Being named as a parent or a former spouse is no act."""
    one, other = _after_death(w, a, b), _after_death(w, b, a)
    return one if other == Outcome.MISSING or Outcome.MISSING.value < one.value < other.value else other, 0


@inner
def _outside_possible(w: World, born: int, other: int) -> int:
    """The days by which one pool's birth estimate misses the births that the other's roles allow."""
    if not has_birth(w.pools, born):
        return 0
    early = cell(w.pools, other, at.POSSIBLE_BIRTH) - cell(w.pools, born, at.BORN_LAST)
    late = cell(w.pools, born, at.BORN_FIRST) + cell(w.pools, other, at.POSSIBLE_BIRTH + 1)
    return max(early, late) - (YEAR if _is_firm(w, born) else w.settings[Setting.AGE_ERROR_YEARS.value])


@inner
def era(w: World, a: int, b: int) -> Finding:
    """Whether the roles of both, and their relatives' ages, fit one birth."""
    if has_birth(w.pools, a) and has_birth(w.pools, b):
        return Outcome.MISSING, 0
    if max(window_gap(w.pools, a, b, at.POSSIBLE_BIRTH), _outside_possible(w, a, b), _outside_possible(w, b, a)) > 0:
        return Outcome.ERA__IMPOSSIBLE, 0
    if w.pools[a, at.ERA_FIRST] == at.UNKNOWN or w.pools[b, at.ERA_FIRST] == at.UNKNOWN:
        return Outcome.MISSING, 0
    gap, unusual = interval_gap(w.pools, a, b, at.ERA_FIRST), w.settings[Setting.UNUSUAL_ERA_YEARS.value]
    if gap <= 0:
        return Outcome.ERA__FITS, _overlap_rarity(w, a, b, at.ERA_FIRST, unusual)
    return Outcome.ERA__UNUSUAL if gap <= unusual else Outcome.ERA__UNLIKELY, 0


@inner
def cannot_be_one(w: World, a: int, b: int) -> bool:
    """Whether time alone shows two namesakes to be two persons."""
    same_event = w.settings[Setting.SAME_EVENT_DAYS.value]
    if max(window_gap(w.pools, a, b, at.BIRTH_RECORD), window_gap(w.pools, a, b, at.DEATH_RECORD)) > same_event:
        return True
    is_dated = w.pools[a, at.ERA_FIRST] > at.UNKNOWN and w.pools[b, at.ERA_FIRST] > at.UNKNOWN
    is_far = is_dated and interval_gap(w.pools, a, b, at.ERA_FIRST) > w.settings[Setting.MANY_YEARS.value]
    return bool(is_far) or lifespan(w, a, b)[0] == Outcome.LIFESPAN__ACTS_AFTER_DEATH
