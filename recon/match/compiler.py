"""Everything that needs numba, which is slow to import."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

# Kernels allocate nothing, so they can do without reference counts, which cost more than the comparisons.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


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


def compile_kernel(function: Callable[..., Any]) -> Any:
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE)
    try:
        return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual


def register(function: Callable[..., Any]) -> None:
    if function.__name__ == "prefetch":
        overload(function, jit_options=_OPTIONS, strict=False)(
            lambda table, row, column: lambda table, row, column: _prefetch(table, row, column)
        )
    else:
        register_jitable(**_OPTIONS)(function)


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_context: Any, array: Any, row: Any, column: Any) -> Any:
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
