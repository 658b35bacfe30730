"""The seven link functions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from recon.certificates.names import Names
from recon.certificates.search import GREATEST, MATCHED, TOTAL, compare, search
from recon.config import CertificateOptions
from recon.normalise.dates import YEAR
from recon.normalise.lexicon import FEMALE, MALE

PERSONS = ("own", "female", "male")
_ANY_GAP = (-10_000, 10_000)


@dataclass(frozen=True)
class Function:
    """The parts of the subjects of A and B. If `a_is_later`, the gap runs from B to A."""

    a: tuple[str, ...]
    b: tuple[str, ...]
    a_is_later: bool = False


FUNCTIONS = {
    "within_b_m": Function(("newborn",), ("spouse",)),
    "within_b_d": Function(("newborn",), ("deceased",)),
    "within_m_m": Function(("spouse",), ("spouse", "divorcee")),
    "between_b_m": Function(("newborn",), ("spouse",), a_is_later=True),
    "between_b_d": Function(("newborn",), ("deceased",)),
    "between_m_m": Function(("spouse",), ("spouse",), a_is_later=True),
    "between_d_m": Function(("deceased",), ("spouse",), a_is_later=True),
}


@dataclass(frozen=True)
class Rules:
    gap_years: Mapping[str, Sequence[int]]
    age_slack_years: Mapping[str, int]


class Linker:
    def __init__(
        self, subjects: pl.DataFrame, names: Names, rules: Rules, options: CertificateOptions, threads: int
    ) -> None:
        is_named = pl.lit(pl.Series(names.surname >= 0))
        persons = (
            pl.when(is_named.gather(name)).then(name).cast(pl.Int32).alias(name)
            for name in ("own", "mother", "father", "partner")
        )
        self._subjects = subjects.with_columns(*persons, subject="own")
        if not options.ignore_date:
            self._subjects = self._subjects.drop_nulls("day")
        self._names, self._rules, self._options, self._threads = names, rules, options, threads

    def link(self, name: str) -> pl.DataFrame:
        """Per link the columns of A, those of B with `_b`, the `gap`, the `line`, and how each person matched."""
        function, is_within = FUNCTIONS[name], name.startswith("within")
        a, b = (self._subjects.filter(pl.col("part").is_in(parts)) for parts in (function.a, function.b))
        a = a.with_columns(female="mother", male="father")
        b = b.with_columns(female="mother", male="father") if is_within else _couples(b)
        links = (
            self._within(name, a, b)
            if is_within
            else self._search(name, a, b, "female", "male").with_columns(own=pl.lit(None, pl.Int32))
        )
        days = (pl.col("day_b") - pl.col("day")) * (-1 if function.a_is_later else 1)
        line = (
            pl.coalesce("sex_b", "sex")
            if is_within or name == "between_b_d"
            else pl.col("sex")
            if name == "between_m_m"
            else pl.lit(None, pl.Int8)
        )
        links = links.filter(pl.col("certificate") != pl.col("certificate_b")).with_columns(
            gap=days.sign() * (days.abs() // YEAR), line=line
        )
        if name == "within_m_m":
            links = links.filter(_is_in_order())
        if name in self._rules.age_slack_years and not self._options.ignore_date:
            misfit = (pl.col("age_b") - pl.col("age") - pl.col("gap")).abs()
            links = links.filter((misfit <= self._rules.age_slack_years[name]).fill_null(True))
        return self._with_distances(links).sort("subject", "subject_b", "female_b")

    def _within(self, name: str, a: pl.DataFrame, b: pl.DataFrame) -> pl.DataFrame:
        """The father is searched for only where a mother is unnamed. Otherwise he is compared afterwards."""
        if self._options.ignore_relatives:
            links = self._search(name, a, b, "own", "own").with_columns(
                female=pl.lit(None, pl.Int32), male=pl.lit(None, pl.Int32)
            )
        else:
            has_mother = pl.col("female").is_not_null()
            by_father = [(a.filter(~has_mother), b), (a.filter(has_mother), b.filter(~has_mother))]
            links = pl.concat(
                [
                    self._search(name, a, b, "own", "female"),
                    *(self._search(name, *sides, "own", "male") for sides in by_father),
                ]
            )
        return links.filter((pl.col("recorded_sex") == pl.col("recorded_sex_b")).fill_null(True))

    def _search(self, name: str, a: pl.DataFrame, b: pl.DataFrame, first: str, second: str) -> pl.DataFrame:
        least, most = _ANY_GAP if self._options.ignore_date else self._rules.gap_years[name]
        a, b = (side.drop_nulls([first, second]) for side in (a, b))
        asked, others = (
            np.ascontiguousarray(
                side.select(one=first, two=second, day=pl.col("day").fill_null(0)).to_numpy(), np.int32
            )
            for side in (a, b)
        )
        found = search(
            self._names, asked, others, (-most, -least) if FUNCTIONS[name].a_is_later else (least, most), self._threads
        )
        return a[found[:, 0]].hstack(b[found[:, 1]].select(pl.all().name.suffix("_b")))

    def _with_distances(self, links: pl.DataFrame) -> pl.DataFrame:
        """Without the links in which someone is named on both sides and does not match."""
        for person in PERSONS:
            pairs = links.select(person, f"{person}_b").with_row_index().drop_nulls()
            a, b = (pairs[:, column].to_numpy() for column in (1, 2))
            found = compare(self._names, a, b, self._threads)
            columns = {"matched": found[:, MATCHED], "total": found[:, TOTAL], "greatest": found[:, GREATEST]}
            columns |= {
                f"names_{end}": self._names.forms[self._names.given[side], 0] for end, side in (("a", a), ("b", b))
            }
            nothing = pl.repeat(None, links.height, dtype=pl.Int32, eager=True)
            links = links.with_columns(
                nothing.clone().scatter(pairs["index"], values).alias(f"{person}_{name}")
                for name, values in columns.items()
            )
            links = links.filter(pl.col(f"{person}_matched").ne_missing(0))
        return links


def _couples(subjects: pl.DataFrame) -> pl.DataFrame:
    """Each subject with their partner, as `female` and `male`: both ways round if the sex is unknown."""
    sex = pl.col("sex")
    both = pl.concat(
        [
            subjects.filter(sex.ne_missing(MALE)).with_columns(female="own", male="partner"),
            subjects.filter(sex.ne_missing(FEMALE)).with_columns(female="partner", male="own"),
        ]
    )
    return both.unique(["female", "male"], keep="first", maintain_order=True)


def _is_in_order() -> pl.Expr:
    """Two marriages link once, from the earlier to the later."""
    day, other = (pl.col(name).fill_null(0) for name in ("day", "day_b"))
    return (
        (pl.col("part_b") == "divorcee")
        | (day < other)
        | ((day == other) & (pl.col("certificate") < pl.col("certificate_b")))
    )


def linked_more_than_once(links: pl.DataFrame) -> dict[str, int]:
    """How many certificates on each side have a subject with several links."""
    return {
        side: links.filter(pl.col(f"subject{end}").is_duplicated())[f"certificate{end}"].n_unique()
        for side, end in (("a", ""), ("b", "_b"))
    }
