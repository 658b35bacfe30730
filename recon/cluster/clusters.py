"""What matching found, and the arrays that are kept to explain it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.layout import World


@dataclass(frozen=True)
class Clusters:
    """`members` has each named observation's person, and its pool in the world. Persons go by their first IRIs.

    `refused` has the "same" verdicts that a rule stood against, and that rule.
    """

    members: pl.DataFrame
    tables: dict[str, pl.DataFrame]
    save_world: Callable[[Path], None]
    statistics: dict[str, Any]
    refused: pl.DataFrame


def world_file(folder: Path, name: str) -> Path:
    return folder / f"world-{name}.npy"


def save_world(world: World, count: int, folder: Path) -> None:
    pools = world.pools[:count]
    world = world._replace(pools=pools, facts=world.facts[: pools[:, at.END_OF_KINDS].max(initial=0)])
    for name, array in world._asdict().items():
        np.save(world_file(folder, name), array)


def load_world(folder: Path) -> World:
    """Mapped, so that only the pools that are asked for are read."""
    return World(*(np.asarray(np.load(world_file(folder, name), mmap_mode="c")) for name in World._fields))
