"""Which words resemble each other. Each distinct pair is compared once, here."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA, JaroWinkler

from recon.match import layout as at
from recon.match.layout import Array
from recon.match.vocabulary import Vocabulary
from recon.normalise.lexicon import Lexicon

_PAIR = {"word": pl.Int32, "other": pl.Int32, "level": pl.Int32}
_LONGEST_WORD = 24
_WORDS_AT_ONCE = 1000
_LARGEST_NEIGHBOURHOOD = 200
_SHORTEST_FOR_TWO_EDITS = 5
_GLUED = r"^(?:fan(?:de[rn]?)?|de[rn]?|du|l[ae]|te[rn]?)(.{3,})$"
# Smit and Smits, Jonge and Jong, Hendrik and Hendrikus.
_SURNAME_ENDING, _GIVEN_ENDING = r"(?:e?s|se|e|ens?)$", r"(?:[iu]s|es|je|a|e)$"


def listed_pairs(vocabulary: Vocabulary, lexicon: Lexicon) -> pl.DataFrame:
    """Rows of word and other, both ways round, for the variants that the lexicon lists."""
    lists: dict[bool, Iterable[tuple[str, str]]] = {True: lexicon.given_variants, False: lexicon.surname_variants}
    rows = [(is_given, *pair) for is_given, pairs in lists.items() for pair in pairs]
    listed = pl.DataFrame(rows, {"is_given": pl.Boolean, "folded": pl.String, "variant": pl.String}, orient="row")
    words = vocabulary.words.select("word", "is_given", "folded")
    # Where words are compared unfolded, the spellings of one name are variants too.
    listed = pl.concat([listed, words.select("is_given", "folded", variant="folded").unique()])
    others = words.rename({"word": "other", "folded": "variant"})
    found = listed.join(words, on=["is_given", "folded"]).join(others, on=["is_given", "variant"])
    return both_ways(found.filter(pl.col("word") != pl.col("other")).with_columns(level=pl.lit(at.VARIANT, pl.Int32)))


def jaro_winkler_pairs(vocabulary: Vocabulary, bounds: Sequence[float], threads: int) -> pl.DataFrame:
    """Words that are unlike, far or near: at or above the three rising `bounds` of Jaro-Winkler similarity."""
    found = [pl.DataFrame(schema=_PAIR)]
    for words in vocabulary.words.filter(~pl.col("is_initial")).partition_by("is_given"):
        texts, numbers = words["text"].to_list(), words["word"].to_numpy()
        for start in range(0, len(texts), _WORDS_AT_ONCE):
            some = texts[start : start + _WORDS_AT_ONCE]
            scores = process.cdist(
                some, texts[start:], scorer=JaroWinkler.similarity, score_cutoff=bounds[0], workers=threads
            )
            rows, columns = np.nonzero(scores)
            levels = at.UNLIKE - np.searchsorted(np.array(bounds[1:], np.float32), scores[rows, columns], "right")
            found.append(pl.DataFrame([numbers[start + rows], numbers[start + columns], levels], _PAIR))
    return both_ways(pl.concat(found).filter(pl.col("word") < pl.col("other")))


def both_ways(pairs: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([pairs.select(*_PAIR), pairs.select(word="other", other="word", level="level")])


def spelling_pairs(vocabulary: Vocabulary) -> pl.DataFrame:
    """Words that differ by an ending, or by one or two edits. They meet on a deleted letter, a sound or a stem."""
    words = vocabulary.words.filter(~pl.col("is_initial"), pl.col("text").str.len_chars() <= _LONGEST_WORD)
    text = pl.col("text")
    stem = (
        pl.when("is_given").then(text.str.replace(_GIVEN_ENDING, "")).otherwise(text.str.replace(_SURNAME_ENDING, ""))
    )
    words = words.with_columns(stem=pl.when(stem.str.len_chars() > 2).then(stem).otherwise(text))
    forms = pl.concat([words.select("word", "is_given", text=name) for name in ("text", "written")]).unique()
    cut = forms.with_columns(at=pl.int_ranges(text.str.len_chars() + 1)).explode("at")
    keys = pl.concat(
        [
            cut.select("word", "is_given", key=text.str.slice(0, "at") + text.str.slice(pl.col("at") + 1)),
            words.select("word", "is_given", key="sound"),
            words.select("word", "is_given", key="stem"),
        ]
    )
    keys = keys.unique().filter(pl.len().over("key", "is_given").is_between(2, _LARGEST_NEIGHBOURHOOD))
    pairs = keys.join(keys.rename({"word": "other"}), on=["key", "is_given"]).filter(pl.col("word") < pl.col("other"))
    sides = words.select("word", "text", "stem", "written")
    pairs = (
        pairs.select("word", "other").unique().join(sides, on="word").join(sides.rename({"word": "other"}), on="other")
    )
    folded, written = (
        process.cpdist(pairs[name].to_list(), pairs[f"{name}_right"].to_list(), scorer=OSA.distance).astype(np.int32)
        for name in ("text", "written")
    )
    edits = pl.lit(pl.Series(np.minimum(folded, written)))
    longest = pl.max_horizontal(pl.col("text", "text_right").str.len_chars())
    level = (
        pl.when(pl.col("stem") == pl.col("stem_right"))
        .then(at.VARIANT)
        .when(edits == 1)
        .then(at.NEAR)
        .when((edits <= 2 + (longest > 8)) & (longest >= _SHORTEST_FOR_TWO_EDITS))
        .then(at.FAR)
    )
    return both_ways(pairs.select("word", "other", level=level.cast(pl.Int32)).drop_nulls())


def glued_pairs(vocabulary: Vocabulary) -> pl.DataFrame:
    """A surname with its prefix written onto it: Dutoit and Du Toit."""
    surnames = vocabulary.words.filter(~pl.col("is_given"))
    glued = surnames.select(other="word", text=pl.col("text").str.extract(_GLUED))
    return both_ways(glued.join(surnames, on="text").with_columns(level=pl.lit(at.VARIANT, pl.Int32)))


def misspelt_variants(spellings: pl.DataFrame, variants: pl.DataFrame) -> pl.DataFrame:
    """A slip of one name is far from that name's variants: Johannis from Jan. Listed names never chain."""
    slips = spellings.filter(pl.col("level") <= at.NEAR).join(variants, on="word", how="anti")
    through = slips.join(variants, left_on="other", right_on="word")
    return both_ways(through.select("word", other="other_right", level=pl.lit(at.FAR, pl.Int32)))


def likeness_tables(vocabulary: Vocabulary, pairs: pl.DataFrame) -> tuple[Array, Array]:
    """The `words` and `alike` arrays of a world."""
    pairs = pairs.group_by("word", "other").agg(pl.col("level").min()).sort("word", "other")
    words = np.zeros((vocabulary.words.height + 1, 3), np.int32)
    words[:, at.ALIKE_START] = np.searchsorted(pairs["word"].to_numpy(), np.arange(len(words)))
    words[:-1, at.LETTER] = vocabulary.words["letter"].to_numpy()
    words[:-1, at.IS_INITIAL] = vocabulary.words["is_initial"].to_numpy()
    return words, np.array(pairs.select("other", "level").to_numpy(), np.int32, order="C")
