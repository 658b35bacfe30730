"""A profile: every weight and threshold of the matcher, read from TOML."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recon.config import read_toml
from recon.data import DATA
from recon.errors import SettingsError
from recon.match import layout as at
from recon.match.outcomes import FEATURES, Outcome, Setting
from recon.normalise.dates import YEAR
from recon.queries import read_queries

PROFILES = DATA / "profiles"
SALTS = ("region", "era", "birth_decade", "second_given", "patronym_or_street", "source")
LARGEST_NUMBER = 150
_UNITS = {"bits": at.BIT, "points": at.BIT, "years": YEAR}
_OUTCOME_KEYS = {"points": at.POINTS, "rarity": at.RARITY_SHARE, "most": at.MOST_RARITY, "slip": at.SLIP}


@dataclass(frozen=True)
class Round:
    threshold: int
    passes: tuple[str, ...]
    learns: bool


@dataclass(frozen=True)
class Blocking:
    cap: int
    window: int
    salts: tuple[str, ...]


class Profile:
    """`values` is the TOML, laid over that of the profile that it extends."""

    def __init__(self, name: str, values: Mapping[str, Any]) -> None:
        self.name, self.values = name, values
        self.scores_pairs: bool = values["method"] == "pairs"
        self.ages: dict[str, list[float]] = values["ages"]
        self.trust: dict[str, int] = values["trust"]
        self.records: dict[str, int] = values["records"]
        self.rarity: dict[str, float] = values["rarity"]
        self.learning: dict[str, float] = values["learning"]
        self.confidence: dict[str, float] = values["confidence"]
        self.trees: dict[str, float] = values["trees"]
        self.thresholds: dict[str, int] = {key: round(value * at.BIT) for key, value in values["thresholds"].items()}
        self.blocking = Blocking(
            int(values["blocking"]["cap"]), int(values["blocking"]["window"]), tuple(values["blocking"]["salts"])
        )
        self.rounds = [
            Round(round(entry["threshold"] * at.BIT), tuple(entry.get("passes", ())), entry.get("learns", False))
            for entry in values["rounds"]
        ]

    @property
    def text(self) -> str:
        return json.dumps(self.values, sort_keys=True, separators=(",", ":"))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    @property
    def passes(self) -> list[str]:
        return sorted({name for entry in self.rounds for name in entry.passes})

    def with_passes(self, passes: Sequence[str]) -> Profile:
        """With one round, of these passes."""
        return Profile(self.name, {**self.values, "rounds": [self.values["rounds"][-1] | {"passes": list(passes)}]})

    def settings(self) -> NDArray[np.int64]:
        limits = self.values["limits"] | {"scores_pairs": self.scores_pairs}
        names = (setting.name.lower() for setting in Setting)
        return np.array([round(limits.get(name, 0) * _UNITS.get(name.rpartition("_")[2], 1)) for name in names])

    def points(self) -> NDArray[np.int32]:
        table = np.zeros((len(Outcome), at.GROUP + 1), np.int32)
        for outcome in list(Outcome)[1:]:
            feature = self.values["features"].get(outcome.feature, {})
            entry = feature.get(outcome.level, 0)
            table[outcome, at.REJECTS] = entry == "reject"
            entry = entry if isinstance(entry, dict) else {"points": 0 if entry == "reject" else entry}
            for key, value in ({"most": feature.get("most", LARGEST_NUMBER)} | entry).items():
                table[outcome, _OUTCOME_KEYS[key]] = round(value * at.BIT)
            table[outcome, at.FEATURE] = FEATURES.index(outcome.feature)
            table[outcome, at.GROUP] = at.GROUPS.index(feature.get("group", "other"))
        # No profile can overrule a reviewer.
        table[Outcome.RECORD__JUDGED_DIFFERENT, at.REJECTS] = True
        return table


def profile_of(run: Mapping[str, Any]) -> Profile:
    return Profile(run["profile"], json.loads(run["settings"]))


def read_profile(name: str) -> Profile:
    """A shipped profile by name, or a file, which states only what differs from the profile that it `extends`."""
    shipped = {path.stem: path for path in sorted(PROFILES.glob("*.toml"))}
    if not name.lower().endswith(".toml") and name not in shipped:
        raise SettingsError(f"There is no profile {name!r}. Name {' or '.join(shipped)}, or a .toml file.")
    path = shipped.get(name, Path(name))
    values = read_toml(path)
    if name == "default":
        return Profile(name, values)
    parent = values.pop("extends", "default")
    if not isinstance(parent, str) or parent not in shipped:
        raise SettingsError(f"In {path}: `extends` must be {' or '.join(shipped)}.")
    base = read_profile(parent).values
    if name not in shipped and (problems := list(_problems(values, base, ""))):
        raise SettingsError(f"In {path}: " + "; ".join(problems) + ".")
    return Profile(path.stem if name in shipped else path.name, laid_over(base, values, 3))


def laid_over(base: Mapping[str, Any], values: Mapping[str, Any], depth: int) -> dict[str, Any]:
    nested = {key for key, value in values.items() if depth > 1 and isinstance(value, dict)}
    return {**base, **values, **{key: laid_over(base.get(key, {}), values[key], depth - 1) for key in nested}}


def _is_number(value: Any, least: float = -LARGEST_NUMBER, most: float = LARGEST_NUMBER) -> bool:
    return type(value) in (int, float) and least <= value <= most


def _problems(values: Mapping[str, Any], base: Mapping[str, Any], place: str) -> Iterator[str]:
    is_feature = place.count(".") == 2
    for key, value in values.items():
        name = f"{place}{key}"
        if key not in base and not (is_feature and key in ("most", "group")):
            yield f"`{name}` is unknown (there are {', '.join(base)})"
        elif isinstance(base.get(key), dict) and not is_feature:
            yield from (
                _problems(value, base[key], f"{name}.") if isinstance(value, dict) else [f"`{name}` must be a table"]
            )
        elif demand := _feature_demand(key, value) if is_feature else _demand(name, value, base[key]):
            yield f"`{name}` must be {demand}"


def _feature_demand(key: str, value: Any) -> str | None:
    if key == "group":
        return None if value in at.GROUPS else f"one of {', '.join(at.GROUPS)}"
    is_table = isinstance(value, dict) and value.keys() <= _OUTCOME_KEYS.keys() and all(map(_is_number, value.values()))
    if _is_number(value) or (key != "most" and (is_table or value == "reject")):
        return None
    return f'a number within ±{LARGEST_NUMBER}, "reject", or a table of {", ".join(_OUTCOME_KEYS)}'


def _demand(name: str, value: Any, usual: Any) -> str | None:
    if name == "rounds":
        passes = list(read_queries("blocking"))
        is_good = isinstance(value, list) and value and all(_is_round(entry, passes) for entry in value)
        return None if is_good else f"tables with a `threshold`, and `passes` out of {', '.join(passes)}"
    if name == "method":
        return None if value == usual else f'"{usual}"; extend the other profile for the other method'
    if name == "blocking.salts":
        return None if _is_choice(value, SALTS) else f"a list out of {', '.join(SALTS)}"
    if isinstance(usual, list):
        is_good = isinstance(value, list) and len(value) == len(usual) and all(map(_is_number, value))
        return None if is_good and value == sorted(value) else f"{len(usual)} rising numbers"
    if isinstance(usual, bool):
        return None if isinstance(value, bool) else "true or false"
    if name.startswith("thresholds.") or name.endswith(("_bits", "_points")):
        return None if _is_number(value) else f"a number within ±{LARGEST_NUMBER}"
    least = (
        1 if name.startswith(("trust.", "blocking.")) or name.endswith(("fewest_persons", "contemporary_years")) else 0
    )
    return None if _is_number(value, least, 1_000_000) else f"a number from {least} to a million"


def _is_choice(value: Any, choices: Any) -> bool:
    return isinstance(value, list) and all(isinstance(entry, str) and entry in choices for entry in value)


def _is_round(entry: Any, passes: list[str]) -> bool:
    is_table = isinstance(entry, dict) and entry.keys() <= {"threshold", "passes", "learns"}
    return is_table and _is_number(entry.get("threshold")) and _is_choice(entry.get("passes", []), passes)
