"""A person's canonical values. Members vote, and a record of the person's own birth or death outweighs hearsay."""

import polars as pl

from recon.normalise.dates import YEAR, date_of, precision
from recon.normalise.distinct import map_distinct
from recon.normalise.spelling import search_words

_OWN_RECORD_VOTES = 3
# A longer given name is canonical once it has this share of the votes of the commonest length.
_SHARE_FOR_A_FULLER_NAME = 0.2
_part = pl.col("part")


def with_own_events(rows: pl.DataFrame) -> pl.DataFrame:
    """The date of a baptism or burial record is that of the event, unless the event has its own."""
    is_exact = pl.col("first_day") == pl.col("last_day")
    record_date = pl.when(is_exact).then(date_of(pl.col("first_day")))
    return rows.with_columns(
        pl.coalesce(event, pl.when((pl.col("kind") == event) & (_part == part)).then(record_date))
        for event, part in (("baptism", "newborn"), ("burial", "deceased"))
    )


def canonical_values(members: pl.DataFrame) -> pl.DataFrame:
    """A row per person, in their order."""
    members = members.with_columns(
        vote=pl.when(_part.is_in(["newborn", "spouse"])).then(_OWN_RECORD_VOTES).otherwise(1)
    )
    persons = members.group_by("person").agg(
        members=pl.len(),
        lowest_confidence=pl.col("confidence").min(),
        first_year=pl.col("first_day").min() // YEAR,
        last_year=pl.col("last_day").max() // YEAR,
        born_about=(pl.col("last_day") - pl.col("least_age") - YEAR // 2).median().cast(pl.Int32) // YEAR,
        is_dead=pl.col("is_dead").first(),
        latest_birth=pl.col("latest_birth").first(),
        stated_name=pl.col("stated_name").min(),
        is_widow=pl.col("husband_surname").is_not_null().any(),
    )
    own_birth, own_death = (pl.when(_part == part).then(100).otherwise(1) for part in ("newborn", "deceased"))
    recorded = members.with_columns(vote=pl.when(pl.col("recorded_sex").is_null()).then(1).otherwise(2))
    for chosen in (
        _fullest_given_names(members),
        _elect(members, ["written_patronym"]),
        _elect(members, ["written_family", "prefix_words"]),
        _elect(recorded, ["sex"]),
        *(
            _elect(members.with_columns(vote=own_birth), [name], precision(pl.col(name)))
            for name in ("birth", "baptism")
        ),
        *(
            _elect(members.with_columns(vote=own_death), [name], precision(pl.col(name)))
            for name in ("death", "burial")
        ),
        *(
            _elect(members, [name, f"{name}_iri"], pl.col(f"{name}_iri").is_not_null())
            for name in ("birth_place", "death_place")
        ),
        _search_words(members, ("given", "surname", "written_patronym", "husband_surname"), "search"),
        _search_words(members, ("birth_place", "death_place", "record_place"), "places"),
    ):
        persons = persons.join(chosen, on="person", how="left")
    return _with_names(persons.sort("person"))


def _elect(members: pl.DataFrame, columns: list[str], *preference: pl.Expr) -> pl.DataFrame:
    """Per person the value that is preferred, then has most votes, then sorts first."""
    votes = members.lazy().drop_nulls(columns[0]).group_by("person", *columns).agg(pl.col("vote").sum())
    for measure in (*preference, pl.col("vote")):
        votes = votes.filter(measure == measure.max().over("person"))
    return votes.sort("person", *columns).filter(pl.col("person").diff().ne_missing(0)).drop("vote").collect()


def _fullest_given_names(members: pl.DataFrame) -> pl.DataFrame:
    """Initials never become canonical where a name is written out."""
    named = members.select(
        "person", "vote", "written_given", words=pl.col("given").str.count_matches(r"\S{2,}")
    ).drop_nulls()
    named = named.with_columns(
        support=pl.when(pl.col("words") > 0).then(pl.col("vote").sum().over("person", "words")).otherwise(0)
    )
    named = named.filter(pl.col("support") >= _SHARE_FOR_A_FULLER_NAME * pl.col("support").max().over("person"))
    return _elect(named, ["written_given", "words"], pl.col("words")).drop("words")


def _search_words(members: pl.DataFrame, columns: tuple[str, ...], name: str) -> pl.DataFrame:
    names = pl.concat(members.select("person", name=column).drop_nulls().unique() for column in columns)
    words = names.with_columns(name=map_distinct(names["name"], lambda text: " ".join(search_words(text)), pl.String))
    return words.group_by("person").agg((" " + pl.col("name").sort().str.join(" ") + " ").alias(name))


def _with_names(persons: pl.DataFrame) -> pl.DataFrame:
    given, family = pl.col("written_given"), pl.col("written_family")
    whole = pl.concat_str(given, "written_patronym", family, separator=" ", ignore_nulls=True)
    words, prefix_words = family.str.extract_all(r"\S+"), pl.col("prefix_words").fill_null(0)
    is_only_a_widow = pl.col("is_widow") & given.is_null() & pl.col("stated_name").is_not_null()
    return (
        persons.with_columns(
            name=pl.when(is_only_a_widow | (whole == ""))
            .then(pl.col("stated_name").fill_null("wed."))
            .otherwise(whole),
            prefix=pl.when(prefix_words > 0).then(words.list.head(prefix_words).list.join(" ")),
            base_surname=words.list.slice(prefix_words).list.join(" "),
        )
        .rename({"written_given": "given", "written_patronym": "patronym", "written_family": "family"})
        .drop("prefix_words", "stated_name", "is_widow")
    )


def occupations_of(occupations: pl.DataFrame, person_of: pl.Series) -> pl.DataFrame:
    """Rows of person, occupation, occupation_iri and support: the union over the members, each spelled once."""
    rows = occupations.with_columns(person=person_of.gather(occupations["observation"])).drop_nulls()
    found = rows.group_by("person", "key").agg(pl.col("occupation").min(), support=pl.len())
    # An accepted term takes the place of the key, which has only letters and digits.
    found = found.with_columns(occupation_iri=pl.when(pl.col("key").str.contains(":")).then("key"))
    return found.drop("key").sort("person", "support", "occupation", descending=[False, True, False])
