"""A person's merges again, to see who was on each side."""

from collections.abc import Iterator
from typing import Any

import polars as pl


def replay(merges: pl.DataFrame) -> Iterator[tuple[dict[str, Any], set[int], set[int]]]:
    """Each merge with the members of its kept and its absorbed pool. The sets hold until the next is asked for."""
    pools: dict[int, set[int]] = {}
    for merge in merges.iter_rows(named=True):
        kept, absorbed = (pools.setdefault(merge[side], {merge[side]}) for side in ("kept", "absorbed"))
        yield merge, kept, absorbed
        kept |= absorbed
        pools |= dict.fromkeys(absorbed, kept)
