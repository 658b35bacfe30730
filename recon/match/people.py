"""The observations that take part in matching, with what their relatives add to their names."""

from dataclasses import dataclass

import polars as pl

from recon.normalise import kin as relations
from recon.normalise.kin import PARENT, WIDOWED
from recon.normalise.lexicon import FEMALE, MALE
from recon.normalise.observations import Observations

NO_VERDICTS = pl.DataFrame(
    schema={"number": pl.Int32, "is_same": pl.Boolean, "a": pl.List(pl.String), "b": pl.List(pl.String)}
)
_OF_A_HUSBAND = ("source", "first_day", "last_day", "record_place")


@dataclass(frozen=True)
class People:
    """The named observations, then a row for each husband who is known only from "widow of".

    `kin`, `occupations` and `judged` point into `rows`, and `rows["observation"]` into the observation table.
    """

    rows: pl.DataFrame
    kin: pl.DataFrame
    occupations: pl.DataFrame
    judged: pl.DataFrame
    count: int


def select_people(observations: Observations, judged: pl.DataFrame) -> People:
    rows = observations.rows.with_row_index("observation").filter("is_person")
    number = pl.repeat(None, observations.rows.height, dtype=pl.UInt32, eager=True)
    number.scatter(rows["observation"], pl.int_range(rows.height, dtype=pl.UInt32, eager=True))
    kin = observations.kin.with_columns(
        number.gather(observations.kin[end]).alias(end) for end in ("observation", "relative")
    )
    kin = kin.drop_nulls().filter(pl.col("observation") != pl.col("relative"))
    jobs = observations.occupations.with_columns(observation=number.gather(observations.occupations["observation"]))
    widows = rows.with_row_index("widow").filter(pl.col("husband_surname").is_not_null())
    husbands = widows.select(
        *_OF_A_HUSBAND, given="husband_given", surname="husband_surname", sex=pl.lit(MALE, pl.Int8), is_stated_dead=True
    )
    marriages = widows.select(
        observation="widow",
        relation=pl.lit(WIDOWED, pl.Categorical),
        relative=pl.int_range(pl.len(), dtype=pl.UInt32) + rows.height,
    )
    everyone = pl.concat([_with_fathers_surname(rows, kin), husbands], how="diagonal", rechunk=True)
    kin = pl.concat([kin, marriages, _unstated_families(rows, kin)])
    return People(everyone, kin, jobs.drop_nulls(), judged, rows.height)


def judged_people(rows: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
    """Rows of a verdict's number, whether it `is_same`, a `side` (0 for a, 1 for b), and a `pool` on that side."""
    sides = pl.concat(
        verdicts.select("number", "is_same", side=side, iri=name).explode("iri") for side, name in enumerate("ab")
    )
    pools = rows.select(pl.col("iri").filter("is_person")).with_row_index("pool")
    return sides.join(pools, on="iri", maintain_order="left").drop("iri")


def _with_fathers_surname(rows: pl.DataFrame, kin: pl.DataFrame) -> pl.DataFrame:
    """Baptisms name a child by its given name alone. A father's patronym is not handed down."""
    links = kin.filter(relation=PARENT)
    fathers = rows.select("sex", "surname", "is_patronymic")[links["relative"]].hstack(links.select("observation"))
    fathers = fathers.filter(~pl.col("is_patronymic"), sex=MALE).group_by("observation").agg(pl.col("surname").min())
    inherited = pl.repeat(None, rows.height, dtype=pl.String, eager=True).scatter(
        fathers["observation"], fathers["surname"]
    )
    return rows.with_columns(pl.col("surname").fill_null(pl.when(pl.col("part") == "newborn").then(inherited)))


def _unstated_families(rows: pl.DataFrame, kin: pl.DataFrame) -> pl.DataFrame:
    """The two parents of a child are a couple, and so are the only bride and groom of a deed."""
    links = kin.filter(relation=PARENT)
    parents = links.select(
        family=pl.col("observation").cast(pl.Int64), person="relative", sex=rows["sex"].gather(links["relative"])
    )
    unrelated = rows.with_row_index("person").filter(
        "is_deed", ~pl.col("has_relatives"), pl.col("part").is_in(["spouse", "new_parent"])
    )
    partners = pl.concat(
        [parents, unrelated.select(family=-1 - pl.col("source").cast(pl.Int64), person="person", sex="sex")]
    )
    partners = partners.filter(pl.len().over("family") == 2)
    couples = partners.filter(sex=MALE).join(partners.filter(sex=FEMALE), on="family")
    found = couples.select(
        observation="person", relation=pl.lit(relations.SPOUSE, pl.Categorical), relative="person_right"
    )
    return relations.with_inverses(found).join(kin, on=["observation", "relative"], how="anti")
