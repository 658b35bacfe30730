"""`show`: a person by IRI, and their life."""

from collections.abc import Sequence

import polars as pl

from recon.errors import NotFound
from recon.ledger.generation import Generation
from recon.match.explanation import feature_rows
from recon.match.layout import BIT
from recon.normalise.dates import YEAR, iso
from recon.rdf.terms import person_iri
from recon.reconstruct.columns import ATTESTED, PART, STATED_NAME, by_sex, shown_score
from recon.reconstruct.values import DATES, stated_values, with_disagreement
from recon.reports import Life, Row
from recon.vocab import Minter


def describe_persons(persons: pl.LazyFrame, generation: Generation) -> pl.LazyFrame:
    return persons.select(
        "person",
        iri=person_iri(Minter(generation.run["base_iri"])),
        id="id",
        name="name",
        sex=by_sex("sex"),
        **{name: iso(pl.col(name)) for name in DATES},
        **{name: name for name in ("birth_place", "death_place", "born_about", "first_year", "last_year", "members")},
        lowest_confidence=shown_score("lowest_confidence"),
        is_verified="is_verified",
    )


def persons_by_number(generation: Generation, numbers: Sequence[int]) -> dict[int, Row]:
    chosen = generation.rows("persons", "person", numbers)
    return {row.pop("person"): row for row in describe_persons(chosen.lazy(), generation).collect().to_dicts()}


def bare(iri: str) -> str:
    return iri.strip().strip("<>")


def adopted_ids(generation: Generation, test: pl.Expr) -> list[str]:
    found = pl.concat(generation.table(name).filter(test).select("id") for name in ("persons", "retired"))
    return found.collect()["id"].to_list()


def locate(generation: Generation, iri: str) -> tuple[int, bool]:
    """The person of an observation's IRI, or of a person's IRI or id; and whether that IRI is retired."""
    iri = bare(iri)
    observed = generation.rows("observations", "iri", [iri]).select("person") if ":" in iri else None
    if observed is not None and observed.height:
        if observed.item() is None:
            raise NotFound(f"{iri} is nameless or an institution, so it is in no reconstruction.")
        return int(observed.item()), False
    adopted = adopted_ids(generation, pl.col("adopted") == iri.partition("#")[0]) if ":" in iri else []
    wanted = adopted[0] if adopted else iri.partition("#")[0].rpartition("/")[2]
    retired = generation.rows("retired", "id", [wanted])
    if retired.height and not (wanted := retired["successor"][0]):
        raise NotFound(f"{iri} was retired at {retired['retired_at'][0]}: it was withdrawn, or its records are gone.")
    found = generation.rows("persons", "id", [wanted]).select("person")
    if not found.height:
        raise NotFound(f"{iri} is no person or observation of the last run. `recon find NAME` gives IRIs.")
    return int(found.item()), bool(retired.height)


def members_of(generation: Generation, person: int) -> pl.DataFrame:
    return generation.rows("observations", "person", [person])


def describe_members(generation: Generation, rows: pl.DataFrame) -> list[Row]:
    """In the order of time."""
    first, last = pl.col("first_day"), pl.col("last_day")
    jobs = generation.rows("stated_occupations", "observation", rows["observation"])
    jobs = jobs.group_by("observation").agg(occupations=pl.col("occupation").sort())
    rows = rows.join(jobs, on="observation", how="left").sort("first_day", "iri", nulls_last=True)
    described = rows.select(
        "iri",
        date=ATTESTED,
        name=STATED_NAME,
        part=PART,
        sex=by_sex("recorded_sex"),
        age=pl.col("least_age") // YEAR,
        born_about=pl.when(last - first < 2 * YEAR).then(
            (last - pl.col("least_age") - pl.min_horizontal(pl.col("greatest_age") - pl.col("least_age"), YEAR) // 2)
            // YEAR
        ),
        **{name: iso(pl.col(name)) for name in DATES},
        **{name: name for name in ("birth_place", "death_place", "address")},
        occupations=pl.col("occupations").fill_null([]),
        kind=pl.col("kind").cast(pl.String),
        place="record_place",
        source="source_title",
        url="url",
        confidence=shown_score("confidence"),
    )
    return described.to_dicts()


def relatives_of(generation: Generation, numbers: Sequence[int]) -> pl.DataFrame:
    """Rows of person, relation, support and is_disputed, then the `relative` and their description."""
    relations = generation.rows("relations", "person", numbers)
    kin = generation.rows("persons", "person", relations["relative"])
    rows = relations.join(describe_persons(kin.lazy(), generation).collect(), left_on="relative", right_on="person")
    year = pl.coalesce("birth", "baptism", pl.coalesce("born_about", "first_year").cast(pl.String))
    return rows.sort("relation", year, "iri", descending=[True, False, False], nulls_last=True)


def _links(generation: Generation, person: int, members: pl.DataFrame) -> list[Row]:
    iri_of = dict(members.select("observation", "iri").iter_rows())
    merges = generation.rows("merges", "person", [person]).with_columns(chance=shown_score("chance"))
    return [
        {name: merge[name] for name in ("kept_size", "absorbed_size", "chance", "is_verdict")}
        | {"a": iri_of[merge["kept"]], "b": iri_of[merge["absorbed"]], "score": merge["score"] / BIT}
        | {"features": feature_rows(merge["sheet"])}
        for merge in merges.iter_rows(named=True)
    ]


def show(generation: Generation, iri: str) -> Life:
    number, is_retired = locate(generation, iri)
    person, rows = persons_by_number(generation, [number])[number], members_of(generation, number)
    members = describe_members(generation, rows)
    return Life(
        iri=person["iri"],
        person=person,
        occupations=generation.rows("occupations", "person", [number])["occupation"].to_list(),
        relatives=relatives_of(generation, [number]).drop("person", "relative").to_dicts(),
        members=members,
        values=list(with_disagreement(stated_values(members), person)),
        links=_links(generation, number, rows),
        replaces=iri if is_retired else None,
    )
