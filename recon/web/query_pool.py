"""Runs queries in processes of their own, because Oxigraph cannot be told to stop."""

import json
import select
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import psutil

_POLL_SECONDS, _STARTING_SECONDS = 0.02, 60


class QueryFailed(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class QueryPool:
    def __init__(self, graphs: Path, seconds: float, megabytes: int) -> None:
        self._graphs, self._seconds, self._bytes = graphs, seconds, megabytes * 1_000_000
        self._idle: list[subprocess.Popen[bytes]] = []
        self._all: set[subprocess.Popen[bytes]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        for worker in list(self._all):
            self._end(worker)

    def run(self, job: dict[str, Any]) -> tuple[str, IO[bytes]]:
        """The answer's extension and its file. It is whole before it is sent, so that a failure can set the status."""
        worker = self._take()
        with tempfile.NamedTemporaryFile(prefix="recon-answer-") as answer:
            try:
                assert worker.stdin
                worker.stdin.write(json.dumps(job | {"output": answer.name}).encode() + b"\n")
                worker.stdin.flush()
                reply = self._reply(worker, self._seconds)
            except BaseException:
                self._end(worker)
                raise
            if _memory(worker) < self._bytes / 2:
                self._idle.append(worker)
            else:
                self._end(worker)
            if "error" in reply:
                raise QueryFailed(reply["status"], reply["error"])
            return reply["extension"], Path(answer.name).open("rb")

    def _take(self) -> subprocess.Popen[bytes]:
        with suppress(IndexError):
            while (worker := self._idle.pop()).poll() is not None:
                self._end(worker)
            return worker
        command = [
            sys.executable,
            "-P",
            "-m",
            "recon.web.query_worker",
            str(self._graphs),
            str(self._seconds),
            str(self._bytes),
        ]
        worker = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        )
        self._all.add(worker)
        try:
            self._reply(worker, _STARTING_SECONDS)
        except BaseException:
            self._end(worker)
            raise
        return worker

    def _reply(self, worker: subprocess.Popen[bytes], seconds: float) -> dict[str, Any]:
        assert worker.stdout
        deadline = time.monotonic() + seconds
        while not select.select([worker.stdout], [], [], _POLL_SECONDS)[0]:
            if time.monotonic() > deadline:
                raise QueryFailed(504, f"The query was stopped at its time limit of {seconds:g} seconds.")
            if _memory(worker) > self._bytes:
                raise QueryFailed(507, f"The query was stopped at its memory limit of {self._bytes // 1_000_000:,} MB.")
        if not (line := worker.stdout.readline()):
            raise QueryFailed(500, "The query crashed its process. It may be nested too deeply.")
        return dict(json.loads(line))

    def _end(self, worker: subprocess.Popen[bytes]) -> None:
        self._all.discard(worker)
        with suppress(OSError), worker:
            worker.kill()


def _memory(worker: subprocess.Popen[bytes]) -> int:
    try:
        return int(psutil.Process(worker.pid).memory_info().rss)
    except psutil.Error:
        return 0
