"""Pools put together: two in a merge, or all that a round joined."""

import math

import numpy as np

from recon.match import layout as at
from recon.match.compare_life import has_birth
from recon.match.compare_names import is_initials
from recon.match.kernel import in_threads, inner, kernel
from recon.match.layout import Array, World
from recon.match.lookup import cell, fetch_facts, fetch_pool, span, widened
from recon.match.outcomes import Setting
from recon.normalise.dates import YEAR

# Each thread merges in spare rows behind the others. Memory that is never touched costs nothing.
SPARE_POOLS, SPARE_FACTS = 1 << 18, 1 << 23
_AHEAD = 4


def allocate(pools: int, facts: int, threads: int) -> tuple[Array, Array]:
    return (
        np.empty((pools + threads * SPARE_POOLS, at.POOL_COLUMNS), np.int32),
        np.empty((facts + threads * SPARE_FACTS, 4), np.int32),
    )


def regroup(world: World, labels: Array, threads: int) -> World:
    """The world in which each pool has become part of the pool that its label numbers."""
    new = joined(world, labels, labels, threads)
    date_by_kin(new, range(int(labels.max()) + 1), threads)
    return new


def joined(world: World, groups: Array, labels: Array, threads: int) -> World:
    """A pool per group, not yet dated by its kin. `labels` has the new numbers of the relatives."""
    count = int(groups.max()) + 1
    parts = np.argsort(groups, kind="stable")
    bounds = np.concatenate([[0], np.cumsum(np.bincount(groups))])
    sizes = world.pools[: len(groups), at.END_OF_KINDS] - world.pools[: len(groups), at.FIRST_KIND]
    room = np.concatenate([[0], np.cumsum(sizes[parts])])[bounds]
    pools, facts = allocate(count, int(room[-1]), threads)
    new = world._replace(pools=pools, facts=facts)
    in_threads(
        threads, count, lambda start, stop: _regroup(world, new, labels, parts, bounds, start, stop, room[start])
    )
    return new


def date_by_kin(world: World, pools: range, threads: int) -> None:
    in_threads(threads, len(pools), lambda start, stop: _date_by_kin(world, pools.start + start, pools.start + stop))


@kernel
def _regroup(
    old: World, new: World, labels: Array, parts: Array, bounds: Array, start: int, stop: int, free: int
) -> None:
    for pool in range(start, stop):
        for ahead in range(bounds[pool] + _AHEAD, min(bounds[pool + 1] + _AHEAD, len(parts) - _AHEAD)):
            fetch_pool(old.pools, widened(parts[ahead + _AHEAD]))
            fetch_facts(old.pools, old.facts, widened(parts[ahead]))
        free = combine(old, parts[bounds[pool] : bounds[pool + 1]], labels, new, pool, free)


@kernel
def combine(old: World, parts: Array, labels: Array, new: World, pool: int, free: int) -> int:
    """Writes the union of `parts` as `pool`, with its facts from row `free` on. Returns the next free row."""
    for column in range(at.FIRST_LIMIT, at.FIRST_KIND):
        value = old.pools[parts[0], column]
        for part in parts[1:]:
            other = old.pools[part, column]
            value = max(value, other) if column < at.FIRST_TOTAL else value + other
        new.pools[pool, column] = value
    for kind in range(at.FIRST_KIND, at.END_OF_KINDS):
        new.pools[pool, kind] = start = free
        is_relabelled = len(labels) > 0 and at.FATHER <= kind <= at.CIRCLE
        for part in parts:
            for fact in span(old.pools, part, kind):
                for column in range(4):
                    new.facts[free, column] = old.facts[fact, column]
                if is_relabelled:
                    new.facts[free, at.VALUE] = labels[old.facts[fact, at.VALUE]]
                free += 1
        if free - start > 1 and (is_relabelled or len(parts) > 1):
            free = _sort_and_fold(new.facts, start, free)
    new.pools[pool, at.END_OF_KINDS] = free
    _summarise(new, pool)
    return free


