"""Who does the tasks of a step. A task reads and writes files, so that running it twice does no harm."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol


class Crew(Protocol):
    @property
    def threads(self) -> int:
        """How many one task may use."""

    def each[Result](self, task: Callable[[int], Result], count: int) -> list[Result]:
        """`task` of every number below `count`."""


@dataclass(frozen=True)
class OneByOne:
    threads: int

    def each[Result](self, task: Callable[[int], Result], count: int) -> list[Result]:
        return [task(number) for number in range(count)]
