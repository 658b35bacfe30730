"""Relations between observations, in both directions."""

import polars as pl

from recon.normalise.statements import Statements

PARENT, CHILD, SPOUSE = "sdo:parent", "sdo:children", "sdo:spouse"
WIDOWED, PREVIOUS_PARTNER = "picom:isWidOf", "picom:hasPreviousPartner"
PARTNERS = (SPOUSE, WIDOWED, PREVIOUS_PARTNER)
_INVERSES = {PARENT: CHILD, CHILD: PARENT, SPOUSE: SPOUSE, "sdo:sibling": "sdo:sibling"}


def kin_fields(statements: Statements) -> dict[str, str]:
    """The fields that link relatives, and the relation of each."""
    return {"parent": PARENT, "child": CHILD, "spouse": SPOUSE} | {
        name: name for name in statements.fields if ":" in name
    }


def stated_kin(statements: Statements, observation_of: pl.Series) -> pl.DataFrame:
    """Rows of observation, relation and relative. `observation_of` numbers the nodes that are observations."""
    rows = pl.concat(
        statements.links(field).with_columns(relation=pl.lit(relation, pl.Categorical))
        for field, relation in kin_fields(statements).items()
    )
    kin = rows.select(
        observation=observation_of.gather(rows["node"]),
        relation="relation",
        relative=observation_of.gather(rows["target"]),
    )
    return with_inverses(kin.drop_nulls())


def with_inverses(kin: pl.DataFrame) -> pl.DataFrame:
    inverses = (
        kin.filter(relation=relation).select(
            observation="relative", relation=pl.lit(inverse, pl.Categorical), relative="observation"
        )
        for relation, inverse in _INVERSES.items()
    )
    return pl.concat([kin, *inverses]).unique()


def has(kin: pl.DataFrame, count: int, *relations: str) -> pl.Series:
    """Per observation, whether it has a relative of these kinds, or of any kind."""
    rows = kin.filter(pl.col("relation").is_in(relations)) if relations else kin
    return marked(rows["observation"], count)


def marked(numbers: pl.Series, count: int) -> pl.Series:
    return pl.repeat(False, count, eager=True).scatter(numbers.unique(), True)


def parents_of_the_deceased(rows: pl.DataFrame, kin: pl.DataFrame) -> pl.DataFrame:
    """Converters leave the parents in a death record as a couple without a role, unlinked to their child."""
    rows = rows.select("source", "is_scan", "has_role", "part").with_row_index("observation").filter(~pl.col("is_scan"))
    deceased = rows.filter(part="deceased").filter(pl.len().over("source") == 1)
    orphans = deceased.join(kin.filter(relation=PARENT), on="observation", how="anti")
    others = rows.filter(~pl.col("has_role"), pl.col("part") != "deceased").join(orphans, on="source", how="semi")
    others = others.join(kin.filter(pl.col("relation") != SPOUSE), on="observation", how="anti")
    couples = others.join(kin.filter(relation=SPOUSE), on="observation").join(
        others.select("source", relative="observation"), on=["source", "relative"]
    )
    parents = couples.filter(pl.len().over("source") == 2).select("source", relative="observation")
    found = orphans.join(parents, on="source")
    return with_inverses(found.select("observation", relation=pl.lit(PARENT, pl.Categorical), relative="relative"))
