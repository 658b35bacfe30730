"""Union-find over arrays."""

from collections.abc import Iterable

import numpy as np

from recon.match.kernel import inner, kernel
from recon.match.layout import Array
from recon.match.lookup import widened


@inner
def find(parents: Array, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = widened(parents[item])
    return item


@kernel
def _join(parents: Array, a: Array, b: Array) -> None:
    for edge in range(len(a)):
        one, other = find(parents, widened(a[edge])), find(parents, widened(b[edge]))
        parents[max(one, other)] = min(one, other)


@kernel
def _flatten(parents: Array) -> None:
    for item in range(len(parents)):
        parents[item] = parents[parents[item]]


def components(count: int, a: Array, b: Array) -> Array:
    """Per item the number of its connected group. Groups are numbered in the order of their first items."""
    return components_of(count, [(a, b)])


def components_of(count: int, batches: Iterable[tuple[Array, Array]]) -> Array:
    """As `components`, of edges that come a batch at a time."""
    parents = np.arange(count, dtype=np.int32)
    for a, b in batches:
        _join(parents, np.array(a, np.int32), np.array(b, np.int32))
    _flatten(parents)
    return np.asarray((np.cumsum(parents == np.arange(count), dtype=np.int32) - 1)[parents])
