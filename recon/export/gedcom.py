"""The families as GEDCOM 5.5.1 in UTF-8, which is the form that most programs read."""

from collections.abc import Iterator
from typing import IO

import polars as pl

from recon import __version__
from recon.config import Dataset
from recon.rdf.terms import person_iri
from recon.reconstruct.columns import ATTESTED, PART, STATED_NAME, by_sex, shown_score
from recon.reconstruct.families import Tables, families
from recon.vocab import Minter

_MONTHS = dict(enumerate(("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"), 1))
_EVENTS = {"birth": "BIRT", "baptism": "CHR", "death": "DEAT", "burial": "BURI"}
_FORM = "1 GEDC\n2 VERS 5.5.1\n2 FORM LINEAGE-LINKED\n1 CHAR UTF-8"
_PERSONS_AT_ONCE = 40_000


def write_gedcom(tables: Tables, kin: pl.LazyFrame, minter: Minter, dataset: Dataset, output: IO[bytes]) -> None:
    for records in _records(tables, kin, minter, dataset):
        records.write_csv(output, include_header=False, quote_style="never")


def _records(tables: Tables, kin: pl.LazyFrame, minter: Minter, dataset: Dataset) -> Iterator[pl.DataFrame]:
    head = f"0 HEAD\n1 SOUR recon\n2 VERS {__version__}\n1 SUBM @U1@\n{_FORM}"
    yield pl.select(
        _lines(
            pl.lit(head),
            _text(1, "NOTE", pl.lit(" ".join(filter(None, (dataset.name, dataset.license))))),
            pl.lit("0 @U1@ SUBM"),
            _text(1, "NAME", pl.lit(dataset.publisher or "recon")),
        )
    )
    couples, children = families(tables, kin)
    links = pl.concat(
        [
            children.select(person="child", line=_pointer("FAMC", "F", "family")),
            *(
                couples.select(person=end, line=_pointer("FAMS", "F", "family")).drop_nulls()
                for end in ("one", "other")
            ),
            tables["occupations"].select("person", line=_text(1, "OCCU", pl.col("occupation"))).collect(),
        ]
    )
    mention = pl.concat_str(STATED_NAME, PART, ATTESTED, separator=", ", ignore_nulls=True)
    members = tables["observations"].select("person", "source", "iri", "confidence", mention=mention).collect()
    for persons in tables["persons"].collect().iter_slices(_PERSONS_AT_ONCE):
        is_here = pl.col("person").is_between(persons["person"][0], persons["person"][-1])
        more = pl.concat([links.filter(is_here), members.filter(is_here).select("person", line=_citation())])
        more = more.drop_nulls().group_by("person").agg(more=pl.col("line").str.join("\n"))
        yield persons.join(more, on="person", how="left", maintain_order="left").select(_individual(minter))
    kids = children.group_by("family").agg(kids=_pointer("CHIL", "I", "child").str.join("\n"))
    yield couples.join(kids, on="family", how="left", maintain_order="left").select(
        _lines(
            pl.format("0 @F{}@ FAM", "family"),
            _pointer("HUSB", "I", "one"),
            _pointer("WIFE", "I", "other"),
            pl.col("kids"),
            _event("MARR", _date("date"), pl.col("place")),
        )
    )
    yield _sources(tables["observations"])
    yield pl.select(pl.lit("0 TRLR"))


def _lines(*lines: pl.Expr) -> pl.Expr:
    return pl.concat_str(lines, separator="\n", ignore_nulls=True)


def _pointer(tag: str, kind: str, column: str) -> pl.Expr:
    return pl.format(f"1 {tag} @{kind}{{}}@", column)


def _text(level: int, tag: str, value: pl.Expr) -> pl.Expr:
    """A line has at most 255 characters, and continues in CONC. Readers trim, so the break is not at a space."""
    one_line = value.str.replace_all(r"[\p{Cc}\u2028\u2029]+", " ").str.strip_chars()
    pieces = one_line.str.replace_all("@", "@@", literal=True).str.replace_all(
        r"(.{150,200}[^ @])([^ @])", f"${{1}}\n{level + 1} CONC ${{2}}"
    )
    return pl.when(one_line != "").then(f"{level} {tag} " + pieces)


def _date(column: str) -> pl.Expr:
    date = pl.col(column)
    month = (date // 100 % 100).replace_strict(_MONTHS, default=None)
    parts = pl.concat_str(
        pl.when(date % 100 > 0).then(date % 100), month, date // 10000, separator=" ", ignore_nulls=True
    )
    return pl.when(date.is_not_null()).then(parts)


def _event(tag: str, date: pl.Expr, place: pl.Expr) -> pl.Expr:
    details = _lines("2 DATE " + date, _text(2, "PLAC", place))
    return pl.when(details != "").then(f"1 {tag}\n" + details)


def _individual(minter: Minter) -> pl.Expr:
    given, family = (
        part.str.replace_all("/", " ", literal=True)
        for part in (pl.concat_str("given", "patronym", separator=" ", ignore_nulls=True), pl.col("family"))
    )
    name = pl.coalesce(pl.format("{} /{}/", given, family), pl.col("name").str.replace_all("/", " ", literal=True))
    dates = {event: _date(event) for event in _EVENTS}
    dates["birth"] = pl.coalesce(
        dates["birth"], pl.when(pl.col("baptism").is_null()).then(pl.format("ABT {}", "born_about"))
    )
    places = {
        event: pl.col(f"{event}_place") if event in ("birth", "death") else pl.lit(None, pl.String) for event in _EVENTS
    }
    events = {event: _event(tag, dates[event], places[event]) for event, tag in _EVENTS.items()}
    events["death"] = pl.coalesce(events["death"], pl.when("is_dead").then(pl.lit("1 DEAT Y")))
    return _lines(
        pl.format("0 @I{}@ INDI", "person"),
        _text(1, "NAME", name),
        "1 SEX " + by_sex("sex", "M", "F").fill_null("U"),
        *events.values(),
        _text(1, "NOTE", person_iri(minter)),
        pl.col("more"),
    )


def _citation() -> pl.Expr:
    """An observation without a record is cited by a note alone."""
    note = pl.concat_str(
        "iri", pl.format("confidence {}", shown_score("confidence")), separator=", ", ignore_nulls=True
    )
    cited = _lines(
        _pointer("SOUR", "S", "source"), _text(2, "PAGE", pl.col("mention").str.head(140)), _text(2, "NOTE", note)
    )
    return pl.when(pl.col("source").is_not_null()).then(cited).otherwise(_text(1, "NOTE", note))


def _sources(observations: pl.LazyFrame) -> pl.DataFrame:
    unnamed = pl.concat_str(
        pl.col("kind").cast(pl.String).fill_null("record"), ATTESTED, separator=", ", ignore_nulls=True
    )
    records = observations.drop_nulls("source").unique("source", keep="first").sort("source")
    link = pl.coalesce("url", pl.when(~pl.col("record").str.starts_with("_:")).then("record"))
    return records.select(
        _lines(
            pl.format("0 @S{}@ SOUR", "source"),
            _text(1, "TITL", pl.coalesce("source_title", unnamed)),
            _text(1, "NOTE", link),
        )
    ).collect()
