"""A row per observation of a plain PiCo N-Triples file, with relatives' names, for a linker that needs a table."""

import polars as pl

_TRIPLE = r'^<(?<iri>[^>]*)> <[^>]*[/#](?<property>\w+)> [<"](?<value>[^>"]*)'
_PREFIX = r"^(v\.d\.|van der|van den|van de|van 't|van|den|de|ter|'t) "
_OF_A_PERSON = ("givenName", "familyName", "name", "gender", "birthDate", "birthPlace", "hasAge", "address")
_RELATIVES = {"spouse": ("spouse", None), "father": ("parent", "Male"), "mother": ("parent", "Female")}


def flat_table(path):
    lines = pl.read_csv(path, separator="\x01", has_header=False, quote_char=None, new_columns=["line"])
    triples = lines.select(pl.col("line").str.extract_groups(_TRIPLE)).unnest("line")

    def values(name, column=None):
        return triples.filter(property=name).select("iri", pl.col("value").alias(column or name))

    rows = values("hadPrimarySource", "source")
    for name in _OF_A_PERSON:
        rows = rows.join(values(name).unique("iri"), on="iri", how="left")
    for name in ("dateCreated", "temporalCoverage"):
        rows = rows.join(values(name).rename({"iri": "source"}), on="source", how="left")
    rows = _with_sex(_with_compared_columns(rows))
    others = rows.select(other="iri", their_name=pl.col("given") + " " + pl.col("surname"), their_sex="sex")
    for column, (name, sex) in _RELATIVES.items():
        related = values(name, "other").join(others, on="other").filter(pl.col("their_sex") == sex if sex else True)
        first = related.sort("other").unique("iri", keep="first")
        rows = rows.join(first.select("iri", pl.col("their_name").alias(column)), on="iri", how="left")
    compared = ("given", "first", "surname", "sex", "born", "year", "birth_day", "birthPlace", "address", *_RELATIVES)
    return rows.sort("iri").select("iri", *compared).with_row_index("unique_id")


def _with_compared_columns(rows):
    year = pl.coalesce("dateCreated", "temporalCoverage").str.slice(0, 4).cast(pl.Int32)
    age = pl.col("hasAge").str.extract(r"^(\d+)(?: jaar)?$").cast(pl.Int32)
    family = pl.coalesce("familyName", pl.col("name").str.extract(r"(\S+)$")).str.to_lowercase()
    given = pl.col("givenName").str.to_lowercase()
    return rows.with_columns(
        given=given,
        first=given.str.extract(r"^(\S+)"),
        surname=family.str.replace(_PREFIX, "").str.replace_all("ij", "y"),
        year=year,
        born=pl.coalesce(pl.col("birthDate").str.slice(0, 4).cast(pl.Int32, strict=False), year - age),
        birth_day=pl.when(pl.col("birthDate").str.len_chars() == 10).then("birthDate"),
    )


def _with_sex(rows):
    usual = rows.drop_nulls(["gender", "first"]).group_by("first").agg(usual=pl.col("gender").mode().sort().first())
    return rows.join(usual, on="first", how="left").with_columns(
        sex=pl.coalesce("gender", "usual").str.extract(r"(\w+)$")
    )
