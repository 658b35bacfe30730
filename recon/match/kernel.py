"""How kernels are compiled, cached and spread over threads."""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")
# Kernels allocate nothing, so they can do without reference counts, which cost more than the comparisons.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_CHUNKS_PER_THREAD = 8


def _cache_folder() -> Path:
    """Named for all kernel sources, because numba notices a change only in the file of the outermost function."""
    package = Path(__file__).parent.parent
    sources = (path.read_bytes() for name in ("match", "cluster") for path in sorted((package / name).glob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if b"\n@inner" in source or b"World" in source))
    digest.update((package / "match" / "outcomes.py").read_bytes() + f"{numba.__version__} {package}".encode())
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "recon" / digest.hexdigest()[:16]


CACHE = _cache_folder()


def is_compiled() -> bool:
    return any(CACHE.glob("*/merge.*.nbi"))


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE)
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual


def inner(function: Function) -> Function:
    """Compiles a function that kernels call."""
    return cast(Function, register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function))


def in_threads(threads: int, count: int, work: Callable[[int, int], Result]) -> list[Result]:
    """`work(start, stop)` over consecutive ranges that cover `count` items."""
    chunks = min(threads * _CHUNKS_PER_THREAD, 1 + count // 1000)
    bounds = np.linspace(0, count, chunks + 1).astype(np.int64).tolist()
    with ThreadPoolExecutor(threads) as executor:
        return list(executor.map(lambda bound: work(*bound), pairwise(bounds)))
