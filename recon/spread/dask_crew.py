"""The workers of a dask.distributed cluster as a crew. Dask places the tasks, and repeats those of a lost worker."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin
from distributed.client import FutureCancelledError
from distributed.comm.core import CommClosedError

from recon.errors import SettingsError, StoreError
from recon.spread.budget import Plan, plan_for_a_cluster

PATIENCE_SECONDS = 30
_RESUMES = "The last result is as it was, and the same command resumes."


class DaskCrew:
    threads = 1

    def __init__(self, client: Any) -> None:
        self._client = client

    def each[Result](self, task: Callable[[int], Result], count: int) -> list[Result]:
        name = getattr(task, "func", task).__name__.strip("_")
        futures = self._client.map(task, range(count), key=f"{name}-{secrets.token_hex(8)}", pure=False)
        try:
            return list(self._client.gather(futures))
        except KilledWorker as error:
            raise StoreError(
                f"Several workers died on the task {name}, most likely for lack of memory. {_RESUMES}"
            ) from error
        except (FutureCancelledError, CommClosedError) as error:
            raise StoreError(f"The connection to the Dask scheduler was lost. {_RESUMES}") from error

    def plan(self, observations: int) -> Plan:
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        memory = min(((each["memory_limit"] or float("inf")) / each["nthreads"] for each in workers), default=0)
        return plan_for_a_cluster(observations, max(1, sum(each["nthreads"] for each in workers)), memory)


class _NoProfiling(WorkerPlugin):
    """Dask's profiler holds the frames of tasks on a thread of its own, where Oxigraph's answers leak if they end."""

    name, idempotent = "recon-no-profiling", True

    def setup(self, worker: Any) -> None:
        if sampling := worker.periodic_callbacks.pop("profile", None):
            sampling.stop()


@contextmanager
def dask_crew(address: str, shared: Path) -> Iterator[DaskCrew]:
    """`shared` is a folder that the workers must see under the same path."""
    try:
        client: Any = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SettingsError(f"No Dask scheduler answers at {address}: {error}.") from error
    with client:
        try:
            client.wait_for_workers(1, PATIENCE_SECONDS)
        except TimeoutError as error:
            raise SettingsError(f"The scheduler has no workers. Start some with `dask worker {address}`.") from error
        _check_workers(client, shared)
        client.register_plugin(_NoProfiling())
        yield DaskCrew(client)


def _check_workers(client: Any, shared: Path) -> None:
    shared.mkdir(parents=True, exist_ok=True)
    (token := shared / secrets.token_hex(8)).touch()

    # It is sent as code, so that a worker without recon can say so. polars must agree, since tasks meet by its hashes.
    def look() -> tuple[str, bool]:
        return " and ".join(f"{name} {version(name)}" for name in ("pico-recon", "polars")), token.exists()

    for worker, found in client.run(look, on_error="return").items():
        if isinstance(found, BaseException) or found[0] != look()[0]:
            has = "lacks them" if isinstance(found, BaseException) else f"has {found[0]}"
            raise SettingsError(f"Every worker needs {look()[0]}, and {worker} {has}.")
        if not found[1]:
            raise SettingsError(
                f"The worker {worker} does not see {shared.parent}. Keep the store on storage that every worker "
                "has under that path."
            )
