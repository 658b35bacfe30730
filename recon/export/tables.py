"""The result as tables for statistics, with a codebook."""

from pathlib import Path

import polars as pl

from recon.config import read_toml
from recon.data import DATA
from recon.export.spreadsheet import save_csv
from recon.normalise.dates import YEAR, iso
from recon.parquet import write_parquet
from recon.rdf.terms import person_iri
from recon.reconstruct.columns import ATTESTED, PART, STATED_NAME, by_sex, shown_score
from recon.reconstruct.families import Tables, families, parents, weddings
from recon.reconstruct.values import DATES
from recon.vocab import Minter

CODEBOOK = read_toml(DATA / "codebook.toml")
_TYPES = {pl.String: "text", pl.Boolean: "boolean", pl.Float64: "decimal"}


def write_tables(tables: Tables, kin: pl.LazyFrame, minter: Minter, folder: Path, extension: str) -> None:
    persons = tables["persons"].select("person", iri=person_iri(minter)).collect()

    def iri(column: str) -> pl.Expr:
        return pl.col(column).replace_strict(persons["person"], persons["iri"], default=None)

    couples = families(tables, kin)[0].lazy().drop_nulls(["one", "other"])
    found = {
        "persons": _persons(tables).with_columns(person=iri("person")),
        "couples": couples.with_columns(
            person_a=iri("one"), person_b=iri("other"), marriage_date=iso(pl.col("date")), marriage_place="place"
        ),
        "parent_child": parents(tables)
        .sort("person", "relative")
        .with_columns(
            parent=iri("relative"), child=iri("person"), role=by_sex("sex", "father", "mother").fill_null("parent")
        ),
        "events": _events(tables, kin).with_columns(person=iri("person"), partner=iri("relative")),
        "observations": _observations(tables).with_columns(person=iri("person")),
    }
    codebook = []
    folder.mkdir(exist_ok=True)
    for name, rows in found.items():
        rows = rows.select(*CODEBOOK[name]).with_columns(pl.selectors.integer().cast(pl.Int32))
        (save_csv if extension == "csv" else write_parquet)(rows, folder / f"{name}.{extension}")
        codebook += [
            (name, column, _TYPES.get(kind.base_type(), "integer"), CODEBOOK[name][column])
            for column, kind in rows.collect_schema().items()
        ]
    save_csv(pl.DataFrame(codebook, ("table", "column", "type", "meaning"), orient="row"), folder / "codebook.csv")


def _persons(tables: Tables) -> pl.LazyFrame:
    jobs = tables["occupations"].group_by("person").agg(occupations=pl.col("occupation").str.join("; "))
    born = pl.coalesce("birth", "baptism") // 10000
    return (
        tables["persons"]
        .join(jobs, on="person", how="left", maintain_order="left")
        .with_columns(
            given_name="given",
            surname_prefix="prefix",
            surname="base_surname",
            sex=by_sex("sex"),
            birth_date=iso(pl.col("birth")),
            birth_year=pl.coalesce(born, "born_about"),
            birth_year_is_estimated=born.is_null() & pl.col("born_about").is_not_null(),
            death_date=iso(pl.col("death")),
            death_year=pl.coalesce("death", "burial") // 10000,
            observations="members",
            lowest_confidence=_score("lowest_confidence"),
        )
    )


def _score(column: str) -> pl.Expr:
    return shown_score(column).cast(pl.Float64).round(3)


def _events(tables: Tables, kin: pl.LazyFrame) -> pl.LazyFrame:
    vital = (
        tables["persons"].select("person", pl.col(f"^{name}_place$").alias("place"), event=pl.lit(name), date=name)
        for name in DATES
    )
    events = pl.concat([*vital, weddings(tables, kin)], how="diagonal").drop_nulls("date")
    return events.sort("person", "date", "event", "relative").with_columns(
        year=pl.col("date") // 10000, date=iso(pl.col("date"))
    )


def _observations(tables: Tables) -> pl.LazyFrame:
    return tables["observations"].with_columns(
        observation="iri",
        confidence=_score("confidence"),
        name=STATED_NAME,
        date=ATTESTED,
        kind=pl.col("kind").cast(pl.String),
        part=PART,
        age=pl.col("least_age") // YEAR,
        place="record_place",
        record=pl.when(~pl.col("record").str.starts_with("_:")).then("record"),
    )
