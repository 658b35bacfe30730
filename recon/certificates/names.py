"""Names as numbers, and for each word all words within its allowed distance."""

from typing import NamedTuple

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from recon.config import CertificateOptions
from recon.match.layout import Array
from recon.normalise.distinct import map_distinct, number_distinct, positions
from recon.normalise.spelling import plain

MOST_GIVEN_NAMES = 8
# The allowed distance for a maximum of 0 to 4, by the length of the name that is looked up: up to 1, 5, 8, 11, or more.
_LENGTHS = (1, 5, 8, 11)
_ALLOWED = ((0, 0, 0, 0, 0), (0, 0, 1, 1, 1), (0, 1, 1, 2, 2), (0, 1, 2, 2, 3), (0, 1, 2, 3, 4))
_CELLS_AT_ONCE = 1 << 25


class Near(NamedTuple):
    """From `first[word]` on, `other` has the words near it in rising order, and `distance` how near."""

    first: Array
    other: Array
    distance: Array


class Names(NamedTuple):
    """Per observation a `surname` and a `given` form, or -1. A form has its number of words, then the words."""

    surname: Array
    given: Array
    forms: Array
    near_surnames: Near
    near_words: Near


def allowed_distance(length: int, options: CertificateOptions) -> int:
    return options.max_lev if options.fixed_lev else _ALLOWED[options.max_lev][sum(length > most for most in _LENGTHS)]


def number_names(given: pl.Series, surname: pl.Series, options: CertificateOptions, threads: int) -> Names:
    """Whoever lacks either name is unnamed, and has neither."""
    surname = map_distinct(surname, lambda text: plain(text) or None, pl.String)
    given = map_distinct(
        given, lambda text: " ".join(plain(text.replace("-", " ")).split()[:MOST_GIVEN_NAMES]) or None, pl.String
    )
    is_unnamed = surname.is_null() | given.is_null()
    (surname_of, surnames), (form_of, texts) = (
        number_distinct(each.set(is_unnamed, None)) for each in (surname, given)
    )
    split = texts.str.split(" ")
    words = split.explode().drop_nulls().unique().sort()
    columns = [
        split.list.len(),
        *(positions(split.list.get(place, null_on_oob=True), words) for place in range(MOST_GIVEN_NAMES)),
    ]
    forms = np.stack([_numbers(column) for column in columns], axis=1)
    return Names(
        _numbers(surname_of),
        _numbers(form_of),
        forms,
        _near(surnames, not options.ignore_block, options, threads),
        _near(words, False, options, threads),
    )


def _numbers(column: pl.Series) -> Array:
    return np.array(column.cast(pl.Int32).fill_null(-1))


def _near(words: pl.Series, by_first_letter: bool, options: CertificateOptions, threads: int) -> Near:
    """Exact: only words whose lengths differ by more than the distance are not compared."""
    table = (
        pl.DataFrame({"text": words})
        .with_row_index("word")
        .with_columns(
            length=pl.col("text").str.len_chars().cast(pl.Int32), block=pl.col("text").str.head(int(by_first_letter))
        )
    )
    found = [np.zeros((3, 0), np.int32)]
    for block in table.partition_by("block"):
        for asked in block.partition_by("length"):
            most = allowed_distance(length := asked["length"][0], options)
            others = block.filter((pl.col("length") - length).abs() <= most)
            for rows in asked.iter_slices(max(1, _CELLS_AT_ONCE // others.height)):
                distances = cdist(
                    rows["text"].to_list(),
                    others["text"].to_list(),
                    scorer=Levenshtein.distance,
                    score_cutoff=most,
                    dtype=np.uint8,
                    workers=threads,
                )
                i, j = np.nonzero(distances <= most)
                found.append(
                    np.array([rows["word"].to_numpy()[i], others["word"].to_numpy()[j], distances[i, j]], np.int32)
                )
    word, other, distance = np.concatenate(found, axis=1)
    order = np.argsort(word, kind="stable")
    return Near(np.searchsorted(word[order], np.arange(len(words) + 1)), other[order], distance[order])
