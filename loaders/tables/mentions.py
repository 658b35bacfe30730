"""Mapped rows as mentions. IRIs come from a row's own id, else from its content, and never from its position."""

import polars as pl

from recon.loaders.pico import as_pico
from recon.loaders.pico.columns import EVENT_COLUMNS, PERSON_COLUMNS, SOURCE_COLUMNS
from recon.loaders.tables.headers import NAMING, is_of_a_record
from recon.rdf.terms import digests
from recon.vocab import MINTED_OBSERVATION, MINTED_RECORD

_SUBJECTS = ("child", "deceased")
_OWN_KIN = {"father": ("sdo:parent", "m"), "mother": ("sdo:parent", "f"), "partner": ("sdo:spouse", None)}
_OF_OPEN_ARCHIEVEN = r"^https?://(?:www\.)?openarch(?:ieven)?\.nl/(\w+:[\w-]+)"


def persons_in(columns: list[str]) -> list[str]:
    """Those who have a column for a name. The empty text is the person whom the headers do not specify."""
    return list(dict.fromkeys(name.rpartition(".")[0] for name in columns if name.rpartition(".")[2] in NAMING))


def with_keys(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `content`, a digest of the row, and `group`, which the rows of one record share."""
    said = (pl.lit(f"{name}=") + pl.col(name) for name in sorted(rows.columns))
    rows = rows.with_columns(
        content=digests(rows.select(pl.concat_str(said, separator="\n", ignore_nulls=True)).to_series())
    )
    stated = [pl.col("record")] if "record" in rows.columns else []
    stated += [pl.col("url").str.extract(_OF_OPEN_ARCHIEVEN)] if "url" in rows.columns else []
    rows = rows.with_columns(record=pl.coalesce(*stated, pl.lit(None, pl.String)))
    return rows.with_columns(group=pl.coalesce("record", *(["id"] if "id" in rows.columns else []), "content"))


def rows_as_pico(rows: pl.DataFrame, scope: str) -> bytes:
    """`rows` has whole groups."""
    persons = persons_in(rows.columns)
    rows = _with_iris(rows.sort("group", "content"), scope)
    main = "" if "" in persons else next((person for person in _SUBJECTS if person in persons), None)
    of_record = [name for name in (*EVENT_COLUMNS, *SOURCE_COLUMNS) if name in rows.columns]
    tables = {person: _of_person(rows, person, person == main, "" in persons, of_record) for person in persons}
    mentions = _with_event_type(pl.concat(tables.values(), how="diagonal"))
    scans = None
    if "scan" in rows.columns:
        unknown = dict.fromkeys(("position", "viewer", "preview"), pl.lit(None, pl.String))
        scans = rows.filter(pl.col("scan").str.starts_with("http")).select("record", image="scan", **unknown)
    return as_pico(mentions, scans, _own_kin(tables) if "" in persons else None)


def _safe(rows: pl.DataFrame, key: pl.Expr) -> pl.Series:
    """A key that is no plain word becomes its digest."""
    keys = rows.select(key).to_series()
    odd = (~keys.str.contains(r"^[A-Za-z0-9_.-]{1,64}$")).arg_true()
    return keys.scatter(odd, digests(keys.gather(odd))) if len(odd) else keys


def _with_iris(rows: pl.DataFrame, scope: str) -> pl.DataFrame:
    own = pl.col("id") if "id" in rows.columns else pl.lit(None, pl.String)
    rows = rows.with_columns(own=own).with_columns(own=pl.when(pl.len().over("group", "own") == 1).then("own"))
    repeat = pl.int_range(pl.len()).over("group", "content")
    row = pl.coalesce(
        "own", pl.col("content") + pl.when(repeat > 0).then("-" + repeat.cast(pl.String)).otherwise(pl.lit(""))
    )
    # Certificates are numbered anew each year, so one number with several dates, places or kinds is several records.
    columns = (name for name in (*EVENT_COLUMNS, "source_date", "source_type") if name in rows.columns)
    event = [pl.col(name).str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\W", "") for name in columns]
    is_reused = pl.any_horizontal(pl.lit(False), *(each.drop_nulls().n_unique().over("group") > 1 for each in event))
    record = (
        pl.when(is_reused).then(pl.concat_str("record", *event, separator="\n", ignore_nulls=True)).otherwise("record")
    )
    rows = rows.with_columns(
        row=_safe(rows, row), key=_safe(rows, pl.when(pl.col("record").is_not_null()).then(record))
    )
    return rows.with_columns(
        record=f"{MINTED_RECORD}{scope}:" + pl.coalesce("key", "row"),
        row=f"{MINTED_OBSERVATION}{scope}:" + pl.concat_str("key", "row", separator=":", ignore_nulls=True),
    )


def _of_person(
    rows: pl.DataFrame, person: str, is_main: bool, has_unspecified: bool, of_record: list[str]
) -> pl.DataFrame:
    """Columns that name no person are the main person's."""
    own = {name: name for name in rows.columns if is_main and "." not in name and not is_of_a_record(name)}
    own |= {name.rpartition(".")[2]: name for name in rows.columns if person and name.startswith(f"{person}.")}
    facts = {field: pl.col(name) for field, name in own.items() if field in PERSON_COLUMNS}
    if "street" in own:
        street = pl.concat_str(
            *(own[field] for field in ("street", "house_number") if field in own), separator=" ", ignore_nulls=True
        )
        facts["residence"] = pl.concat_str(
            pl.when(pl.col(own["street"]).is_not_null()).then(street),
            facts.get("residence", pl.lit(None, pl.String)),
            separator=", ",
            ignore_nulls=True,
        )
    if has_unspecified and person in _OWN_KIN:
        facts["sex"] = pl.coalesce(facts.get("sex", pl.lit(None)), pl.lit(_OWN_KIN[person][1], pl.String))
        facts["role"] = pl.lit(None, pl.String)
    elif person or "role" not in facts:
        facts["role"] = pl.lit(person.replace("_", " ") or "person")
    is_there = pl.any_horizontal(
        pl.col(name).is_not_null()
        for field, name in own.items()
        if field in NAMING or (is_main and field in PERSON_COLUMNS)
    )
    return rows.filter(is_there).select(
        "record", "row", *of_record, iri=pl.col("row") + (person and f":{person}"), **facts
    )


def _with_event_type(mentions: pl.DataFrame) -> pl.DataFrame:
    """Where no column says it, a child with a date of baptism is in a baptism."""
    if {"event_type", "source_type"} & set(mentions.columns):
        return mentions
    signs = (("child", "baptism_date", "Doop"), ("deceased", "burial_date", "Begraven"))
    kinds = [
        pl.when((pl.col("role") == role) & pl.col(date).is_not_null()).then(pl.lit(kind))
        for role, date, kind in signs
        if date in mentions.columns
    ]
    return mentions.with_columns(event_type=pl.coalesce(kinds)) if kinds else mentions


def _own_kin(tables: dict[str, pl.DataFrame]) -> pl.DataFrame | None:
    """A father, mother or partner on a person's row is that person's, whoever else is in the record."""
    links = [("", person, kin) for person, (kin, _) in _OWN_KIN.items()] + [("father", "mother", "sdo:spouse")]
    found = [
        tables[one]
        .select("row", "iri")
        .join(tables[other].select("row", relative="iri"), on="row")
        .select("iri", kin=pl.lit(kin), relative="relative")
        for one, other, kin in links
        if one in tables and other in tables
    ]
    return pl.concat(found) if found else None
