"""`find` and `show`: a person by name, and a life."""

import re

import polars as pl

from recon.config import Settings
from recon.errors import InputError, StoreError
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.normalise.dates import YEAR, date_of, iso
from recon.normalise.lexicon import FEMALE, MALE, read_lexicon
from recon.normalise.spelling import plain, search_words
from recon.reports import Life, Row
from recon.vocab import Minter

MOST_SEARCH_WORDS = 20


def _described(persons: pl.LazyFrame, generation: Generation) -> pl.LazyFrame:
    return persons.select(
        "person",
        iri=Minter(generation.run["base_iri"]).persons + pl.col("id"),
        name="name",
        sex=pl.col("sex").replace_strict({MALE: "male", FEMALE: "female"}, default=None),
        **{name: iso(pl.col(name)) for name in ("birth", "baptism", "death", "burial")},
        **{name: name for name in ("birth_place", "death_place", "born_about", "first_year", "last_year", "members")},
        lowest_confidence=pl.col("lowest_confidence").round(3),
    )


def find(settings: Settings, text: str, limit: int) -> list[Row]:
    """Persons with every word of `text` in some member's name, in any spelling, who lived in its years."""
    lexicon = read_lexicon(settings.name_lists)
    years = [int(year) for year in re.findall(r"(?<!\d)\d{4}(?!\d)", text)]
    parts = plain(text).split()
    words = search_words(" ".join(part for part in parts if part not in lexicon.words["prefix"])) or search_words(text)
    if not 0 < len(words) + len(years) <= MOST_SEARCH_WORDS:
        raise InputError(f"Give a name to find, in at most {MOST_SEARCH_WORDS} words, and if you like a year.")
    pairs, search = lexicon.given_variants | lexicon.surname_variants, pl.col("search")
    tests = [pl.lit(True)]
    for word in words:
        forms = {word, *(name for pair in pairs if word in pair for name in pair)}
        tests.append(search.str.contains_any([f" {form} " for form in forms] if len(word) > 1 else [f" {word}"]))
    first = pl.min_horizontal(pl.coalesce("birth", "baptism") // 10000, pl.col("born_about") - 1, "first_year")
    last = pl.coalesce(pl.coalesce("death", "burial") // 10000, "last_year")
    tests += [(first <= year) & (year <= last) for year in years]
    as_written = pl.sum_horizontal(
        pl.col("name").str.to_lowercase().str.split(" ").list.contains(part) for part in text.lower().split()
    )
    with StoreFolder(settings.store).reading() as generation:
        found = (
            generation.table("persons").filter(tests).sort(as_written, "members", descending=True, maintain_order=True)
        )
        return _described(found.head(limit), generation).drop("person").collect().to_dicts()


def locate(generation: Generation, iri: str) -> tuple[int, bool]:
    """The person of an observation's IRI, or of a person's IRI or id; and whether that IRI is retired."""
    iri = iri.strip().strip("<>")
    observed = generation.table("observations").filter(iri=iri).select("person").collect()
    if observed.height:
        if observed.item() is None:
            raise StoreError(f"{iri} is nameless or an institution, so it is in no reconstruction.")
        return int(observed.item()), False
    wanted = iri.partition("#")[0].rpartition("/")[2]
    retired = generation.table("retired").filter(id=wanted).collect()
    if retired.height and not (wanted := retired["successor"][0]):
        raise StoreError(f"{iri} was retired at {retired['retired_at'][0]}: its observations are no longer loaded.")
    found = generation.table("persons").filter(id=wanted).select("person").collect()
    if not found.height:
        raise StoreError(f"{iri} is no person or observation of the last run. `recon find NAME` gives IRIs.")
    return int(found.item()), bool(retired.height)


def describe_members(rows: pl.LazyFrame) -> list[Row]:
    first, last = pl.col("first_day"), pl.col("last_day")
    years = (
        pl.when(first // YEAR == last // YEAR)
        .then((first // YEAR).cast(pl.String))
        .otherwise(pl.format("{}/{}", first // YEAR, last // YEAR))
    )
    described = rows.sort("first_day", "iri", nulls_last=True).select(
        "iri",
        date=pl.when(first == last).then(iso(date_of(first))).otherwise(years),
        name=pl.coalesce(
            "stated_name", pl.concat_str("stated_given", "stated_family", separator=" ", ignore_nulls=True)
        ),
        part=pl.col("part").cast(pl.String).str.replace("_", " "),
        age=pl.col("least_age") // YEAR,
        birth=iso(pl.col("birth")),
        source="source_title",
        url="url",
        confidence=pl.col("confidence").clip(upper_bound=0.999).round(3),
    )
    return described.collect().to_dicts()


def show(settings: Settings, iri: str) -> Life:
    with StoreFolder(settings.store).reading() as generation:
        number, is_retired = locate(generation, iri)
        everyone = _described(generation.table("persons"), generation)
        person = everyone.filter(person=number).drop("person").collect().row(0, named=True)
        relations = generation.table("relations").filter(person=number).drop("person").collect()
        kin = everyone.filter(pl.col("person").is_in(relations["relative"].implode())).collect()
        relatives = relations.join(kin, left_on="relative", right_on="person").drop("relative")
        return Life(
            iri=person["iri"],
            person=person,
            occupations=generation.table("occupations").filter(person=number).collect()["occupation"].to_list(),
            relatives=relatives.sort("relation", "birth", "iri", descending=[True, False, False]).to_dicts(),
            members=describe_members(generation.table("observations").filter(person=number)),
            replaces=iri if is_retired else None,
        )
