"""Times the stages of an operation, and tells whoever watches."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

# Called with what is going on, and the share of the operation that is done.
Progress = Callable[[str, float], None]
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


def now() -> str:
    return datetime.now(UTC).strftime(TIME_FORMAT)


class Stages:
    def __init__(self, progress: Progress | None) -> None:
        self.tell: Progress = progress or (lambda message, share: None)
        self.timings: dict[str, float] = {}

    def tell_at(self, share: float, message: str) -> None:
        self.tell(message, share)

    @contextmanager
    def timed(self, name: str, message: str, share: float) -> Iterator[None]:
        self.tell(message, share)
        started = time.perf_counter()
        yield
        self.timings[name] = round(self.timings.get(name, 0) + time.perf_counter() - started, 3)
