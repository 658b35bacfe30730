"""How to divide a run so that it stays within its memory. The sizes are above the peaks in docs/scale.md."""

import math
import os
from dataclasses import dataclass
from pathlib import Path

lazy import psutil

from recon.errors import InputError, SettingsError

_LIBRARIES = 500e6
# Oxigraph's bulk loader has a batch of a million triples per core, and is slow with fewer than two.
_BATCH_TRIPLES, _BATCH, _FEWEST_BATCHES = 1_000_000, 1e9, 2
# Per observation, in a source or in the result.
_TRIPLES = 15
# Bytes per observation: of a run in one piece, of the coordinator, of all pools and edges, and of a task's partition.
_WHOLE, _COORDINATOR, _POOLS, _TASK = 2000, 750, 1500, 3000
# Larger partitions gain no speed.
_LARGEST_PART, _SMALLEST_PART = 500_000, 50_000
_SHARE_OF_THE_MACHINE = 0.75
# Dask pauses a worker at 80% of its limit.
_SHARE_OF_A_WORKER = 0.7
# Facts are numbered in 32 bits. An observation starts with about twenty, and ends with under ten.
MOST_OBSERVATIONS, _MOST_IN_MEMORY = 200_000_000, 50_000_000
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
    _check_size(observations)
    if memory is not None and memory < (least := least_memory(observations)):
        raise SettingsError(
            f"{observations:,} observations need at least {shown(least)} of memory, and the budget "
            f"is {memory / 1e9:.3g}GB. Raise --memory."
        )
    budget = _budget(memory)
    could_hold = observations <= _MOST_IN_MEMORY
    if could_hold and budget >= memory_for_one_piece(observations):
        return WHOLE
    parts = max(2, _parts(observations, budget - _COORDINATOR * observations))
    return Plan(parts, could_hold and budget >= memory_for_the_pools(observations))


def plan_for_a_cluster(observations: int, slots: int, task_memory: float) -> Plan:
    """Two tasks per slot even out their lengths."""
    _check_size(observations)
    return Plan(max(_parts(observations, _SHARE_OF_A_WORKER * task_memory), 2 * slots), False)


def _parts(observations: int, task_memory: float) -> int:
    return math.ceil(observations / min(max((task_memory - _LIBRARIES) / _TASK, _SMALLEST_PART), _LARGEST_PART))


def memory_for_one_piece(observations: int) -> float:
    return _LIBRARIES + _for_storing(observations) + _WHOLE * observations


def memory_for_the_pools(observations: int) -> float:
    return max(least_memory(observations), _LIBRARIES + _POOLS * observations)


def shown(memory: float) -> str:
    """Rounded up, and as --memory takes it."""
    return f"{math.ceil(memory / 1e8) / 10:g}GB"


def least_memory(observations: int) -> float:
    return _LIBRARIES + _for_storing(observations) + _COORDINATOR * observations


def _for_storing(observations: int) -> float:
    return _BATCH * min(_FEWEST_BATCHES, _TRIPLES * observations / _BATCH_TRIPLES)


def triples_at_once(observations: int, memory: int | None) -> int | None:
    """How many the bulk loader may be given in one go, or None if there is room for all its batches."""
    batches = max(_FEWEST_BATCHES, int((_budget(memory) - _LIBRARIES - _COORDINATOR * observations) / _BATCH))
    return batches * _BATCH_TRIPLES if batches < (os.process_cpu_count() or 1) else None


def _check_size(observations: int) -> None:
    if observations > MOST_OBSERVATIONS:
        raise InputError(f"A store holds up to {MOST_OBSERVATIONS:,} observations, and these are {observations:,}.")


def _budget(memory: int | None) -> float:
    limit = _CONTAINER_LIMIT.read_text("ascii").strip() if _CONTAINER_LIMIT.exists() else ""
    return memory or _SHARE_OF_THE_MACHINE * min(
        psutil.virtual_memory().total, int(limit) if limit.isdecimal() else math.inf
    )
