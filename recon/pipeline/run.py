"""A run that holds the store: what it starts from, and whether that is what the last run had."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from recon import __version__
from recon.config import Settings
from recon.errors import InputError
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.ledger.verdicts import binding, read_log
from recon.match.profile import read_profile
from recon.pipeline.stages import Stages, now
from recon.pipeline.status import link_report, run_inputs
from recon.reports import LinkReport


class Run:
    """`summary` grows into what the ledger keeps of the run."""

    def __init__(self, command: str, settings: Settings, profile: str, loaded: Generation, stages: Stages) -> None:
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

    def leave_out_trees(self) -> None:
        del self.summary["inputs"]["the trees"]

    def repeated(self) -> LinkReport | None:
        """The last run's report, if it had the same inputs."""
        if not self.last or self.last.run["inputs"] != self.summary["inputs"]:
            return None
        self.folder.ledger.commit({"repeated": True})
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
    with folder.writing(command), folder.reading("sources") as loaded:
        need_records(loaded)
        yield Run(command, settings, profile, loaded, stages)
