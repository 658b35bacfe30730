"""`find`: persons by name in any spelling, by years and by place."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl
lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from recon.errors import InputError
from recon.ledger.generation import Generation
from recon.normalise.lexicon import Lexicon
from recon.normalise.spelling import plain, search_words
from recon.pipeline.lookup import describe_persons
from recon.reports import Found

MOST_SEARCH_WORDS, MOST_SEARCH_LETTERS = 20, 500
SORTS = ("match", "confidence", "name", "birth")
_SHORTEST_WITH_A_SLIP, _SHORTEST_WITH_TWO = 4, 8
_born = pl.min_horizontal(pl.coalesce("birth", "baptism") // 10000, pl.col("born_about") - 1, "first_year")
_last_seen = pl.coalesce(pl.coalesce("death", "burial") // 10000, "last_year")


@dataclass(frozen=True)
class Search:
    """A person lived in each year in `text`, and at some time from `first_year` to `last_year`."""

    text: str = ""
    place: str = ""
    first_year: int | None = None
    last_year: int | None = None
    sort: str = "match"


def find(generation: Generation, lexicon: Lexicon, search: Search, offset: int, limit: int) -> Found:
    """Persons with every word in some member's name. If there are none, a word may have a slip or be cut short."""
    words, tests = _read(search, lexicon)
    pairs = lexicon.given_variants | lexicon.surname_variants
    forms = [{word, *(name for pair in pairs if word in pair for name in pair)} for word in words]
    persons = generation.table("persons").filter(tests)
    matches = _bearers(persons, forms)
    if is_approximate := bool(words) and matches.is_empty():
        known = generation.table("words").collect()["word"].to_list()
        matches = _bearers(persons, [each | set(_near(word, known)) for word, each in zip(words, forms, strict=True)])
    page = matches.lazy().sort(*_order(search), "person", nulls_last=True).slice(offset, limit)
    rows = describe_persons(page, generation).drop("person").collect().to_dicts()
    return Found(matches.height, rows, is_approximate and bool(rows))


def _read(search: Search, lexicon: Lexicon) -> tuple[list[str], list[pl.Expr]]:
    """The words of the name, and the tests on all else."""
    text = search.text[:MOST_SEARCH_LETTERS]
    years = [int(year) for year in re.findall(r"(?<!\d)\d{4}(?!\d)", text)]
    significant = " ".join(part for part in plain(text).split() if part not in lexicon.words["prefix"])
    words, places = search_words(significant) or search_words(text), search_words(search.place[:MOST_SEARCH_LETTERS])
    if (
        max(len(search.text), len(search.place)) > MOST_SEARCH_LETTERS
        or len(words + places) + len(years) > MOST_SEARCH_WORDS
    ):
        raise InputError("A search can have at most 20 words and 500 characters.")
    if (text.strip() and not (words or years)) or (search.place.strip() and not places):
        raise InputError("Give a name to find, and if you like a year.")
    if search.sort not in SORTS:
        raise InputError(f"Sort by one of {', '.join(SORTS)}.")
    tests = [pl.lit(True), *(pl.col("places").str.contains(f" {place} ", literal=True) for place in places)]
    tests += [_last_seen >= year for year in (*years, search.first_year) if year is not None]
    return words, tests + [_born <= year for year in (*years, search.last_year) if year is not None]


def _bearers(persons: pl.LazyFrame, words: list[set[str]]) -> pl.DataFrame:
    """A single letter is an initial."""
    for forms in words:
        patterns = [f" {form} " if len(form) > 1 else f" {form}" for form in forms]
        persons = persons.filter(pl.col("search").str.contains_any(patterns))
    return persons.collect()


def _near(word: str, known: list[str]) -> Iterable[str]:
    if len(word) < _SHORTEST_WITH_A_SLIP:
        return ()
    most = 1 if len(word) < _SHORTEST_WITH_TWO else 2
    slips = process.extract(word, known, scorer=OSA.distance, score_cutoff=most, limit=None)
    return [*(match[0] for match in slips), *(other for other in known if other.startswith(word))]


def _order(search: Search) -> list[pl.Expr]:
    if search.sort != "match":
        by_name = [pl.col("base_surname").str.to_lowercase(), pl.col("given")]
        return {"confidence": [pl.col("lowest_confidence")], "name": by_name, "birth": [_born]}[search.sort]
    name = " " + pl.col("name").str.to_lowercase() + " "
    unwritten = [~name.str.contains(f" {part} ", literal=True) for part in search.text.lower().split()]
    return [*([pl.sum_horizontal(unwritten)] if unwritten else []), -pl.col("members").cast(pl.Int64)]
