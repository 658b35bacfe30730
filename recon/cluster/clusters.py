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
    """`members` has each named observation's person, and its pool in `world`. Persons go by their first IRIs.

    `refused` has the "same" verdicts that a rule stood against, and that rule.
    """

    members: pl.DataFrame
    tables: dict[str, pl.DataFrame]
    world: World
    pool_count: int
    statistics: dict[str, Any]
    refused: pl.DataFrame

    def save_world(self, folder: Path) -> None:
        pools = self.world.pools[: self.pool_count]
        world = self.world._replace(pools=pools, facts=self.world.facts[: pools[:, at.END_OF_KINDS].max()])
        for name, array in world._asdict().items():
            np.save(folder / f"world-{name}.npy", array)


def load_world(folder: Path) -> World:
    """Mapped, so that only the pools that are asked for are read."""
    return World(*(np.asarray(np.load(folder / f"world-{name}.npy", mmap_mode="c")) for name in World._fields))
