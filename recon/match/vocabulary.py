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
    """`words` has text, written, folded, is_given, letter and sound. Given names and surnames never share a word."""

    words: pl.DataFrame
    forms: Array


_MARKS = {True: "g", False: "s"}


def number_names(people: pl.DataFrame, is_folded: bool) -> tuple[Vocabulary, pl.DataFrame]:
    """The vocabulary, and per observation the forms of `given`, `surname` and `patronym`."""
    spell_given, spell = (fold_given, _fold_surname) if is_folded else (str, str)
    columns = {"given": (True, spell_given), "surname": (False, spell), "patronym": (True, str)}
    spelled = [
        _spell_words(people[name], _MARKS[is_given], speller).with_columns(column=pl.lit(name))
        for name, (is_given, speller) in columns.items()
    ]
    each = pl.concat(spelled)
    words = each.group_by("key").agg(pl.col("written").sort_by("mentions", "written").last()).sort("key")
    each = each.with_columns(word=positions(each["key"], words["key"]).cast(pl.Int32))
    names = each.group_by("column", "name", maintain_order=True).agg("word", text=pl.col("key").str.join(" "))
    numbers, texts = number_distinct(names["text"])
    names = names.with_columns(form=numbers.cast(pl.Int32))
    forms = np.zeros((len(texts), at.FORM_WORDS + 1), np.int32)
    places = (
        pl.col("word").list.get(place, null_on_oob=True).fill_null(0).alias(str(place))
        for place in range(at.FORM_WORDS)
    )
    forms[numbers.to_numpy()] = names.select(*places, pl.col("word").list.len().cast(pl.Int32)).to_numpy()
    found = {name: names.filter(column=name) for name in columns}
    numbered = {name: rows["form"].gather(positions(people[name], rows["name"])) for name, rows in found.items()}
    words = _described(words)
    folded = words["text"] if is_folded else map_distinct(words["key"], _fold_key, pl.String)
    return Vocabulary(words.with_columns(folded=folded), forms), pl.DataFrame(numbered)


def _fold_key(key: str) -> str:
    return fold_given(key[1:]) if key[0] == _MARKS[True] else _fold_surname(key[1:])


def _fold_surname(word: str) -> str:
    return fold(word) or word


def _spell_words(names: pl.Series, mark: str, spell: Callable[[str], str]) -> pl.DataFrame:
    distinct = names.alias("name").drop_nulls().value_counts(name="mentions")
    each = distinct.with_columns(written=pl.col("name").str.split(" ").list.head(at.FORM_WORDS)).explode("written")
    return each.with_columns(key=mark + map_distinct(each["written"], spell, pl.String))


def _described(words: pl.DataFrame) -> pl.DataFrame:
    words = words.with_columns(text=pl.col("key").str.slice(1), is_given=pl.col("key").str.starts_with(_MARKS[True]))
    return words.with_row_index("word").with_columns(
        pl.col("word").cast(pl.Int32),
        letter=map_distinct(words["written"], lambda word: ord(initial(word)), pl.Int32),
        sound=map_distinct(words["text"], sound, pl.String),
        is_initial=pl.col("is_given") & (pl.col("text").str.len_chars() == 1),
    )