@inner
def _sort_and_fold(facts: Array, start: int, stop: int) -> int:
    """Shell sort, because numba's own sort allocates. Then equal values become one fact."""
    gap = stop - start
    while gap > 1:
        gap = gap // 3 + 1 if gap > 12 else 1
        for row in range(start + gap, stop):
            while row - gap >= start and facts[row - gap, at.VALUE] > facts[row, at.VALUE]:
                for column in range(4):
                    facts[row, column], facts[row - gap, column] = facts[row - gap, column], facts[row, column]
                row -= gap
    last = start
    for row in range(start + 1, stop):
        if facts[row, at.VALUE] == facts[last, at.VALUE]:
            facts[last, at.COUNT] += facts[row, at.COUNT]
            facts[last, at.LOW] = min(facts[last, at.LOW], facts[row, at.LOW])
            facts[last, at.HIGH] = max(facts[last, at.HIGH], facts[row, at.HIGH])
        else:
            last += 1
            for column in range(4):
                facts[last, column] = facts[row, column]
    return last + 1


@inner
def _summarise(w: World, pool: int) -> None:
    row = w.pools[pool]
    row[at.SEX] = np.sign(row[at.MALE_VOTES] - row[at.FEMALE_VOTES])
    row[at.TOP_GIVEN] = _rank_forms(w, pool, at.GIVEN)
    row[at.TOP_SURNAME] = _rank_forms(w, pool, at.SURNAME)
    first, last, support = _estimate_birth(w.pools, w.facts, pool)
    row[at.BORN_FIRST], row[at.BORN_LAST], row[at.BORN_SUPPORT] = first, last, support
    if not support and row[at.USUAL_BIRTH] > at.UNKNOWN:
        # Roles far apart in time leave no usual window, and then the truth lies between them.
        one, other = cell(w.pools, pool, at.USUAL_BIRTH), -cell(w.pools, pool, at.USUAL_BIRTH + 1)
        first, last = min(one, other), max(one, other)
    row[at.ERA_FIRST], row[at.ERA_LAST] = first, last


@inner
def _rank_forms(w: World, pool: int, kind: int) -> int:
    """The fact of the usual form. The others lose by how much rarer they are, and initials give way to a name."""
    top, most = -1, 0
    for fact in span(w.pools, pool, kind):
        length = w.forms[w.facts[fact, at.VALUE], at.LENGTH]
        weight = w.facts[fact, at.COUNT] * 4 + length + (0 if is_initials(w, fact) else 1 << 28)
        if weight > most:
            top, most = fact, weight
    for fact in span(w.pools, pool, kind):
        loss = (
            math.log2(w.facts[top, at.COUNT] / w.facts[fact, at.COUNT]) * w.settings[Setting.UNUSUAL_FORM_PERCENT.value]
        )
        w.facts[fact, at.HIGH] = -at.REJECTED if is_initials(w, fact) != is_initials(w, top) else int(loss)
    return top


@inner
def _estimate_birth(pools: Array, facts: Array, pool: int) -> tuple[int, int, int]:
    """The narrowest estimate that agrees with the median one, and the trust of all that do."""
    total = 0
    for fact in span(pools, pool, at.BORN):
        total += facts[fact, at.COUNT]
    if not total:
        return at.UNKNOWN, at.UNKNOWN, 0
    median, below = cell(pools, pool, at.BORN), 0
    while 2 * (below + facts[median, at.COUNT]) < total:
        below += facts[median, at.COUNT]
        median += 1
    best, support = median, 0
    for fact in span(pools, pool, at.BORN):
        if facts[fact, at.LOW] <= facts[median, at.HIGH] and facts[median, at.LOW] <= facts[fact, at.HIGH]:
            support += facts[fact, at.COUNT]
            narrower = facts[best, at.HIGH] - facts[best, at.LOW] - facts[fact, at.HIGH] + facts[fact, at.LOW]
            if narrower > 0 or (narrower == 0 and facts[fact, at.COUNT] > facts[best, at.COUNT]):
                best = fact
    return cell(facts, best, at.LOW), cell(facts, best, at.HIGH), support


