"""What is known of names before any corpus is read: the shipped lists, and the user's own."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from recon.data import DATA, numbered_entries
from recon.errors import SettingsError
from recon.normalise.spelling import fold, fold_given, plain

MALE, FEMALE = 1, 2
MAX_NAMES_ON_A_LINE = 200
_SEXES = {"male": MALE, "female": FEMALE, "either": 0}
_WORD_LISTS = ("prefix", "title", "nameless", "institution", "maybe-institution", "no-occupation")
_KINDS = (*_SEXES, "given", "surname", *_WORD_LISTS, "given-share", "surname-share")


@dataclass
class Lexicon:
    """Names are folded; the word lists are plain. Variants are direct pairs, never closed transitively."""

    sexes: dict[str, int] = field(default_factory=dict)
    given_variants: set[tuple[str, str]] = field(default_factory=set)
    surname_variants: set[tuple[str, str]] = field(default_factory=set)
    given_shares: dict[str, float] = field(default_factory=dict)
    surname_shares: dict[str, float] = field(default_factory=dict)
    words: dict[str, set[str]] = field(default_factory=lambda: {kind: set() for kind in _WORD_LISTS})

    def add(self, kind: str, entries: list[str]) -> None:
        if kind in (*_SEXES, "given"):
            names = sorted({fold_given(entry) for entry in entries})
            self.given_variants.update(combinations(names, 2))
            for name in names if kind in _SEXES else ():
                self.sexes[name] = _SEXES[kind] if self.sexes.get(name, _SEXES[kind]) == _SEXES[kind] else 0
        elif kind == "surname":
            self.surname_variants.update(combinations(sorted({fold(entry) for entry in entries}), 2))
        elif kind in _WORD_LISTS:
            self.words[kind].update(entry.replace("_", " ") for entry in entries)
        elif kind == "given-share":
            self.given_shares.update({fold_given(entry): float(entries[0]) / 1000 for entry in entries[1:]})
        else:
            self.surname_shares.update({fold(entry): float(entries[0]) / 1000 for entry in entries[1:]})


def read_lexicon(own_lists: Iterable[Path] = ()) -> Lexicon:
    lexicon = Lexicon()
    for path in (*sorted((DATA / "names").glob("*.txt")), *own_lists):
        try:
            for number, line in numbered_entries(path):
                _add_line(lexicon, line, f"{path}, line {number}")
        except (OSError, UnicodeDecodeError) as error:
            raise SettingsError(f"Cannot read the name list {path} as UTF-8 text: {error}") from error
    return lexicon


def _add_line(lexicon: Lexicon, line: str, place: str) -> None:
    kind, _, rest = plain(line).partition(":")
    kind, entries = kind.strip(), rest.replace(",", " ").replace(";", " ").split()
    if kind not in _KINDS or not entries:
        raise SettingsError(f"{place}: write `kind: name name ...`, where the kind is one of {', '.join(_KINDS)}.")
    if len(entries) > MAX_NAMES_ON_A_LINE:
        raise SettingsError(f"{place}: a line may hold at most {MAX_NAMES_ON_A_LINE} names.")
    if kind.endswith("-share") and not entries[0].replace(".", "", 1).isdecimal():
        raise SettingsError(f"{place}: write the bearers per thousand first, as in `{kind}: 2.5 name name`.")
    lexicon.add(kind, entries)
