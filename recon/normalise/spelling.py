"""Spelling reduced in steps: plain letters, Dutch spelling folded, and sound."""

import re
import unicodedata
from functools import lru_cache

from metaphone import doublemetaphone

_LIGATURES = str.maketrans({"ÿ": "ij", "ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "\u2019": "'", "`": "'"})
_FOLDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"ij|y", "i"),
        (r"^i(?=[aou])", "j"),
        (r"ph|v", "f"),
        (r"(?<=[tgr])h(?![aeiou][a-z]{2})|(?<=^[tgr])h", ""),
        (r"th", "t"),
        (r"c?qu", "kw"),
        (r"(?<=.)sch(?=$|e[nr]?s?$|[^aeiour])", "s"),
        (r"^ch(?=[rl])", "k"),
        (r"(?<!s)ch", "g"),
        (r"c(?=[ei])|z", "s"),
        (r"c?k?x", "ks"),
        (r"c(?!h)|q", "k"),
        (r"ae", "a"),
        (r"[ao]uw?", "ou"),
        (r"dt|d(?=s?$)", "t"),
        (r"(\D)\1+", r"\1"),
        (r"ei|ie", "i"),
        (r"(?<=...)en$", "e"),
    )
]
_DIMINUTIVE = re.compile(
    r"(?:(?<=..[tspkfb])(?:gen|ge|gien|gie|jen|ien|ie|ije|ijen|chen)|(?<=..[gnlm])jen|(?<=..g)ien?)$"
)


def plain(text: str) -> str:
    """Lower case without diacritics, and single spaces."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_LIGATURES))
        text = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return " ".join(text.lower().split())


@lru_cache(1 << 18)
def fold(word: str) -> str:
    """One spelling for the ways that Dutch clerks wrote a plain word: Kuijper and Cuyper, Bosch and Bos."""
    for pattern, replacement in _FOLDS:
        word = pattern.sub(replacement, word)
    return word


@lru_cache(1 << 18)
def fold_given(word: str) -> str:
    """As `fold`, with one diminutive ending for Maertgen, Maartie and Maartje. An initial stays a letter."""
    return word if len(word) == 1 else fold(_DIMINUTIVE.sub("je", word)).ljust(2, "_")


def initial(word: str) -> str:
    """The first letter, with the letters that clerks swapped made one."""
    return {"c": "k", "q": "k", "z": "s", "i": "j", "y": "j", "v": "f"}.get(word[0], word[0])


def sound(word: str) -> str:
    """The Double Metaphone code. Fold first: the code alone splits Meijer from Meyer."""
    return str(doublemetaphone(word)[0]) or word


def search_words(text: str) -> list[str]:
    """The words of a name, in one spelling whether they are given names or surnames."""
    return [fold_given(word) for word in re.findall(r"[^\W\d_]+", plain(text).replace("'", ""))]