@inner
def _narrow(pools: Array, pool: int, window: int, first: int, last: int) -> None:
    pools[pool, window] = max(pools[pool, window], first)
    pools[pool, window + 1] = max(pools[pool, window + 1], -last)


@kernel
def _date_by_kin(w: World, start: int, stop: int) -> None:
    """Narrows each pool's windows of birth by its relatives' eras, which this pass does not change."""
    limit, pools = w.settings, w.pools
    for pool in range(start, stop):
        for kind in range(at.FATHER, at.CHILD + 1):
            is_mother = kind == at.MOTHER or (kind == at.CHILD and pools[pool, at.SEX] < 0)
            least, usual_least = (
                limit[Setting.YOUNGEST_PARENT_YEARS.value],
                limit[Setting.USUAL_YOUNGEST_PARENT_YEARS.value],
            )
            most = limit[(Setting.OLDEST_MOTHER_YEARS if is_mother else Setting.OLDEST_FATHER_YEARS).value]
            usual_most = limit[
                (Setting.USUAL_OLDEST_MOTHER_YEARS if is_mother else Setting.USUAL_OLDEST_FATHER_YEARS).value
            ]
            if kind == at.CHILD:
                least, most, usual_least, usual_most = -most, -least, -usual_most, -usual_least
            elif kind == at.SPOUSE:
                usual_least, usual_most = (
                    -limit[Setting.USUAL_SPOUSE_GAP_YEARS.value],
                    limit[Setting.USUAL_SPOUSE_GAP_YEARS.value],
                )
            for fact in span(pools, pool, kind):
                relative = cell(w.facts, fact, at.VALUE)
                first, last = cell(pools, relative, at.ERA_FIRST), cell(pools, relative, at.ERA_LAST)
                if first > at.UNKNOWN:
                    _narrow(pools, pool, at.USUAL_BIRTH, first + usual_least, last + usual_most)
                if kind != at.SPOUSE and has_birth(pools, relative):
                    is_firm = pools[relative, at.BORN_SUPPORT] >= limit[Setting.FIRM_BIRTH_TRUST.value]
                    error = YEAR if is_firm else limit[Setting.AGE_ERROR_YEARS.value]
                    _narrow(pools, pool, at.POSSIBLE_BIRTH, first + least - error, last + most + error)
                    if kind == at.CHILD:
                        pools[pool, at.LIKELY_ALIVE_AT] = max(pools[pool, at.LIKELY_ALIVE_AT], first - error - YEAR)


def taken(pools: Array, facts: Array, rows: Array, is_slim: Array, threads: int) -> tuple[Array, Array]:
    """Copies of these rows, with room to merge in. A slim one has only what is read of a relative: names and time."""
    stops = np.where(is_slim, pools[rows, at.SURNAME + 1], pools[rows, at.END_OF_KINDS])
    new = allocate(len(rows), int((stops - pools[rows, at.FIRST_KIND]).sum()), threads)
    _copy(pools, facts, np.array(rows, np.int32), stops, *new)
    return new


@kernel
def _copy(pools: Array, facts: Array, rows: Array, stops: Array, new_pools: Array, new_facts: Array) -> None:
    free = 0
    for pool in range(len(rows)):
        row, stop = widened(rows[pool]), widened(stops[pool])
        shift = free - cell(pools, row, at.FIRST_KIND)
        for column in range(at.POOL_COLUMNS):
            value = cell(pools, row, column)
            is_a_fact = column >= at.FIRST_KIND or (at.TOP_GIVEN <= column <= at.TOP_SURNAME and value >= 0)
            new_pools[pool, column] = min(value, stop) + shift if is_a_fact else value
        for fact in range(cell(pools, row, at.FIRST_KIND), stop):
            for column in range(4):
                new_facts[free, column] = facts[fact, column]
            free += 1
