"""Sex where no source records it: from the given name, else from the spouse."""

import polars as pl

from recon.normalise.distinct import map_distinct
from recon.normalise.kin import SPOUSE
from recon.normalise.lexicon import FEMALE, MALE, Lexicon
from recon.normalise.spelling import fold_given

_LEAST_AGREEMENT = 0.9
_LEXICON_VOTES = 5
_ENDING_VOTES = 2


def with_sex(rows: pl.DataFrame, kin: pl.DataFrame, lexicon: Lexicon) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Adds `sex`, recorded or inferred. Also returns the sexes learned for given names that the lexicon lacks."""
    first = rows["given"].str.extract(r"^(\S{2,})")
    name = map_distinct(first, fold_given, pl.String)
    known = rows.select(pl.coalesce("recorded_sex", pl.when("is_widow").then(pl.lit(FEMALE, pl.Int8)))).to_series()
    couples = kin.filter(relation=SPOUSE)
    votes = pl.DataFrame(
        {"name": name, "written": first, "sex": known.fill_null(_opposite(known, couples))}
    ).drop_nulls("name")
    names = votes.group_by("name").agg(
        pl.col("written").min(), male=(pl.col("sex") == MALE).sum(), female=(pl.col("sex") == FEMALE).sum()
    )
    listed = map_distinct(names["name"], lexicon.sexes.get, pl.Int8)
    ending = map_distinct(names["name"], _sex_by_ending, pl.Int8)

    def tally(sex: int, column: str) -> pl.Expr:
        by_ending = pl.lit(ending).eq_missing(sex) & pl.lit(listed).is_null()
        return pl.col(column) + _LEXICON_VOTES * pl.lit(listed).eq_missing(sex) + _ENDING_VOTES * by_ending

    male, female = tally(MALE, "male"), tally(FEMALE, "female")
    least = pl.max_horizontal(_LEAST_AGREEMENT * (male + female), 1)
    names = names.with_columns(sex=pl.when(male >= least).then(MALE).when(female >= least).then(FEMALE).cast(pl.Int8))
    by_name = name.to_frame("name").join(names, on="name", how="left", maintain_order="left")["sex"]
    sex = known.fill_null(by_name)
    learned = names.filter(listed.is_null(), pl.col("sex").is_not_null(), pl.col("male") + pl.col("female") > 0)
    return (
        rows.with_columns(sex=sex.fill_null(_opposite(sex, couples))),
        learned.select("sex", name="written", support=pl.col("male") + pl.col("female")).sort("name"),
    )


def _opposite(sex: pl.Series, couples: pl.DataFrame) -> pl.Series:
    spouses = couples.select("observation", sex=MALE + FEMALE - sex.gather(couples["relative"])).drop_nulls()
    agreed = spouses.unique().filter(pl.col("observation").is_unique())
    return pl.repeat(None, len(sex), dtype=pl.Int8, eager=True).scatter(agreed["observation"], agreed["sex"])


def _sex_by_ending(folded: str) -> int | None:
    return FEMALE if folded.endswith(("a", "je")) else MALE if folded.endswith(("us", "bert", "rik")) else None
