"""A result without some persons. Whatever reads it through one of these views cannot show them."""

from datetime import date
from functools import cached_property

import polars as pl

from recon.ledger.activity import DELETE
from recon.ledger.generation import Generation
from recon.ledger.withdrawals import without_successors
from recon.reconstruct.living import may_be_alive

_PERSONS_IN = {
    "persons": ("person",),
    "observations": ("person",),
    "occupations": ("person",),
    "relations": ("person", "relative"),
    "questions": ("a", "b", "child"),
    "grey_zone": ("a", "b", "rival"),
}


class Discreet(Generation):
    """Without the withdrawn. Persons and observations keep their numbers, so a number is no longer a row."""

    def __init__(self, generation: Generation) -> None:
        super().__init__(generation.folder)
        self.whole = Generation(generation.folder)

    @cached_property
    def withdrawn(self) -> pl.Series:
        return self.whole.table("withdrawn").collect()["person"]

    @property
    def hidden_persons(self) -> pl.Series:
        return self.withdrawn

    def table(self, name: str) -> pl.LazyFrame:
        table = self.whole.table(name)
        if name not in _PERSONS_IN or self.hidden_persons.is_empty():
            return table
        persons = pl.selectors.by_name(_PERSONS_IN[name], require_all=False)
        return table.filter(~pl.any_horizontal(persons.is_in(self.hidden_persons.implode())).fill_null(False))


class Public(Discreet):
    """Also without whoever may be alive on `day`, unless that is None."""

    def __init__(self, generation: Generation, day: date | None) -> None:
        super().__init__(generation)
        self._day = day

    @property
    def is_hidden(self) -> pl.Expr:
        """A test of persons and of observations."""
        is_withdrawn = pl.col("person").is_in(self.withdrawn.implode()).fill_null(False)
        return is_withdrawn | may_be_alive(self._day) if self._day else is_withdrawn

    @cached_property
    def _hidden(self) -> pl.DataFrame:
        return self.whole.table("persons").filter(self.is_hidden).select("person", "id").collect()

    @property
    def hidden_persons(self) -> pl.Series:
        return self._hidden["person"]

    @cached_property
    def _shared_sources(self) -> pl.Series:
        rows = self.whole.table("observations").filter(self.is_hidden).select("source", "scan").collect()
        return pl.concat([rows["source"], rows["scan"]]).drop_nulls().unique()

    def table(self, name: str) -> pl.LazyFrame:
        """An observation `is_shared` if its record also names someone hidden, whom a title or a scan may give away."""
        if name == "observations":
            is_shared = pl.any_horizontal(pl.col("source", "scan").is_in(self._shared_sources.implode())).fill_null(
                False
            )
            shown = self.whole.table(name).filter(~self.is_hidden)
            return shown.with_columns(is_shared=is_shared, source_title=pl.when(~is_shared).then("source_title"))
        if name == "retired":
            return without_successors(self.whole.table(name).collect(), self._hidden["id"]).lazy()
        if name == "activity":
            is_shown = pl.col("id").is_in(self.table("persons").select("id").collect()["id"].implode())
            return self.whole.table(name).filter(is_shown | (pl.col("type") == DELETE))
        return super().table(name)
