"""The distinct names as a small graph, which the blocking queries read."""

from collections.abc import Callable, Iterable

import polars as pl

from recon.match import layout as at
from recon.match.vocabulary import Vocabulary
from recon.normalise.dates import FIRST_YEAR, LAST_YEAR
from recon.normalise.distinct import number_distinct
from recon.vocab import term

# From N-Triples and the names of passes to each pass's rows of part, name and key.
KeyFinder = Callable[[pl.Series, Iterable[str]], dict[str, pl.DataFrame]]


def name_graph(vocabulary: Vocabulary, variants: pl.DataFrame) -> pl.Series:
    """Lines of N-Triples about words `<w:1>`, surnames `<s:1>` and years `<y:1850>`. Short terms decode quickly."""
    words = vocabulary.words.with_columns(number_distinct(vocabulary.words["sound"])[0])
    given = words.filter("is_given")
    counts = vocabulary.names.filter(column="surname").group_by(surname="form").agg(pl.col("mentions").sum())
    forms = vocabulary.forms[counts["surname"].to_numpy()]
    each = pl.concat(
        counts.with_columns(word=forms[:, place], length=forms[:, at.LENGTH]).filter(pl.col("length") > place)
        for place in range(at.FORM_WORDS)
    ).join(words.select("word", "sound", "letter"), on="word", maintain_order="left")
    whole = each.group_by("surname").agg(
        pl.col("sound").cast(pl.String).str.join(" "), pl.col("letter", "length").first()
    )
    whole = whole.with_columns(number_distinct(whole["sound"])[0])
    sounds = each.select("word", "sound").unique()
    variants = variants.join(sounds, on="word").join(sounds.rename({"word": "other"}), on="other")
    variants = variants.filter(pl.col("sound") != pl.col("sound_right")).select("word", "other").unique()
    mentions = each.join(variants, on="word", how="semi").group_by("word").agg(pl.col("mentions").sum())
    # A word points only to commoner ones, or a common surname would need a key for each of its misspellings.
    variants = variants.join(mentions, on="word").join(mentions.rename({"word": "other"}), on="other")
    variants = variants.filter(pl.col("mentions") <= pl.col("mentions_right"))
    doubled = sounds.join(each.filter(pl.col("length") > 1), on="sound", how="semi")
    needed = pl.concat([doubled["word"], mentions["word"]]).implode()
    years = pl.DataFrame({"year": range(FIRST_YEAR, LAST_YEAR + 1)})
    word, surname = pl.format("<w:{}>", "word"), pl.format("<s:{}>", "surname")
    statements = (
        (given, word, "givenSound", _integer("sound")),
        (given, word, "initial", _integer("letter")),
        (whole, surname, "surnameSound", _integer("sound")),
        (whole, surname, "surnameInitial", _integer("letter")),
        (whole.filter(pl.col("length") > 1), surname, "isDouble", pl.lit(f'"true"^^{term("xsd:boolean")}')),
        (each.filter(pl.col("word").is_in(needed)), surname, "word", word),
        (doubled, word, "wordSound", _integer("sound")),
        (variants, word, "commonerVariant", pl.format("<w:{}>", "other")),
        (mentions, word, "mentions", _integer("mentions")),
        (years, pl.format("<y:{}>", "year"), "year", _integer("year")),
    )
    return pl.concat(
        rows.select(line=pl.format("{} {} {} .", node, pl.lit(term(f"recon:{name}")), value))["line"]
        for rows, node, name, value in statements
        if rows.height
    )


def _integer(column: str) -> pl.Expr:
    return pl.format('"{}"^^{}', column, pl.lit(term("xsd:integer")))
