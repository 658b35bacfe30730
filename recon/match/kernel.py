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
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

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


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_context: Any, array: Any, row: Any, column: Any) -> Any:
    """Asks the processor for a cell of a table ahead of its use. Pools are far apart, and waiting for one is slow."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table = context.make_array(array)(context, builder, arguments[0])
        cell = builder.bitcast(
            cgutils.get_item_pointer(context, builder, array, table, arguments[1:]), cgutils.voidptr_t
        )
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        # To read, to keep in every cache, and data rather than code.
        hints = map(cgutils.int32_t, (0, 3, 1))
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [cell, *hints])

    return numba.void(array, numba.intp, numba.intp), generate


def in_threads(threads: int, count: int, work: Callable[[int, int], Result]) -> list[Result]:
    """`work(start, stop)` over consecutive ranges that cover `count` items."""
    chunks = min(threads * _CHUNKS_PER_THREAD, 1 + count // 1000)
    bounds = np.linspace(0, count, chunks + 1).astype(np.int64).tolist()
    with ThreadPoolExecutor(threads) as executor:
        return list(executor.map(lambda bound: work(*bound), pairwise(bounds)))
