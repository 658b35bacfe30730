"""What matching found, and the arrays that are kept to explain it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.layout import World


@dataclass(frozen=True)
class Clusters:
    """`members` has a row per named observation. Persons are numbered in the order of their first IRIs."""

    members: pl.DataFrame
    merges: pl.DataFrame
    grey_zone: pl.DataFrame
    learned_variants: pl.DataFrame
    world: World
    pool_count: int
    statistics: dict[str, Any]

    def tables(self) -> dict[str, pl.DataFrame]:
        return {"merges": self.merges, "grey_zone": self.grey_zone, "learned_variants": self.learned_variants}

    def save_world(self, folder: Path) -> None:
        pools = self.world.pools[: self.pool_count]
        world = self.world._replace(pools=pools, facts=self.world.facts[: pools[:, at.END_OF_KINDS].max()])
        for name, array in world._asdict().items():
            np.save(folder / f"world-{name}.npy", array)


def load_world(folder: Path) -> World:
    """Mapped, so that only the pools that are asked for are read."""
    return World(*(np.asarray(np.load(folder / f"world-{name}.npy", mmap_mode="c")) for name in World._fields))
