"""How to divide a run so that it stays within its memory. benchmarks/scale.py measures the sizes that are used here."""

import math
from dataclasses import dataclass
from pathlib import Path

lazy import psutil

from recon.errors import SettingsError

_LIBRARIES = 500e6
# Oxigraph's bulk loader fills batches of a fixed size.
_MOST_FOR_STORING = 2e9
# Bytes per observation: of a run in one piece, of the coordinator, of all pools and edges, and of a task's partition.
_WHOLE, _COORDINATOR, _POOLS, _TASK = 3000, 500, 1500, 3000
# Larger partitions gain no speed.
_LARGEST_PART, _SMALLEST_PART = 500_000, 50_000
_SHARE_OF_THE_MACHINE = 0.75
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


@dataclass(frozen=True)
class Plan:
    parts: int
    holds_pools: bool

    @property
    def is_whole(self) -> bool:
        return self.parts == 1


WHOLE = Plan(1, True)


def plan_for_one_machine(observations: int, memory: int | None) -> Plan:
    """A budget that the user set is a promise, so one that cannot be kept is refused."""
    if memory is not None and memory < (least := least_memory(observations)):
        raise SettingsError(
            f"{observations:,} observations need at least {shown(least)} of memory, and the budget "
            f"is {memory / 1e9:.3g}GB. Raise --memory."
        )
    budget = memory or _SHARE_OF_THE_MACHINE * _machine_memory()
    if budget >= memory_for_one_piece(observations):
        return WHOLE
    size = (budget - _LIBRARIES - _COORDINATOR * observations) / _TASK
    parts = max(2, math.ceil(observations / min(max(size, _SMALLEST_PART), _LARGEST_PART)))
    return Plan(parts, budget >= memory_for_the_pools(observations))


def plan_for_a_cluster(observations: int, slots: int, task_memory: float) -> Plan:
    """Two tasks per slot even out their lengths."""
    size = min(max((task_memory - _LIBRARIES) / _TASK, _SMALLEST_PART), _LARGEST_PART)
    return Plan(max(math.ceil(observations / size), 2 * slots), False)


def memory_for_one_piece(observations: int) -> float:
    return _LIBRARIES + _WHOLE * observations


def memory_for_the_pools(observations: int) -> float:
    return max(least_memory(observations), _LIBRARIES + (_COORDINATOR + _POOLS) * observations)


def shown(memory: float) -> str:
    """Rounded up, and as --memory takes it."""
    return f"{math.ceil(memory / 1e8) / 10:g}GB"


def least_memory(observations: int) -> float:
    return min(memory_for_one_piece(observations), _LIBRARIES + _MOST_FOR_STORING + _COORDINATOR * observations)


def _machine_memory() -> int:
    limit = _CONTAINER_LIMIT.read_text("ascii").strip() if _CONTAINER_LIMIT.exists() else ""
    return min(psutil.virtual_memory().total, int(limit) if limit.isdecimal() else 1 << 62)
