"""One round's merges: best edge first, with both pools scored again before each merge.

Relatives are read as they were when the round began, so each connected group of edges is independent of the others
and any number of threads gives the same result.
"""

from queue import SimpleQueue
from typing import NamedTuple

import numpy as np
import polars as pl

from recon.cluster.components import components, find
from recon.cluster.guards import first_guard
from recon.match import layout as at
from recon.match.candidates import Edges
from recon.match.kernel import in_threads, inner, kernel
from recon.match.layout import Array, World
from recon.match.lookup import cell, widened
from recon.match.outcomes import POOL_FEATURE_COUNT, Outcome, Setting
from recon.match.pools import SPARE_FACTS, SPARE_POOLS, combine
from recon.match.score import THOROUGH, compare
from recon.match.sheet import OUTCOME, POINTS, new_sheet

# What became of an edge. A refusal by a feature is that feature's outcome, a positive number.
UNTRIED, MERGED, RIVALLED, WEAKENED = 0, -1, -2, -3
# Columns of the log, which has a row per edge.
FATE, SCORE, RIVAL, RIVAL_SCORE, ABSORBED, KEPT, ABSORBED_SIZE, KEPT_SIZE = range(8)
_MOST_RIVALS = 8
BONUS = 3


class Board(NamedTuple):
    """The state of a round. `neighbours` has rows of pool and score, best first, from each pool's `first_neighbour`.

    `next_member` links the pools that have merged into rings.
    """

    edges: Array
    groups: Array
    neighbours: Array
    first_neighbour: Array
    parents: Array
    rows: Array
    next_member: Array
    log: Array
    sheets: Array


class Desk(NamedTuple):
    """What one thread scribbles on."""

    sheet: Array
    rival_sheet: Array
    parts: Array
    no_labels: Array
    first_row: int
    first_fact: int


def merge_round(
    world: World, count: int, tried: Edges, known: Edges, threshold: int, threads: int, bonus: Array | None = None
) -> Board:
    """The `known` edges can be rivals, or give cohesion. `bonus` is the part of each tried score that trees gave."""
    groups = components(count, tried.a, tried.b)
    order = _best_first(groups[tried.a], tried.score)
    ends, scores = np.concatenate([known.a, known.b]), np.tile(known.score, 2)
    by_end = _best_first(ends, scores)
    board = Board(
        edges=np.stack([*tried, np.zeros_like(tried.a) if bonus is None else bonus.astype(np.int32)], axis=1)[order],
        groups=groups,
        neighbours=np.stack([np.concatenate([known.b, known.a])[by_end], scores[by_end]], axis=1),
        first_neighbour=np.concatenate([[0], np.cumsum(np.bincount(ends, minlength=count))]),
        parents=np.arange(count, dtype=np.int32),
        rows=np.arange(count, dtype=np.int32),
        next_member=np.arange(count, dtype=np.int32),
        log=np.zeros((len(order), KEPT_SIZE + 1), np.int32),
        sheets=np.empty((count, POOL_FEATURE_COUNT, 2), np.int16),
    )
    bounds = np.append(np.flatnonzero(np.diff(groups[board.edges[:, 0]], prepend=-1)), len(order))
    desks: SimpleQueue[Desk] = SimpleQueue()
    for number in range(1, threads + 1):
        spare = len(world.pools) - number * SPARE_POOLS, len(world.facts) - number * SPARE_FACTS
        desks.put(Desk(new_sheet(), new_sheet(), np.zeros(2, np.int64), np.zeros(0, np.int32), *spare))

    def merge_groups(start: int, stop: int) -> None:
        desk = desks.get()
        _merge_groups(world, board, desk, bounds[start : stop + 1], threshold)
        desks.put(desk)

    in_threads(threads, len(bounds) - 1, merge_groups)
    return board


def weakest_rival(settings: Array, threshold: int) -> int:
    """No known edge below this score bears on a round."""
    return min(0, threshold - int(settings[Setting.RIVAL_REACH_BITS]))


