"""The name columns of the observation table."""

import re
from functools import partial

import polars as pl

from recon.normalise.distinct import map_distinct, map_distinct_rows
from recon.normalise.lexicon import Lexicon
from recon.normalise.name_parts import is_institution, parse_family, parse_given, parse_patronym
from recon.normalise.name_text import WIDOW, NameSplitter, WrittenName
from recon.normalise.spelling import fold_given, plain
from recon.normalise.statements import Statements

_WRITTEN = dict.fromkeys((f"written_{part}" for part in WrittenName._fields), pl.String)
_GIVEN = {"given": pl.String, "father_in_given": pl.String, "stray_surname": pl.String}
_FAMILY = {
    "prefix_words": pl.Int8,
    "prefix": pl.String,
    "surname": pl.String,
    "father_in_family": pl.String,
    "is_patronymic": pl.Boolean,
}
_SIGHTINGS_OF_A_GIVEN_NAME = 3


def stated_names(statements: Statements, nodes: pl.Series) -> pl.DataFrame:
    """The name of each observation as its source states it. PNV parts outrank flat properties."""
    name_nodes = statements.links("name_node")

    def part(field: str) -> pl.Series:
        own = statements.text(field)
        if own.count() and name_nodes.height:
            own = own.fill_null(
                statements.spread(name_nodes.with_columns(text=own.gather(name_nodes["target"])), "text")
            )
        return own.gather(nodes)

    fields = "literal_name pnv_given initials patronym prefix title base_surname pnv_surname given family"
    parts = pl.DataFrame({field: part(field) for field in fields.split()})
    # The prose of the PiCo specification lists pnv:prefix, which in PNV is a title, for the surname's prefix.
    prefix = pl.coalesce(
        "prefix", pl.when(pl.col("title").str.contains(r"(?i)^(v[ao]n|de[nr]?|te[nr]?)\b")).then("title")
    )
    from_parts = pl.concat_str(prefix, "base_surname", separator=" ", ignore_nulls=True)
    has_all_parts = pl.col("base_surname").is_not_null() & (prefix.is_not_null() | pl.col("family").is_null())
    return parts.select(
        stated_name=pl.coalesce(statements.text("name").gather(nodes), "literal_name"),
        stated_given=pl.coalesce("pnv_given", "given", "initials"),
        stated_patronym="patronym",
        stated_family=pl.coalesce(pl.when(has_all_parts).then(from_parts), "family", "pnv_surname"),
    )


def with_parsed_names(rows: pl.DataFrame, lexicon: Lexicon, sightings: pl.DataFrame) -> pl.DataFrame:
    """Adds the written parts of each name, and the plain `given`, `surname` and `patronym` that are compared."""
    splitter = NameSplitter(lexicon, _corpus_given_names(sightings))
    rows = rows.hstack(_written_names(rows, splitter))
    rows = rows.hstack(map_distinct_rows(rows.select("written_given"), partial(parse_given, splitter), _GIVEN))
    patronym = pl.coalesce("stated_patronym", "written_patronym")
    family = rows.select(pl.coalesce("written_family", patronym))
    rows = rows.hstack(map_distinct_rows(family, partial(parse_family, splitter), _FAMILY))
    father = map_distinct(rows.select(patronym).to_series(), partial(parse_patronym, splitter), pl.String)
    is_bare = pl.col("stated_given").is_null() & pl.col("recorded_sex").is_null() & ~pl.col("has_relatives")
    bare_names = rows.select(pl.when(is_bare).then(pl.coalesce("stated_name", "stated_family"))).to_series()
    surname = pl.concat_str("stray_surname", "surname", separator=" ", ignore_nulls=True)
    return rows.with_columns(
        written_patronym=patronym,
        surname=pl.when(surname != "").then(surname),
        patronym=pl.coalesce(father, "father_in_given", "father_in_family"),
        husband_given=map_distinct(
            rows["written_husband_given"], lambda text: parse_given(splitter, text).given, pl.String
        ),
        husband_surname=map_distinct(
            rows["written_husband_family"], lambda text: parse_family(splitter, text).surname, pl.String
        ),
        is_widow=pl.coalesce("stated_name", "stated_given").str.contains(WIDOW).fill_null(False),
        is_institution=pl.col("is_institution")
        | map_distinct(bare_names, partial(is_institution, splitter, lexicon), pl.Boolean).fill_null(False),
    ).drop("father_in_given", "father_in_family", "stray_surname", "written_husband_given", "written_husband_family")


def _written_names(rows: pl.DataFrame, splitter: NameSplitter) -> pl.DataFrame:
    """Most names are just their stated parts in a row; only the others go through the splitter."""
    parts = pl.concat_str("stated_given", "stated_patronym", "stated_family", separator=" ", ignore_nulls=True)
    is_plain = (pl.coalesce("stated_name", parts) == parts) & ~parts.str.contains(rf"{WIDOW}|\bgeb")
    odd = rows.with_row_index().filter(~is_plain)
    stated = odd.select("stated_name", "stated_given", "stated_family", is_newborn=pl.col("part") == "newborn")
    split = map_distinct_rows(stated, splitter.split, _WRITTEN).with_columns(odd["index"])
    same = (
        rows.with_row_index()
        .filter(is_plain)
        .select("index", written_given="stated_given", written_family="stated_family")
    )
    written = pl.concat([split, same], how="diagonal").sort("index").drop("index")
    is_the_patronym = pl.col("written_family") == rows["stated_patronym"]
    return written.with_columns(written_family=pl.when(is_the_patronym).then(None).otherwise("written_family"))


def first_word_sightings(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows of a word, and the `len` of the names that begin with it."""
    uninverted = pl.when(pl.col("stated_name").str.contains(r"^[^,]+ [^,]+$")).then("stated_name")
    first = pl.coalesce("stated_given", uninverted).str.extract(r"^(\p{Lu}\p{L}{2,})(?: |$)").alias("word")
    return rows.select(first).drop_nulls().group_by("word").len()


def _corpus_given_names(sightings: pl.DataFrame) -> set[str]:
    words = sightings.group_by("word").sum().filter(pl.col("len") >= _SIGHTINGS_OF_A_GIVEN_NAME)["word"]
    return {fold_given(plain(word)) for word in words if not re.match(WIDOW, word)}
