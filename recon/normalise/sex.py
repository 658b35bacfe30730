"""Sex where no source records it: from the given name, else from the spouse."""

import polars as pl

from recon.normalise.distinct import map_distinct, positions
from recon.normalise.kin import SPOUSE
from recon.normalise.lexicon import FEMALE, MALE, Lexicon
from recon.normalise.spelling import fold_given

_LEAST_AGREEMENT = 0.9
_LEXICON_VOTES = 5
_ENDING_VOTES = 2
_FIRST_NAME = pl.col("given").str.extract(r"^(\S{2,})")
_KNOWN = pl.coalesce("recorded_sex", pl.when("is_widow").then(pl.lit(FEMALE, pl.Int8)))


def sex_votes(rows: pl.DataFrame, kin: pl.DataFrame) -> pl.DataFrame:
    """Rows of a first name as `written`, and how many of its bearers are known to be male and female."""
    known = rows.select(_KNOWN).to_series()
    votes = rows.select(written=_FIRST_NAME, sex=known.fill_null(_opposite(known, kin))).drop_nulls("written")
    return votes.group_by("written").agg(male=(pl.col("sex") == MALE).sum(), female=(pl.col("sex") == FEMALE).sum())


def with_sex(
    rows: pl.DataFrame, kin: pl.DataFrame, lexicon: Lexicon, votes: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Adds `sex`, recorded or inferred. Also returns the sexes learned for given names that the lexicon lacks."""
    names = votes.group_by(name=map_distinct(votes["written"], fold_given, pl.String)).agg(
        pl.col("written").min(), pl.col("male", "female").sum()
    )
    listed = map_distinct(names["name"], lexicon.sexes.get, pl.Int8)
    ending = map_distinct(names["name"], _sex_by_ending, pl.Int8)

    def tally(sex: int, column: str) -> pl.Expr:
        by_ending = pl.lit(ending).eq_missing(sex) & pl.lit(listed).is_null()
        return pl.col(column) + _LEXICON_VOTES * pl.lit(listed).eq_missing(sex) + _ENDING_VOTES * by_ending

    male, female = tally(MALE, "male"), tally(FEMALE, "female")
    least = pl.max_horizontal(_LEAST_AGREEMENT * (male + female), 1)
    names = names.with_columns(sex=pl.when(male >= least).then(MALE).when(female >= least).then(FEMALE).cast(pl.Int8))
    name = map_distinct(rows.select(_FIRST_NAME).to_series(), fold_given, pl.String)
    sex = rows.select(_KNOWN).to_series().fill_null(names["sex"].gather(positions(name, names["name"])))
    learned = names.filter(listed.is_null(), pl.col("sex").is_not_null(), pl.col("male") + pl.col("female") > 0)
    return (
        rows.with_columns(sex=sex.fill_null(_opposite(sex, kin))),
        learned.select("sex", name="written", support=pl.col("male") + pl.col("female")).sort("name"),
    )


def _opposite(sex: pl.Series, kin: pl.DataFrame) -> pl.Series:
    couples = kin.filter(relation=SPOUSE)
    spouses = couples.select("observation", sex=MALE + FEMALE - sex.gather(couples["relative"])).drop_nulls()
    agreed = spouses.unique().filter(pl.col("observation").is_unique())
    return pl.repeat(None, len(sex), dtype=pl.Int8, eager=True).scatter(agreed["observation"], agreed["sex"])


def _sex_by_ending(folded: str) -> int | None:
    return FEMALE if folded.endswith(("a", "je")) else MALE if folded.endswith(("us", "bert", "rik")) else None