def force_round(world: World, count: int, edges: Edges, threads: int) -> Board:
    """Only a rule that rejects stops these merges."""
    return merge_round(world, count, edges, Edges.none(), at.REJECTED + 1, threads)


def labels_after(board: Board, count: int) -> Array:
    """Per pool, the number of the pool that it has become part of."""
    merged = board.log[board.log[:, FATE] == MERGED]
    return components(count, merged[:, ABSORBED], merged[:, KEPT])


def refused_edges(board: Board) -> pl.DataFrame:
    """Rows of a, b and the outcome that is the `rule` against them."""
    is_refused = board.log[:, FATE] > 0
    edges = board.edges[is_refused]
    return pl.DataFrame({"a": edges[:, 0], "b": edges[:, 1], "rule": board.log[is_refused, FATE]})


def _best_first(groups: Array, scores: Array) -> Array:
    """The order by group, then falling score, then position."""
    keys = groups.astype(np.int64) << 16 | (32767 - scores)
    position_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + position_bits > 64:
        return np.argsort(keys, kind="stable")
    packed = keys.view(np.uint64) << np.uint64(position_bits) | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    return np.asarray(packed.view(np.int64) & ((1 << position_bits) - 1))


@kernel
def _merge_groups(w: World, board: Board, desk: Desk, bounds: Array, threshold: int) -> None:
    for group in range(len(bounds) - 1):
        row, free = desk.first_row, desk.first_fact
        for edge in range(bounds[group], bounds[group + 1]):
            ends = cell(board.edges, edge, 0), cell(board.edges, edge, 1)
            one, other = find(board.parents, ends[0]), find(board.parents, ends[1])
            if one == other:
                continue
            a, b = _row(board, one), _row(board, other)
            needed = _fact_count(w.pools, a) + _fact_count(w.pools, b)
            if row == desk.first_row + SPARE_POOLS or free + needed > desk.first_fact + SPARE_FACTS:
                # The spare room is used up, and the rest of this group waits for the next round.
                break
            log = board.log[edge]
            is_pairwise = w.settings[Setting.SCORES_PAIRS.value]
            if not (
                _passes_guards(w, board, edge, a, b)
                if is_pairwise
                else _is_strong(w, board, desk, edge, a, b, threshold)
            ):
                continue
            desk.parts[0], desk.parts[1] = a, b
            after = combine(w, desk.parts, desk.no_labels, w, row, free)
            if not is_pairwise:
                _find_rival(w, board, desk, edge, ends[0], other, row)
                _find_rival(w, board, desk, edge, ends[1], one, row)
            if log[RIVAL_SCORE] > log[SCORE] - w.settings[Setting.RIVAL_MARGIN_BITS.value]:
                log[FATE] = RIVALLED
                continue
            is_first_kept = (w.pools[a, at.SIZE], other) > (w.pools[b, at.SIZE], one)
            kept, absorbed = (one, other) if is_first_kept else (other, one)
            _record(w, board, desk, edge, kept, absorbed)
            board.parents[absorbed], board.rows[kept] = kept, row
            board.next_member[one], board.next_member[other] = board.next_member[other], board.next_member[one]
            row, free = row + 1, after


@inner
def _row(board: Board, root: int) -> int:
    """Where a pool stands now: among the spare rows, once it has merged."""
    return widened(board.rows[root])


@inner
def _fact_count(pools: Array, pool: int) -> int:
    return cell(pools, pool, at.END_OF_KINDS) - cell(pools, pool, at.FIRST_KIND)


@inner
def _record(w: World, board: Board, desk: Desk, edge: int, kept: int, absorbed: int) -> None:
    log = board.log[edge]
    log[FATE], log[KEPT], log[ABSORBED] = MERGED, kept, absorbed
    log[KEPT_SIZE], log[ABSORBED_SIZE] = w.pools[board.rows[kept], at.SIZE], w.pools[board.rows[absorbed], at.SIZE]
    for feature in range(POOL_FEATURE_COUNT):
        for column in range(2):
            board.sheets[absorbed, feature, column] = desk.sheet[feature, column]


