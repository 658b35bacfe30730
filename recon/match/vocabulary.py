"""Names as numbers: each distinct word, and each distinct sequence of words, which is a form."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.layout import Array
from recon.normalise.distinct import map_distinct, number_distinct, positions
from recon.normalise.spelling import fold, fold_given, initial, sound


@dataclass(frozen=True)
class Vocabulary:
    """`words` has text, written, folded, is_given, letter and sound. Given names and surnames never share a word.

    `names` has each column's names, with their `form` and `mentions`.
    """

    words: pl.DataFrame
    forms: Array
    names: pl.DataFrame


_COLUMNS = ("given", "surname", "patronym")
_MARKS = {True: "g", False: "s"}


def count_names(people: pl.DataFrame) -> pl.DataFrame:
    """Rows of column, name and mentions."""
    counts = (people[column].alias("name").drop_nulls().value_counts(name="mentions") for column in _COLUMNS)
    return pl.concat(rows.with_columns(column=pl.lit(column)) for column, rows in zip(_COLUMNS, counts, strict=True))


def forms_of(people: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Per observation the forms of `given`, `surname` and `patronym`, by the `names` of a vocabulary."""
    found = {column: names.filter(column=column) for column in _COLUMNS}
    return pl.DataFrame(
        {name: rows["form"].gather(positions(people[name], rows["name"])) for name, rows in found.items()}
    )


def number_names(counts: pl.DataFrame, is_folded: bool) -> Vocabulary:
    spell_given, spell = (fold_given, _fold_surname) if is_folded else (str, str)
    columns = {"given": (True, spell_given), "surname": (False, spell), "patronym": (True, str)}
    spelled = [
        _spell_words(counts.filter(column=name), _MARKS[is_given], speller)
        for name, (is_given, speller) in columns.items()
    ]
    each = pl.concat(spelled)
    words = each.group_by("key").agg(pl.col("written").sort_by("mentions", "written").last()).sort("key")
    each = each.with_columns(word=positions(each["key"], words["key"]).cast(pl.Int32))
    names = each.group_by("column", "name", "mentions", maintain_order=True).agg(
        "word", text=pl.col("key").str.join(" ")
    )
    numbers, texts = number_distinct(names["text"])
    names = names.with_columns(form=numbers.cast(pl.Int32))
    forms = np.zeros((len(texts), at.FORM_WORDS + 1), np.int32)
    places = (
        pl.col("word").list.get(place, null_on_oob=True).fill_null(0).alias(str(place))
        for place in range(at.FORM_WORDS)
    )
    forms[numbers.to_numpy()] = names.select(*places, pl.col("word").list.len().cast(pl.Int32)).to_numpy()
    words = _described(words)
    folded = words["text"] if is_folded else map_distinct(words["key"], _fold_key, pl.String)
    return Vocabulary(words.with_columns(folded=folded), forms, names.drop("word", "text"))


def _fold_key(key: str) -> str:
    return fold_given(key[1:]) if key[0] == _MARKS[True] else _fold_surname(key[1:])


def _fold_surname(word: str) -> str:
    return fold(word) or word


def _spell_words(counts: pl.DataFrame, mark: str, spell: Callable[[str], str]) -> pl.DataFrame:
    each = counts.with_columns(written=pl.col("name").str.split(" ").list.head(at.FORM_WORDS)).explode("written")
    return each.with_columns(key=mark + map_distinct(each["written"], spell, pl.String))


def _described(words: pl.DataFrame) -> pl.DataFrame:
    words = words.with_columns(text=pl.col("key").str.slice(1), is_given=pl.col("key").str.starts_with(_MARKS[True]))
    return words.with_row_index("word").with_columns(
        pl.col("word").cast(pl.Int32),
        letter=map_distinct(words["written"], lambda word: ord(initial(word)), pl.Int32),
        sound=map_distinct(words["text"], sound, pl.String),
        is_initial=pl.col("is_given") & (pl.col("text").str.len_chars() == 1),
    )
