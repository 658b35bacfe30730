"""A result as a server holds it: its tables in memory, whole for reviewers and cut down for visitors."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from recon.export.files import one_ahead
from recon.graph.store import building
from recon.ledger.generation import Generation
from recon.ledger.views import Discreet, Public
from recon.match.layout import Array
from recon.pipeline.graphs import publication
from recon.rdf.ntriples import join_lines
from recon.vocab import Minter

_FOR_REVIEWERS = ("merges", "kin", "questions", "effects", "grey_zone", "refused", "adjusted", "bridges")
_FOR_EVERYONE = ("persons", "observations", "relations", "occupations", "stated_occupations", "retired", "words")
_OBSERVATION_COLUMNS = (
    *("observation", "iri", "person", "pool", "confidence", "is_dead", "latest_birth", "part", "sex", "recorded_sex"),
    *("stated_name", "stated_given", "stated_family", "least_age", "greatest_age", "address"),
    *("birth", "baptism", "death", "burial", "birth_place", "death_place"),
    *("first_day", "last_day", "kind", "record_place", "source_title", "url"),
)


class Edition(Generation):
    """It has only the tables that it is given, so whatever reads it can show nothing else."""

    def __init__(self, generation: Generation, graphs: Path, tables: Mapping[str, pl.LazyFrame]) -> None:
        super().__init__(generation.folder)
        self.graphs, self._tables = graphs, {name: table.collect().rechunk() for name, table in tables.items()}
        self._indexes: dict[tuple[str, str], tuple[Array, Array]] = {}

    def table(self, name: str) -> pl.LazyFrame:
        assert self.run
        return self._tables[name].lazy()

    def rows(self, name: str, column: str, keys: Iterable[int | str]) -> pl.DataFrame:
        """By an index of hashes, since a page asks dozens of times and a scan of a city takes milliseconds."""
        assert self.run
        table = self._tables[name]
        if (name, column) not in self._indexes:
            hashes = table[column].hash().to_numpy()
            order = np.argsort(hashes).astype(np.uint32)
            self._indexes[name, column] = hashes[order], order
        (hashes, order), wanted = self._indexes[name, column], pl.Series(list(keys), dtype=table.schema[column])
        asked = wanted.drop_nulls().hash().to_numpy()
        spans = zip(hashes.searchsorted(asked), hashes.searchsorted(asked, "right"), strict=True)
        found = table[np.unique(np.concatenate([order[:0], *(order[start:end] for start, end in spans)]))]
        return found.filter(found[column].is_in(wanted.implode()))


def whole_edition(generation: Generation) -> Edition:
    generation.check_has_graphs()
    return Edition(generation, generation.graphs, _tables(Discreet(generation), _FOR_EVERYONE + _FOR_REVIEWERS))


def public_tables(generation: Generation, graphs: Path, day: date) -> Edition:
    """What an export holds. A page takes a record's links from the store, as the export has them."""
    tables = _tables(Public(generation, day), (*_FOR_EVERYONE, "merges", "activity"), "is_shared")
    if tables:
        tables["observations"] = tables["observations"].with_columns(url=pl.lit(None, pl.String))
        tables["merges"] = tables["merges"].clear()
    return Edition(generation, graphs, tables)


def public_edition(generation: Generation) -> Edition:
    folder = generation.derived("public", partial(_build_public_store, generation))
    return public_tables(generation, folder / "oxigraph", date.fromisoformat((folder / "date").read_text("utf-8")))


def _tables(view: Generation, names: Iterable[str], *more_columns: str) -> dict[str, pl.LazyFrame]:
    tables = {name: view.table(name) for name in names if view.has_table(name)}
    if tables:
        tables["observations"] = tables["observations"].select(*_OBSERVATION_COLUMNS, *more_columns)
    return tables


def _build_public_store(generation: Generation, folder: Path) -> None:
    """A store of the export, and the `date` of it."""
    (folder / "date").write_text((today := date.today()).isoformat(), "utf-8")
    with building(folder / "oxigraph", None) as graphs:
        if generation.is_result:
            for name, tables in publication(Public(generation, today), Minter(generation.run["base_iri"]), True, False):
                graphs.add(name, one_ahead(map(join_lines, tables)))