@inner
def _is_strong(w: World, board: Board, desk: Desk, edge: int, a: int, b: int, threshold: int) -> bool:
    log, score = board.log[edge], compare(w, a, b, desk.sheet, THOROUGH) + cell(board.edges, edge, BONUS)
    log[SCORE], log[RIVAL], log[RIVAL_SCORE] = score, -1, at.REJECTED
    if score < threshold:
        log[FATE] = WEAKENED
        for feature in range(POOL_FEATURE_COUNT):
            if desk.sheet[feature, POINTS] == at.REJECTED:
                log[FATE] = desk.sheet[feature, OUTCOME]
    return score >= threshold


@inner
def _passes_guards(w: World, board: Board, edge: int, a: int, b: int) -> bool:
    """For the method of pairs, in which an edge keeps its score. One above the highest score is a verdict's."""
    log, score = board.log[edge], board.edges[edge, 2]
    is_forced = score > w.settings[Setting.HIGHEST_POINTS.value]
    guard = first_guard(w, a, b, is_forced)
    are_large = min(w.pools[a, at.SIZE], w.pools[b, at.SIZE]) > w.settings[Setting.COHESION_SIZE.value]
    needs_more = (
        are_large
        and score - board.edges[edge, BONUS] < w.settings[Setting.COHESION_POINTS.value]
        and w.points[Outcome.GUARD__COHESION.value, at.REJECTS]
    )
    if guard == Outcome.MISSING and needs_more and not is_forced and not _has_second_edge(board, edge):
        guard = Outcome.GUARD__COHESION
    log[FATE], log[SCORE], log[RIVAL], log[RIVAL_SCORE] = guard.value, score, -1, at.REJECTED
    return guard == Outcome.MISSING


@inner
def _has_second_edge(board: Board, edge: int) -> bool:
    """Whether the two clusters are also joined by an edge that shares no end with this one."""
    start, end = cell(board.edges, edge, 0), cell(board.edges, edge, 1)
    member = widened(board.next_member[start])
    while member != start:
        for place in range(board.first_neighbour[member], board.first_neighbour[member + 1]):
            neighbour = cell(board.neighbours, place, 0)
            if neighbour != end and find(board.parents, neighbour) == find(board.parents, end):
                return True
        member = widened(board.next_member[member])
    return False


@inner
def _find_rival(w: World, board: Board, desk: Desk, edge: int, end: int, partner: int, merged: int) -> None:
    """Logs the best other candidate of one end that this merge would rule out."""
    log, own, tried, last = board.log[edge], find(board.parents, end), 0, -1
    for place in range(board.first_neighbour[end], board.first_neighbour[end + 1]):
        neighbour, score = cell(board.neighbours, place, 0), cell(board.neighbours, place, 1)
        if score < board.edges[edge, 2] - w.settings[Setting.RIVAL_REACH_BITS.value] or tried == _MOST_RIVALS:
            break
        is_near = board.groups[neighbour] == board.groups[end]
        rival = find(board.parents, neighbour) if is_near else neighbour
        if rival in (own, partner, last) or _attracts(board, edge, end, neighbour, score):
            continue
        row = _row(board, rival) if is_near else rival
        last = rival
        tried += 1
        after = compare(w, merged, row, desk.rival_sheet, THOROUGH)
        if after < 0:
            before = compare(w, _row(board, own), row, desk.rival_sheet, THOROUGH)
            if after - before <= w.settings[Setting.INCOMPATIBLE_BITS.value] and before > log[RIVAL_SCORE]:
                log[RIVAL], log[RIVAL_SCORE] = neighbour, before


@inner
def _attracts(board: Board, edge: int, end: int, neighbour: int, score: int) -> bool:
    """Whether the edge's other end likes this neighbour as well. Most do, and then no comparison is needed."""
    other_end = board.edges[edge, 0] + board.edges[edge, 1] - end
    for place in range(board.first_neighbour[other_end], board.first_neighbour[other_end + 1]):
        if board.neighbours[place, 1] < max(0, min(score, board.edges[edge, 2]) // 2):
            break
        if board.neighbours[place, 0] == neighbour:
            return True
    return False
