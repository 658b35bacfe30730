"""The names, trades and places of the simulated town."""

import random
from itertools import accumulate

from recon.config import read_toml
from recon.data import DATA

_LISTS: dict[str, list[str]] = {name: text.split() for name, text in read_toml(DATA / "town.toml").items()}
_PREFIXES = [""] * 11 + ["van"] * 5 + ["van der", "van den", "de", "van de", "ter", "den"]


class WeightedNames:
    def __init__(self, entries: list[str]) -> None:
        weighted = [entry.rsplit(":", 1) for entry in entries]
        self.variants = {forms.split("/")[0]: forms.split("/")[1:] for forms, _ in weighted}
        self._names = list(self.variants)
        self._running_weights = list(accumulate(int(weight) for _, weight in weighted))

    def draw(self, rng: random.Random) -> str:
        return rng.choices(self._names, cum_weights=self._running_weights)[0]


MALE, FEMALE, JOBS = (WeightedNames(_LISTS[name]) for name in ("male", "female", "occupations"))
PLACES = _LISTS["places"]
STREETS = [head + kind for kind in ("straat", "steeg", "gracht") for head in _LISTS["heads"]]


def surname_table(rng: random.Random) -> tuple[list[tuple[str, str]], list[float]]:
    """Pairs of prefix and core, with cumulative weights: the commonest is borne by about 1.3% of newcomers."""
    table = [(" ".join(name.split("_")[:-1]), name.split("_")[-1]) for name in _LISTS["common_surnames"]]
    made = [head + link + tail for head in _LISTS["heads"] for tail in _LISTS["tails"] for link in ("", "en")]
    rng.shuffle(made)
    table += [(rng.choice(_PREFIXES), core) for core in made]
    return table, list(accumulate((rank + 3) ** -0.82 for rank in range(len(table))))


def town_names(rng: random.Random, count: int) -> list[str]:
    """Made up, and none of the places that newcomers are from."""
    return rng.sample(sorted({head + tail for head in _LISTS["heads"] for tail in ("dorp", "veen", "stad")}), count)
