"""What an earlier release stored opens whole."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from recon import Project, StoreError
from recon.ledger.database import FORMAT_VERSION
from tests.archive import BASE
from tests.results import memberships, tombstones


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_kept_store_opens_and_goes_on(project, version):
    with tarfile.open(Path(__file__).with_name(f"format-{version}.tar.xz")) as archive:
        archive.extractall(project.folder)
    project.export("now.nq", with_sources=True)
    expected, now = (set((project.folder / name).read_text().splitlines()) for name in ("expected.nq", "now.nq"))
    assert expected <= now
    assert [each.note for each in project.verdicts()] == ["kept"] and project.reviewers() == ["reviewer"]
    assert project.show(project.find("Hendrik")[0]["iri"]).links
    assert project.explain(f"{BASE}b1851-child", f"{BASE}d1921-deceased").is_verdict
    before = memberships(project), tombstones(project)
    assert project.load("examples/family.ttl").sources[0].status == "unchanged"
    project.link(force=True)
    assert (memberships(project), tombstones(project)) == before and all(before) and not project.find("Teunis")
    with closing(sqlite3.connect(project.settings.store / "ledger.sqlite")) as ledger:
        assert ledger.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)


def test_a_newer_format_is_refused(family):
    with closing(sqlite3.connect(family.settings.store / "ledger.sqlite")) as ledger:
        ledger.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match=r"format 99.*Upgrade"):
        Project(family.folder).status()
