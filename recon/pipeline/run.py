"""A run that holds the store: what it starts from, and whether that is what the last run had."""

from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from recon import __version__
from recon.config import STAGES, Settings
from recon.errors import InputError
from recon.ledger.checkpoints import Checkpoints, drop_stages
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.ledger.verdicts import binding, read_log
from recon.match.profile import read_profile
from recon.pipeline.stages import Stages, now
from recon.pipeline.status import link_report, run_inputs
from recon.reports import LinkReport
lazy from recon.graph.shacl.findings import Finding
lazy from recon.pipeline.validate import kept_source_findings

_BEHIND_NORMALISING = ("the sources", "the name lists", "the terms", "the version of recon")


class Run:
    """`summary` grows into what the ledger keeps of the run."""

    def __init__(
        self, command: str, settings: Settings, profile: str, loaded: Generation, stages: Stages, aside: Executor
    ) -> None:
        self.command, self.settings, self.loaded, self.stages = command, settings, loaded, stages
        self.folder, self.profile = StoreFolder(settings.store), read_profile(profile)
        self.last, self.verdicts = self.folder.current("result"), binding(read_log(self.folder.ledger))
        self.summary: dict[str, Any] = {
            "number": self.folder.ledger.run_count() + 1,
            "started_at": now(),
            "version": __version__,
            "inputs": run_inputs(settings, loaded.sources, profile, self.verdicts),
            "base_iri": settings.base_iri,
            "profile": self.profile.name,
            "settings": self.profile.text,
            "trees": {},
            "closure": {},
        }

        self.checkpoints = Checkpoints(self.folder.scratch / "stages", dict.fromkeys(STAGES))
        self.observations = sum(source.summary["observations"] for source in loaded.records)
        self._aside = aside

    @property
    def uses_trees(self) -> bool:
        return bool(self.summary["inputs"].get("the trees"))

    @property
    def can_resume(self) -> bool:
        return self.checkpoints.folder == self.folder.checkpoints

    def keep_checkpoints(self) -> None:
        """From now on stages outlast this run, and count if it has the inputs that they had."""
        inputs, ledger = self.summary["inputs"], self.folder.ledger
        # Where the result goes changes no cluster and no table.
        matched = [self.loaded.number, {name: value for name, value in inputs.items() if name != "the shards"}]
        normalised = [self.loaded.number, *(inputs[name] for name in _BEHIND_NORMALISING)]
        assigned = [matched, self.summary["number"], self.last and self.last.number, ledger.state().get("withdrawals")]
        keys = (normalised, matched, assigned, assigned)
        self.checkpoints = Checkpoints(self.folder.checkpoints, dict(zip(STAGES, keys, strict=True)))

    def check_sources(self) -> Future[list[Finding]]:
        """Starts validating them on another thread."""
        return self._aside.submit(kept_source_findings, self.loaded, self.settings.store)

    def leave_out_trees(self) -> None:
        del self.summary["inputs"]["the trees"]

    def repeated(self) -> LinkReport | None:
        """The last run's report, if it had the same inputs."""
        if not self.last or self.last.run["inputs"] != self.summary["inputs"]:
            return None
        self.folder.ledger.commit({"repeated": True})
        drop_stages(self.folder.checkpoints)
        report = link_report(self.last.run, "unchanged")
        return replace(report, changes=dict.fromkeys(report.changes, 0), timings={})


def need_records(loaded: Generation) -> None:
    if not loaded.records:
        raise InputError("Only family trees are loaded. They are evidence about records, so load some records too.")


@contextmanager
def running(command: str, settings: Settings, profile: str, stages: Stages) -> Iterator[Run]:
    folder = StoreFolder(settings.store)
    read_profile(profile)
    if not folder.current("sources"):
        raise folder.nothing_loaded()
    with folder.writing(command), folder.reading("sources") as loaded, ThreadPoolExecutor(1) as aside:
        need_records(loaded)
        yield Run(command, settings, profile, loaded, stages, aside)
