"""Splits a written name into given names, patronym and family name, keeping its spelling."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from recon.normalise.lexicon import Lexicon
from recon.normalise.spelling import fold_given, plain

MAX_NAME_LENGTH = 300
WIDOW = r"(?i)\b(?:wed\.|(?:wed|weduwe|wede|wedue|widow|veuve)\b\.?)\s*(?:(?:van wijlen|wijlen|of)\s+)?"
_MAIDEN = re.compile(r"(?i),?\s*\b(?:geb\.|(?:geb|geboren|geborene|n[eé]e)\b)\s*")
_SURE_PATRONYM = re.compile(r"(.{2,}?)s?(?:z|zn|zoon|soon|zoen|dr|dochter|dogter)")
_LIKELY_PATRONYM = re.compile(r"(.{2,}?)(?:s|se|sen|ze|zen|x)")


class WrittenName(NamedTuple):
    given: str | None = None
    patronym: str | None = None
    family: str | None = None
    husband_given: str | None = None
    husband_family: str | None = None


class NameSplitter:
    """Knows given names from the lexicon and from the corpus."""

    def __init__(self, lexicon: Lexicon, corpus_given_names: Iterable[str] = ()) -> None:
        self._given_names = lexicon.sexes.keys() | corpus_given_names
        self._titles = lexicon.words["title"]
        self._nameless = lexicon.words["nameless"]
        self.prefixes = lexicon.words["prefix"]

    def split(self, whole: str | None, given: str | None, family: str | None, is_newborn: bool) -> WrittenName:
        """Stated parts take precedence; the whole name supplies what they leave out."""
        whole = (whole or " ".join(filter(None, (given, family))))[:MAX_NAME_LENGTH]
        if widow := re.search(WIDOW, whole):
            return self._split_widow(whole[: widow.start()], whole[widow.end() :], family)
        married, *maiden = _MAIDEN.split(whole, 1)
        if maiden and maiden[0] and married:
            own = self._split_lone(married, False)
            return WrittenName(own.given, own.patronym, maiden[0], None, own.family)
        if not given and not family:
            return self._split_lone(whole, is_newborn)
        stated = {plain(word).strip(".") for word in self.words(f"{given or ''} {family or ''}")}
        rest = [word for word in self.words(whole) if plain(word).strip(".") not in stated]
        if not family:
            return self._split_words(self.words(given or "") + rest, has_surname=bool(rest))
        while rest and plain(rest[-1]) in self.prefixes:
            family = f"{rest.pop()} {family}"
        return self._split_words(self.words(given or "") + rest, has_surname=False)._replace(family=family)

    def words(self, text: str) -> list[str]:
        """The words that name someone: without remarks in brackets, titles, and "N.N."."""
        text = re.sub(r"\([^)]*\)|\[[^\]]*\]|\b[Nn]\. ?[Nn]\b\.?", " ", text[:MAX_NAME_LENGTH])
        words = re.findall(r"[^\s.,;/]+\.?", text)
        keys = (plain(word).strip(".") for word in words)
        return [
            word
            for word, key in zip(words, keys, strict=True)
            if any(map(str.isalpha, key)) and key not in self._titles and key not in self._nameless
        ]

    def is_given(self, word: str) -> bool:
        return fold_given(word) in self._given_names

    def father_in(self, word: str) -> str | None:
        """The folded given name in a plain word that may be a patronym: jansz, jansdr, pieters."""
        sure = _SURE_PATRONYM.fullmatch(word)
        if not sure and self.is_given(word):
            return None
        if not (found := sure or _LIKELY_PATRONYM.fullmatch(word)):
            return None
        stem = found[1]
        for name in (stem, stem + "s", stem.removesuffix("s"), stem.removesuffix("e"), stem + "k"):
            if len(name) > 1 and self.is_given(name):
                return fold_given(name)
        return fold_given(stem) if re.search(r"(szn|szoon|sdr|sdochter|sdogter)$", word) else None

    def is_sure_patronym(self, word: str) -> bool:
        key = plain(word).strip(".")
        return bool(_SURE_PATRONYM.fullmatch(key) and self.father_in(key)) and not self.is_given(key)

    def _split_widow(self, before: str, after: str, family: str | None) -> WrittenName:
        """Reads "wed. L. C. Kint geb. van Dam", "Kint, wed. L. C." and "Maria van Dam, weduwe van Jan Kint"."""
        husband_text, *maiden = _MAIDEN.split(after, 1)
        own = self._split_lone(before.strip(" ,"), False)
        words = self.words(husband_text)
        if len(words) > 2 and plain(words[0]) == "van" and plain(words[1]) not in self.prefixes:
            husband_text = " ".join(words[1:])
        husband = self._split_lone(husband_text, False)
        if not husband.family and not (own.given and husband.given):
            husband, own = WrittenName(husband.given or own.given, None, own.family or family), WrittenName()
        return WrittenName(own.given, own.patronym, maiden[0] if maiden else own.family, husband.given, husband.family)

    def _split_lone(self, whole: str, is_newborn: bool) -> WrittenName:
        family, _, rest = whole.partition(",")
        if (family_words := self.words(family)) and (words := self.words(rest)):
            while words and plain(words[-1]) in self.prefixes:
                family_words.insert(0, words.pop())
            return self._split_words(words, has_surname=False)._replace(family=" ".join(family_words))
        words = self.words(whole)
        if not words:
            return WrittenName()
        last = plain(words[-1]).strip(".")
        only_given = len(last) == 1 or (self.is_given(last) and (is_newborn or len(words) == 1))
        return self._split_words(words, has_surname=not only_given and not (is_newborn and len(words) == 1))

    def _split_words(self, words: list[str], has_surname: bool) -> WrittenName:
        family: list[str] = []
        patronym = None
        if has_surname:
            if len(words) > 2 and self.is_sure_patronym(words[-1]) and not self.names_a_person(words[-2]):
                *words, patronym = words
            start = self._surname_start(words)
            words, family = words[:start], words[start:]
        if len(words) > 1 and not patronym and self.father_in(plain(words[-1]).strip(".")):
            *words, patronym = words
        return WrittenName(" ".join(words) or None, patronym, " ".join(family) or None)

    def _surname_start(self, words: list[str]) -> int:
        """At the first prefix, or else the last word; and earlier for the first half of a double surname."""
        prefixed = (at for at, word in enumerate(words[:-1]) if self._is_prefix(word))
        start = next(prefixed, len(words) - 1)
        has_prefix = start < len(words) - 1
        while has_prefix and start > 1 and not self.names_a_person(words[start - 1]):
            start -= 1
        return start

    def _is_prefix(self, word: str) -> bool:
        is_initial = len(word.strip(".")) == 1 and word[0].isupper()
        return not is_initial and plain(word) in self.prefixes

    def names_a_person(self, word: str) -> bool:
        key = plain(word).strip(".")
        return len(key) == 1 or word.endswith(".") or self.is_given(key) or bool(self.father_in(key))
