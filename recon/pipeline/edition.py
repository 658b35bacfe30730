"""A result as a server holds it: its tables in memory, whole for reviewers and cut down for visitors."""

import fcntl
import shutil
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from recon.export.files import one_ahead
from recon.graph.store import building
from recon.ledger.generation import Generation
from recon.match.layout import Array
from recon.pipeline.export import public_tombstones, publication
from recon.rdf.ntriples import join_lines
from recon.reconstruct.living import may_be_alive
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
    tables = {name: generation.table(name) for name in _FOR_EVERYONE + _FOR_REVIEWERS if generation.has_table(name)}
    if tables:
        tables["observations"] = tables["observations"].select(_OBSERVATION_COLUMNS)
    return Edition(generation, generation.graphs, tables)


def public_edition(whole: Edition) -> Edition:
    """What an export with sources holds. Titles and links come from its store, where those of the living are gone."""
    folder = _public_folder(Generation(whole.folder))
    if not whole.is_result:
        return Edition(whole, folder / "oxigraph", {})
    is_shown = ~may_be_alive(date.fromisoformat((folder / "date").read_text("utf-8")))
    persons = whole.table("persons").filter(is_shown).collect()
    shown, nothing = persons["person"].implode(), pl.lit(None, pl.String)
    tables = {name: whole.table(name) for name in _FOR_EVERYONE} | {
        "persons": persons.lazy(),
        "observations": whole.table("observations").filter(is_shown).with_columns(source_title=nothing, url=nothing),
        "relations": whole.table("relations").filter(pl.col("person").is_in(shown), pl.col("relative").is_in(shown)),
        "retired": public_tombstones(whole, persons["id"]).lazy(),
        "merges": whole.table("merges").clear(),
    }
    return Edition(whole, folder / "oxigraph", tables)


def _public_folder(generation: Generation) -> Path:
    """Holds a store of the export, and the `date` of it. It is built once, and goes when the generation goes."""
    folder, partial = generation.folder / "public", generation.folder / "public.partial"
    with (generation.folder / "public.lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            (partial / "date").write_text((today := date.today()).isoformat(), "utf-8")
            with building(partial / "oxigraph", None) as graphs:
                if generation.is_result:
                    for name, tables in publication(
                        generation, Minter(generation.run["base_iri"]), may_be_alive(today), True
                    ):
                        graphs.add(name, one_ahead(map(join_lines, tables)))
            partial.rename(folder)
    return folder
