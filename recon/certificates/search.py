"""The exact search for entries whose two persons both have matching names."""

from typing import NamedTuple

import numpy as np

from recon.certificates.names import MOST_GIVEN_NAMES, Names, Near
from recon.errors import InputError
from recon.match.kernel import in_threads, inner, kernel
from recon.match.layout import Array
from recon.normalise.dates import YEAR

MOST_LINKS = 50_000_000
# The columns of an entry: two observations and a day. And those of a comparison of two persons.
FIRST, SECOND, DAY = range(3)
MATCHED, TOTAL, GREATEST = range(3)
_BATCH, _FAR = 1 << 16, 1 << 20


class Index(NamedTuple):
    """Entries in groups of one pair of surnames. The groups of a first surname begin at its `first_group`."""

    entries: Array
    first_group: Array
    group_start: Array
    second_surname: Array


class Desk(NamedTuple):
    marks: Array
    groups: Array
    costs: Array
    found: Array


def _index(names: Names, entries: Array) -> tuple[Index, Array]:
    keys = names.surname[entries[:, FIRST]].astype(np.int64) << 32 | names.surname[entries[:, SECOND]]
    order = np.argsort(keys)
    distinct, starts = np.unique(keys[order], return_index=True)
    first_group = np.searchsorted(distinct >> 32, np.arange(len(names.near_surnames.first)))
    return Index(entries[order], first_group, np.append(starts, len(order)), distinct & 0xFFFFFFFF), order


def search(names: Names, asked: Array, others: Array, years: tuple[int, int], threads: int) -> Array:
    """Rows of a row in `asked` and a row in `others`, whose day is within so many whole `years` after it."""
    index, place = _index(names, others)
    order = np.lexsort([names.surname[asked[:, column]] for column in (FIRST, SECOND)])
    asked, counts = asked[order], [0]

    def search_range(start: int, stop: int) -> list[Array]:
        scratch = (np.full(len(index.first_group), -1), np.empty(len(index.group_start), int), new_costs())
        desk, batches = Desk(*scratch, np.empty((_BATCH + len(others), 2), int)), []
        while start < stop:
            start, kept = _search(names, index, desk, asked, start, stop, *years)
            batches.append(desk.found[:kept].copy())
            counts.append(kept)
            if sum(counts) > MOST_LINKS:
                raise InputError("This gives over 50 million links. Lower --max-lev, or ignore less.")
        return batches

    found = np.concatenate(
        [
            np.zeros((0, 2), int),
            *(each for batches in in_threads(threads, len(asked), search_range) for each in batches),
        ]
    )
    return np.stack([order[found[:, 0]], place[found[:, 1]]], axis=1)


def new_costs() -> Array:
    return np.empty(1 << MOST_GIVEN_NAMES, int)


def compare(names: Names, a: Array, b: Array, threads: int) -> Array:
    """Per pair the given names MATCHED (0 for no match), the TOTAL distance, and the GREATEST in a given name."""
    found, a, b = np.zeros((len(a), 3), np.int32), np.array(a, np.int32), np.array(b, np.int32)
    in_threads(
        threads,
        len(a),
        lambda start, stop: _compare(names, a[start:stop], b[start:stop], new_costs(), found[start:stop]),
    )
    return found


@kernel
def _search(
    names: Names, index: Index, desk: Desk, asked: Array, start: int, stop: int, least: int, most: int
) -> tuple[int, int]:
    near, kept, groups, last_first, last_second = names.near_surnames, 0, 0, -1, -1
    while start < stop and kept < _BATCH:
        first, second = names.surname[asked[start, FIRST]], names.surname[asked[start, SECOND]]
        if second != last_second:
            for place in range(near.first[second], near.first[second + 1]):
                desk.marks[near.other[place]] = second
        if first != last_first or second != last_second:
            groups, last_first, last_second = 0, first, second
            for place in range(near.first[first], near.first[first + 1]):
                for group in range(index.first_group[near.other[place]], index.first_group[near.other[place] + 1]):
                    desk.groups[groups] = group
                    groups += desk.marks[index.second_surname[group]] == second
        for group in desk.groups[:groups]:
            for row in range(index.group_start[group], index.group_start[group + 1]):
                days = index.entries[row, DAY] - asked[start, DAY]
                if (
                    least <= np.sign(days) * (abs(days) // YEAR) <= most
                    and _given(names, asked[start, FIRST], index.entries[row, FIRST], desk.costs)[0]
                    and _given(names, asked[start, SECOND], index.entries[row, SECOND], desk.costs)[0]
                ):
                    desk.found[kept, 0], desk.found[kept, 1] = start, row
                    kept += 1
        start += 1
    return start, kept


@kernel
def _compare(names: Names, a: Array, b: Array, costs: Array, found: Array) -> None:
    for pair in range(len(a)):
        surname = _distance(names.near_surnames, names.surname[a[pair]], names.surname[b[pair]])
        if surname >= 0:
            matched, cost = _given(names, a[pair], b[pair], costs)
            found[pair, MATCHED], found[pair, TOTAL], found[pair, GREATEST] = matched, surname + cost // 8, cost % 8


@inner
def _distance(near: Near, word: int, other: int) -> int:
    """Or -1 if it is too large."""
    low, high = near.first[word], near.first[word + 1]
    while low < high:
        middle = (low + high) // 2
        if near.other[middle] == other:
            return int(near.distance[middle])
        low, high = (middle + 1, high) if near.other[middle] < other else (low, middle)
    return -1


@inner
def _given(names: Names, a: int, b: int, costs: Array) -> tuple[int, int]:
    """The most given names that can be paired off, or 0 if that is too few; and the cost of the nearest such pairing.

    A cost is eight times the summed distance, plus the greatest. `costs` has the least for each set of b's names.
    """
    one, other = names.forms[names.given[a]], names.forms[names.given[b]]
    sets, most, least = 1 << other[0], 0, 0
    for used in range(sets):
        costs[used] = _FAR if used else 0
    for i in range(one[0]):
        distances = 0
        for j in range(other[0]):
            distances |= (_distance(names.near_words, one[i + 1], other[j + 1]) + 1) << 3 * j
        for used in range(sets - 1 if distances else -1, -1, -1):
            for j in range(other[0] if costs[used] < _FAR else 0):
                distance = (distances >> 3 * j & 7) - 1
                if distance >= 0 and not used >> j & 1:
                    cost = (costs[used] // 8 + distance) * 8 + max(costs[used] % 8, distance)
                    costs[used | 1 << j] = min(costs[used | 1 << j], cost)
    for used in range(1, sets):
        size = 0
        for j in range(other[0]):
            size += used >> j & 1
        if costs[used] < _FAR and (size > most or (size == most and costs[used] < least)):
            most, least = size, costs[used]
    return (most if most >= min(2, one[0], other[0]) else 0), least
