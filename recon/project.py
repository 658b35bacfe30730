"""The Python API. The commands are a thin layer over it.

The pipelines are imported lazily, so that a quick operation does not wait for the libraries of a slow one.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

lazy import polars as pl

from recon import reports
from recon.config import (
    NETWORK_OF_TERMS,
    CertificateOptions,
    ExportOptions,
    LinkOptions,
    ServerOptions,
    locate_profile,
    read_settings,
    source_spec,
)
from recon.errors import InputError
from recon.pipeline.stages import Progress, Stages
lazy from recon.graph.query import answer, as_table
lazy from recon.ledger.folder import StoreFolder
lazy from recon.ledger.reviewers import issue_token, remove_reviewer, reviewer_names
lazy from recon.ledger.verdicts import read_log
lazy from recon.ledger.views import Discreet
lazy from recon.normalise.lexicon import read_lexicon
lazy from recon.pipeline.calibrate import calibration, fit
lazy from recon.pipeline.certificates import certificates
lazy from recon.pipeline.closure import ClosureOptions, closure
lazy from recon.pipeline.compact import compact
lazy from recon.pipeline.continuity import back_up_ledger, import_ids, restore_ledger
lazy from recon.pipeline.decide import as_verdicts, checked_name, decide, undo, with_effects
lazy from recon.pipeline.evaluate import evaluate
lazy from recon.pipeline.explain import explain
lazy from recon.pipeline.export import check_place, export
lazy from recon.pipeline.link import link
lazy from recon.pipeline.load import load, unload
lazy from recon.pipeline.lookup import show
lazy from recon.pipeline.names import learned_names
lazy from recon.pipeline.push import push
lazy from recon.pipeline.query import readable_graphs, write_query
lazy from recon.pipeline.report import report
lazy from recon.pipeline.sample import draw_sample, read_labels
lazy from recon.pipeline.search import Search, find
lazy from recon.pipeline.status import diff, status
lazy from recon.pipeline.terms import network, propose_terms
lazy from recon.pipeline.validate import validate
lazy from recon.pipeline.verdict_files import export_verdicts, import_verdicts
lazy from recon.pipeline.withdraw import withdraw
lazy from recon.web.server import serve

AnyPath = str | PathLike[str]


class Project:
    """A folder with a store, and perhaps a `recon.toml`. Arguments outrank `RECON_*` variables and that file.

    Relative paths given to methods are relative to `folder`. Every failure that a user can mend is a `ReconError`.
    """

    def __init__(
        self,
        folder: AnyPath = ".",
        *,
        store: AnyPath | None = None,
        base_iri: str | None = None,
        threads: int | None = None,
        memory: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.folder, self._progress = Path(folder).resolve(), progress
        given = {"store": store, "base_iri": base_iri, "threads": threads, "memory": memory}
        self.settings = read_settings(self.folder, given)

    def load(
        self,
        *locations: AnyPath,
        map: AnyPath | None = None,
        encoding: str | None = None,
        query: AnyPath | None = None,
        place: str | None = None,
        tree: bool = False,
        in_place: bool = False,
        refresh: bool = False,
        skip_bad_lines: bool = False,
        scheduler: str | None = None,
    ) -> reports.LoadReport:
        """Loads files, folders and URLs, or else the `sources` of `recon.toml`. On any error nothing is loaded."""
        options = {"map": map, "encoding": encoding, "query": query, "place": place, "tree": tree, "in_place": in_place}
        if any(options.values()) and not locations:
            raise InputError("Name the source that these options are for.")
        specs = [source_spec(self.folder, location, **options) for location in locations]
        return load(self.settings, specs, refresh, skip_bad_lines, scheduler, Stages(self._progress))

    def unload(self, *names: str) -> reports.LoadReport:
        """Removes sources. The last result stays until the next link."""
        return unload(self.settings, names, Stages(self._progress))

    def link(
        self,
        *,
        profile: AnyPath | None = None,
        dry_run: bool = False,
        yes: bool = False,
        force: bool = False,
        trees: bool = True,
        from_stage: str | None = None,
        scheduler: str | None = None,
        shards: AnyPath | None = None,
    ) -> reports.LinkReport:
        """Matches, writes and validates. Retiring over 5% of the URIs raises `ConfirmationNeeded`, unless `yes`."""
        chosen = locate_profile(str(profile), self.folder) if profile else self.settings.profile
        folder = None if shards is None else (self.folder / shards).resolve()
        options = LinkOptions(dry_run, yes, force, trees, from_stage, scheduler, folder)
        return link(self.settings, chosen, Stages(self._progress), options)

    def closure(
        self,
        *files: AnyPath,
        across_keys: bool = False,
        guarded: bool = False,
        fresh: bool = False,
        id_prefix: str = "",
        encoding: str | None = None,
        yes: bool = False,
    ) -> reports.LinkReport:
        """Makes the result from supplied links, together with those of earlier closures unless `fresh`."""
        paths = [Path(source_spec(self.folder, file, encoding=encoding).location) for file in files]
        options = ClosureOptions(across_keys, guarded, fresh, id_prefix, encoding)
        return closure(self.settings, paths, options, yes, Stages(self._progress))

    def certificates(
        self, folder: AnyPath = "certificates", *functions: str, rules: AnyPath | None = None, **options: Any
    ) -> reports.CertificateReport:
        """Links certificates as burgerLinker does. `options` are the fields of `CertificateOptions`."""
        rule_file = self.folder / rules if rules else None
        return certificates(
            self.settings,
            self.folder / folder,
            functions,
            rule_file,
            CertificateOptions(**options),
            Stages(self._progress),
        )

    def draw_sample(self, path: AnyPath | None = None, *, per_band: int = 100, seed: int = 42) -> int:
        """Draws pairs to label, for the review pages and if you like as .csv or .json. Returns their number."""
        return draw_sample(self.settings, self.folder / path if path else None, per_band, seed)

    def read_labels(self, path: AnyPath, *, by: str, kind: str, partial: bool = False) -> int:
        """Records the labels that `by` gave, whose `kind` is person or model. Returns their number."""
        return read_labels(self.settings, self.folder / path, by, kind, partial)

    def calibration(self) -> reports.Calibration:
        """Precision by the labels of the last sample, and the same-certificate check."""
        return calibration(self.settings, Stages(self._progress))

    def fit(self, path: AnyPath) -> reports.Fit:
        """Estimates weights and confidence from the labels, into profile files, and tests them on held-out labels."""
        return fit(self.settings, self.folder / path, Stages(self._progress))

    def status(self) -> reports.Status:
        """What is loaded, and the last run."""
        return status(self.settings)

    def diff(self, limit: int = 10) -> reports.Diff:
        """What the last run did to the URIs, with up to `limit` persons for each kind of change."""
        return diff(self.settings, limit)

    def find(
        self,
        text: str = "",
        limit: int = 20,
        *,
        place: str = "",
        first_year: int | None = None,
        last_year: int | None = None,
        sort: str = "match",
    ) -> list[reports.Row]:
        """Persons by name in any spelling, by years in which they lived, and by place."""
        search = Search(text, place, first_year, last_year, sort)
        with self._reading() as generation:
            return find(generation, read_lexicon(self.settings.name_lists), search, 0, limit).persons

    def show(self, iri: str) -> reports.Life:
        """The life of a person, or of the person that an observation is in."""
        with self._reading() as generation:
            return show(generation, iri)

    def query(self, sparql: str) -> pl.DataFrame:
        """The answer to a query over the union of the graphs, as a table of text."""
        with readable_graphs(self.settings) as graphs:
            return as_table(answer(graphs.store, sparql))

    def write_query(self, sparql: str, output: IO[bytes], extension: str) -> None:
        """Writes the answer as csv, tsv, json, xml, ttl or nt."""
        write_query(self.settings, sparql, output, extension)

    def validate(self, shapes: Sequence[AnyPath] = ()) -> reports.Validation:
        """Checks the store against recon's shapes, or against the files in `shapes`."""
        return validate(self.settings, [self.folder / path for path in shapes])

    def export(self, path: AnyPath, kind: str = "", **options: Any) -> reports.ExportReport:
        """Writes the last result as an RDF file, or a folder of some `kind`. `options` are those of `ExportOptions`."""
        return export(self.settings, self.folder / path, kind, ExportOptions(**options))

    def push(
        self,
        url: str,
        *,
        with_sources: bool = False,
        with_enrichments: bool = False,
        draft: bool = False,
        yes: bool = False,
    ) -> reports.ExportReport:
        """Replaces the graphs on a server that has the Graph Store Protocol."""
        options = ExportOptions(with_sources=with_sources, with_enrichments=with_enrichments, draft=draft, yes=yes)
        return push(self.settings, url, options, Stages(self._progress))

    def compact(self) -> int:
        """Makes queries on the last result faster. Returns the number of its run."""
        return compact(self.settings, Stages(self._progress))

    def withdraw(self, *iris: str, who: str | None = None, note: str = "") -> list[reports.Row]:
        """Takes persons out of the result and of every later one. It cannot be undone."""
        return withdraw(self.settings, iris, who, note)

    def import_ids(self, *files: AnyPath) -> reports.IdImport:
        """Adopts the URIs of an earlier publication. The next link gives them to their persons."""
        return import_ids(self.settings, [self.folder / file for file in files])

    def back_up_ledger(self, path: AnyPath) -> dict[str, int]:
        """Writes all that cannot be rebuilt to one file. Returns how much of each kind that is."""
        return back_up_ledger(self.settings, self.folder / path)

    def restore_ledger(self, path: AnyPath, *, yes: bool = False) -> dict[str, int]:
        """Puts a backup in the ledger's place. Losing a run or a verdict raises `ConfirmationNeeded`, unless `yes`."""
        return restore_ledger(self.settings, self.folder / path, yes)

    def term_sources(self, *, url: str = NETWORK_OF_TERMS) -> dict[str, str]:
        """The names of the sources in the Network of Terms, by URI."""
        return network(self.settings, url, Stages(self._progress)).sources()

    def terms(
        self,
        *,
        places: Sequence[str] = (),
        occupations: Sequence[str] = (),
        limit: int = 500,
        url: str = NETWORK_OF_TERMS,
    ) -> reports.TermReport:
        """Proposes IRIs from these sources, in the file of terms."""
        return propose_terms(
            self.settings, url, {"place": places, "occupation": occupations}, limit, Stages(self._progress)
        )

    def explain(self, a: str, b: str) -> reports.Explanation:
        """Why two observations, or two persons, are or are not one person."""
        with self._reading() as generation:
            return explain(generation, a, b)

    def decide(self, verdict: str, a: str, b: str, *, who: str | None = None, note: str = "") -> reports.Verdict:
        """Records that two observations or persons are the same, different, or that one is unsure."""
        with self._reading() as generation:
            return decide(generation, self._folder().ledger, verdict, [a], [b], who, note)

    def undo(self, number: int, *, who: str | None = None, note: str = "") -> reports.Verdict:
        """Withdraws a verdict, by adding an entry that says so."""
        with self._reading() as generation:
            return undo(generation, self._folder().ledger, number, who, note)

    def verdicts(self) -> list[reports.Verdict]:
        """The whole log, with what the last run made of each verdict."""
        with self._reading() as generation:
            return as_verdicts(with_effects(generation, read_log(self._folder().ledger)))

    def export_verdicts(self, path: AnyPath) -> int:
        """Writes the log as .csv, or as Web Annotations in .jsonld. Returns the number of entries."""
        with self._reading() as generation:
            check_place(self.folder / path, self.settings, generation)
            return export_verdicts(self._folder().ledger, self.folder / path)

    def import_verdicts(self, path: AnyPath, *, who: str | None = None) -> reports.VerdictImport:
        """Adds the entries of such a file that the log does not have. On any error none is added."""
        with self._reading() as generation:
            return import_verdicts(generation, self._folder().ledger, self.folder / path, who)

    def reviewers(self) -> list[str]:
        """The names that have a token for a public server."""
        return reviewer_names(self._folder().existing_ledger())

    def add_reviewer(self, name: str) -> str:
        """Returns a new token, which cannot be looked up later. Any earlier one stops working."""
        return issue_token(self._folder().existing_ledger(), checked_name(name))

    def remove_reviewer(self, name: str) -> None:
        """Their token stops working at once. Their verdicts stay."""
        remove_reviewer(self._folder().existing_ledger(), name)

    def serve(self, **options: Any) -> None:
        """Runs the web application until it is interrupted. `options` are the fields of `ServerOptions`."""
        serve(self.settings, ServerOptions(**options), Stages(self._progress))

    def evaluate(self, truth: AnyPath) -> reports.Evaluation:
        """The last result against a CSV of observation and person, which may cover only some observations."""
        return evaluate(self.settings, self.folder / truth, Stages(self._progress))

    def report(self, path: AnyPath = "report.html") -> Path:
        """Writes the quality report of the last run, and returns its path."""
        return report(self.settings, self.folder / path)

    def names(self) -> list[reports.Row]:
        """The variants and sexes of names that the last run learned."""
        return learned_names(self.settings)

    def _folder(self) -> StoreFolder:
        return StoreFolder(self.settings.store)

    @contextmanager
    def _reading(self) -> Iterator[Discreet]:
        with self._folder().reading() as generation:
            yield Discreet(generation)
