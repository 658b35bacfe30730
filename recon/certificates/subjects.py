"""The subjects of certificates: a newborn, a spouse, a divorcee or a deceased, with the relatives that are named."""

import polars as pl

from recon.normalise.dates import YEAR
from recon.normalise.kin import PARENT, PARTNERS, marked
from recon.normalise.lexicon import FEMALE, MALE
from recon.normalise.observations import Observations
from recon.normalise.statements import Statements


def subjects_of(observations: Observations, statements: Statements) -> pl.DataFrame:
    """Rows of part, certificate, day, sex and age, and the observations `own`, `mother`, `father` and `partner`."""
    rows = observations.rows.with_row_index("own")
    roles = statements.texts("role").filter(pl.col("text").str.contains("(?i)^gescheiden"))
    divorced = statements.nodes.filter(marked(roles["node"], len(statements.nodes)))
    part = (
        pl.when(pl.col("iri").is_in(divorced.implode()))
        .then(pl.lit("divorcee"))
        .otherwise(pl.col("part").cast(pl.String))
    )
    subjects = rows.select(
        "own",
        "sex",
        "recorded_sex",
        part=part,
        certificate="source",
        day="first_day",
        age=pl.when(part == "newborn").then(0).otherwise(pl.col("least_age") // YEAR),
    )
    subjects = subjects.filter(pl.col("part").is_in(["newborn", "spouse", "divorcee", "deceased"])).drop_nulls(
        "certificate"
    )
    kin = observations.kin.with_columns(sex=rows["sex"].gather(observations.kin["relative"]))
    partners = kin.filter(pl.col("relation").is_in(PARTNERS))
    # A marriage also names former partners, who are no subject of it.
    partners = partners.sort(
        ~pl.col("relative").is_in(subjects["own"].implode()), pl.col("relation") != PARTNERS[0], "relative"
    )
    relatives = {
        "mother": kin.filter(relation=PARENT, sex=FEMALE).sort("relative"),
        "father": kin.filter(relation=PARENT, sex=MALE).sort("relative"),
        "partner": partners,
    }
    for name, found in relatives.items():
        first = found.unique("observation", keep="first").select(pl.col("relative").alias(name), own="observation")
        subjects = subjects.join(first, on="own", how="left", maintain_order="left")
    return subjects
