"""Who does the tasks of a step. A task reads and writes files, so that running it twice does no harm."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from recon.match.layout import Array
from recon.spread.budget import Plan, plan_for_one_machine


class Crew(Protocol):
    @property
    def threads(self) -> int:
        """How many one task may use."""

    def each[Result](self, task: Callable[[int], Result], count: int) -> list[Result]:
        """`task` of every number below `count`."""

    def plan(self, observations: int) -> Plan: ...


@dataclass(frozen=True)
class OneByOne:
    threads: int
    memory: int | None

    def each[Result](self, task: Callable[[int], Result], count: int) -> list[Result]:
        return [task(number) for number in range(count)]

    def plan(self, observations: int) -> Plan:
        return plan_for_one_machine(observations, self.memory)


def equal_shares(sizes: Array, most_tasks: int) -> Array:
    """Per item its task, such that tasks get runs of about the same total size. Their numbers have no gaps."""
    wished = (np.cumsum(sizes, dtype=np.int64) - sizes) * most_tasks // max(int(sizes.sum()), 1)
    return np.searchsorted(np.unique(wished[sizes > 0]), wished).astype(np.int32)
