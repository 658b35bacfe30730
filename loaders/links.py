"""The CSV files of LINKS: persons, and where they are given, registrations and locations."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from recon.loaders.pico import as_pico
from recon.loaders.reading import Reading
from recon.loaders.staging import Stage
from recon.vocab import MINTED_OBSERVATION, MINTED_RECORD

_ROLE_NAMES = (
    *("Kind", "Moeder", "Vader", "Bruid", "Moeder van de bruid", "Vader van de bruid"),
    *("Bruidegom", "Moeder van de bruidegom", "Vader van de bruidegom", "Overledene", "Partner"),
)
ROLES = {str(number): name for number, name in enumerate(_ROLE_NAMES, 1)}
_EVENTS = {
    code: name
    for codes, name in {"1g": "Geboorte", "2h": "Huwelijk", "3o": "Overlijden", "4s": "Echtscheiding"}.items()
    for code in codes
}
_PLACE_NAMES = ("location", "location_name", "name", "municipality", "plaats", "gemeente")
_AGE_UNITS = ("jaar", "maanden", "weken", "dagen")


def links_table(columns: Sequence[str]) -> str | None:
    """Which of the three files has these columns, written in lower case with underscores."""
    if {"id_person", "id_registration", "role"} <= set(columns):
        return "persons"
    if "id_registration" in columns and {"registration_maintype", "registration_type"} & set(columns):
        return "registrations"
    return "locations" if "location_no" in columns and set(_PLACE_NAMES) & set(columns) else None


def links_table_in(head: str) -> str | None:
    """As `links_table`, from the first lines of a file."""
    tables = (links_table(re.findall(r"\w+", line.lower())) for line in head.splitlines())
    return next(filter(None, tables), None)


def age_in_words(*columns: str) -> pl.Expr:
    """From years, months, weeks and days. A 0 fills what is not stated, unless it is the only number."""
    counts = [pl.col(name).cast(pl.Float64, strict=False).cast(pl.Int32, strict=False) for name in columns]
    is_infant = (counts[0] == 0) & pl.all_horizontal(count.is_null() for count in counts[1:])
    parts = (
        pl.when(count > 0).then(count.cast(pl.String) + f" {unit}")
        for count, unit in zip(counts, _AGE_UNITS, strict=True)
    )
    return pl.when(is_infant).then(pl.lit("0 jaar")).otherwise(pl.concat_str(parts, separator=" ", ignore_nulls=True))


class LinksConverter:
    def __init__(self, reading: Reading, scope: str) -> None:
        self._reading, self._scope = reading, scope
        self._rows, self._places = Stage(reading.scratch), dict[str, str]()

    def add(self, table: str, rows: pl.DataFrame) -> None:
        if table == "locations":
            name = pl.coalesce(name for name in _PLACE_NAMES if name in rows.columns)
            self._places |= dict(rows.select("location_no", name).drop_nulls().iter_rows())
            return

        def cell(name: str) -> pl.Expr:
            return pl.col(name) if name in rows.columns else pl.lit(None, pl.String)

        def place(event: str) -> pl.Expr:
            return cell(f"{event}_location")

        def date(event: str) -> pl.Expr:
            year, month, day = (cell(f"{event}_{part}") for part in ("year", "month", "day"))
            parts = pl.when(year != "0").then(pl.format("{}-{}-{}", year, month.fill_null("0"), day.fill_null("0")))
            return pl.coalesce(parts, pl.when(cell(f"{event}_date").str.contains("[1-9]")).then(cell(f"{event}_date")))

        rows = rows.with_columns(cell(f"age_{unit}").alias(f"age_{unit}") for unit in ("year", "month", "week", "day"))
        key = f"{self._scope}:" + pl.col("id_registration")
        columns = {
            "record": MINTED_RECORD + key,
            "event_type": pl.coalesce(cell("registration_maintype"), cell("registration_type"))
            .str.to_lowercase()
            .replace(_EVENTS),
            "source_date": date("registration"),
            "source_place": cell("registration_location"),
            "identifier": pl.col("id_registration"),
        }
        if table == "persons":
            same = {name: cell(name) for name in ("prefix", "sex", "occupation")}
            columns |= same | {
                "iri": MINTED_OBSERVATION + key + ":" + pl.col("id_person"),
                "role": pl.col("role").replace(ROLES),
                "given": cell("firstname"),
                "surname": cell("familyname"),
                "remark": cell("civil_status"),
                "age": pl.when(cell("stillbirth").str.contains("^[yjYJ1]"))
                .then(pl.lit("levenloos"))
                .otherwise(age_in_words("age_year", "age_month", "age_week", "age_day")),
                "birth_date": date("birth"),
                "birth_place": cell("birth_location"),
                "death_date": date("death"),
                "death_place": cell("death_location"),
            }
            role = pl.col("role")
            for column, of in (("date", date), ("place", place)):
                own = pl.when(role == "1").then(of("birth")).when(role == "10").then(of("death"))
                columns[column] = own.otherwise(of("mar"))
        self._rows.add(rows.select(**columns))

    def finish(self) -> Iterator[bytes]:
        for rows in self._rows.groups("record"):
            if "iri" in rows.columns:
                place = pl.col("place", "source_place", "birth_place", "death_place").replace("0", None)
                yield as_pico(rows.with_columns(place.replace(self._places).str.replace(r"^\d+$", "locatie $0")))
