"""Kernels: plain Python that is compiled on first use, and spread over threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import update_wrapper
from itertools import pairwise
from threading import Lock
from typing import Any, cast

import numpy as np

lazy from recon.match import compiler

_CHUNKS_PER_THREAD = 8
_unregistered: list[Callable[..., Any]] = []
_compiling = Lock()


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._dispatcher = function, None
        update_wrapper(self, function)

    def _compiled(self) -> Any:
        with _compiling:
            while _unregistered:
                compiler.register(_unregistered.pop())
            self._dispatcher = self._dispatcher or compiler.compile_kernel(self._function)
        return self._dispatcher

    def __call__(self, *arguments: Any) -> Any:
        return self._compiled()(*arguments)

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self._compiled()._numba_type_


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiles a function that Python calls. `inspect.unwrap` gives the plain one, which is quicker for one call."""
    return cast(Function, _Kernel(function))


def inner[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiles a function where kernels call it."""
    _unregistered.append(function)
    return function


@inner
def prefetch(table: Any, row: int, column: int) -> None:
    """Compiled, it asks the processor for a cell ahead of its use. Pools are far apart, and waiting for one is slow."""


def in_threads[Result](threads: int, count: int, work: Callable[[int, int], Result]) -> list[Result]:
    """`work(start, stop)` over consecutive ranges that cover `count` items."""
    chunks = min(threads * _CHUNKS_PER_THREAD, 1 + count // 1000)
    bounds = np.linspace(0, count, chunks + 1).astype(np.int64).tolist()
    with ThreadPoolExecutor(threads) as executor:
        return list(executor.map(lambda bound: work(*bound), pairwise(bounds)))
