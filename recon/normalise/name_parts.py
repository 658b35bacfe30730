"""The parts of a name, reduced to the plain words that are compared."""

import re
from typing import NamedTuple

from recon.normalise.lexicon import Lexicon
from recon.normalise.name_text import NameSplitter
from recon.normalise.spelling import fold_given, plain

MAX_WORDS = 4
_GLUED_PREFIX = re.compile(r"^(?:van(?:der|den|de)(?=[a-z]{3})|[dlst]'-?(?=[a-z]{2}))")


class GivenParts(NamedTuple):
    given: str | None
    father_in_given: str | None
    stray_surname: str | None


class FamilyParts(NamedTuple):
    prefix_words: int
    prefix: str | None
    surname: str | None
    father_in_family: str | None
    is_patronymic: bool


def parse_given(splitter: NameSplitter, text: str | None) -> GivenParts:
    """Given names as plain words, in which an initial or an abbreviation is one letter."""
    written = [part for word in splitter.words(text or "") for part in word.split("-")]
    written = [
        word for word in written if _letters(word) and (word[0].isupper() or plain(word) not in splitter.prefixes)
    ]
    words = [_letters(word) for word in written]
    father = stray = None
    if len(words) > 1 and (father := splitter.father_in(words[-1])):
        words.pop()
    elif len(words) > 1 and all(len(word) == 1 for word in words[:-1]) and not splitter.names_a_person(written[-1]):
        stray = words.pop()
    short = [
        word[0] if raw.endswith(".") and not splitter.is_given(word) else word
        for word, raw in zip(words, written, strict=False)
    ]
    return GivenParts(" ".join(short[:MAX_WORDS]) or None, father, stray)


def parse_family(splitter: NameSplitter, text: str | None) -> FamilyParts:
    """A family name as its prefix and its plain core words. A lone patronym doubles as the surname."""
    core, comma, prefix = (text or "").partition(",")
    words = splitter.words(f"{prefix} {core}" if comma else core)
    father = None
    if len(words) > 1 and splitter.is_sure_patronym(words[-1]) and plain(words[-2]) not in splitter.prefixes:
        father = splitter.father_in(_letters(words.pop()))
    elif (
        len(words) > 1
        and plain(words[0]) not in splitter.prefixes
        and (father := splitter.father_in(_letters(words[0])))
    ):
        words.pop(0)
    keys = [plain(word) for word in words]
    leading = next((at for at, key in enumerate(keys[:-1]) if key not in splitter.prefixes), max(len(keys) - 1, 0))
    kept = [key for key in keys[leading:-1] if key not in splitter.prefixes] + keys[-1:]
    cores = [letters for key in kept for part in _GLUED_PREFIX.sub("", key).split("-") if (letters := _letters(part))]
    is_patronymic = False
    if len(words) == len(cores) == 1 and not father and (father := splitter.father_in(cores[0])):
        is_patronymic = True
        cores = [re.sub(r"s?(z|zn|zoon|soon|dr|dochter|dogter)$", "s", cores[0])]
    prefix_words = 0 if comma else leading
    return FamilyParts(
        prefix_words, " ".join(keys[:leading]) or None, " ".join(cores[:MAX_WORDS]) or None, father, is_patronymic
    )


def parse_patronym(splitter: NameSplitter, text: str) -> str | None:
    """The father's folded given name in a stated patronym."""
    words = [letters for word in splitter.words(text) if (letters := _letters(word))]
    return (splitter.father_in(words[0]) or fold_given(words[0].removesuffix("s") or words[0])) if words else None


def is_institution(splitter: NameSplitter, lexicon: Lexicon, text: str) -> bool:
    """Whether a name, given without parts, sex or kin, is that of a church, an almshouse or a firm."""
    words = [_letters(word) for word in text[:300].split()]
    if any(word.endswith(ending) for word in words for ending in lexicon.words["institution"]):
        return True
    could_be_a_person = not words or len(words[0]) == 1 or splitter.is_given(words[0]) or "van" in words[:1]
    return not could_be_a_person and words[0] != "wed" and not lexicon.words["maybe-institution"].isdisjoint(words)


def _letters(word: str) -> str:
    return "".join(filter(str.isalpha, plain(word)))
