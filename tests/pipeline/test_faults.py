"""Kills, second writers and readers during a run, with real processes."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from recon import Project, StoreError
from recon.ledger.folder import StoreFolder
from tests.archive import Archive
from tests.results import memberships

_WORK = """
import sys
from recon import Project

def progress(message, share):
    print(message, flush=True)
    if sys.argv[1] in message:
        sys.stdin.readline()

project = Project(progress=progress)
project.load("more.ttl")
project.link(force=True)
"""


def start(project, pause_at):
    """Loads and links in another process, which waits for a line of input at a step."""
    archive = Archive("more")
    archive.listing(1850, "Abe Bos")
    (project.folder / "more.ttl").write_text(archive.turtle)
    pipe = subprocess.PIPE
    process = subprocess.Popen([sys.executable, "-c", _WORK, pause_at], cwd=project.folder, stdin=pipe, stdout=pipe)
    assert any(pause_at.encode() in line for line in process.stdout)
    return process


@pytest.mark.parametrize("step", ["Storing", "Normalising", "Writing the recon", "Validating the recon"])
def test_after_a_kill_the_result_is_whole_and_the_next_command_works(family, step):
    before = memberships(family)
    with start(family, step) as process:
        process.stdin.close()
        time.sleep(random.Random(step).uniform(0, 0.03))
        process.kill()
    assert memberships(family).items() >= before.items()
    assert family.validate().conforms
    family.load("more.ttl")
    family.link()
    assert memberships(family).items() > before.items()
    assert len(list((family.settings.store / "generations").iterdir())) == 2


def test_during_a_run_queries_work_and_a_second_writer_is_told_who_holds_the_store(family):
    before = memberships(family)
    with start(family, "Validating the recon") as process:
        assert memberships(family) == before
        with pytest.raises(StoreError, match=rf"`recon link` \(process {process.pid} "):
            family.load()
        process.stdin.close()
        assert process.wait() == 0
    assert len(memberships(family)) == len(before) + 1


def test_a_reader_keeps_its_generation_through_later_runs(family):
    with StoreFolder(family.settings.store).reading() as held:
        family.link(force=True)
        assert held.table("persons").collect().height == 5
    family.link(force=True)
    assert not held.folder.exists()


def test_a_newer_format_is_refused(family):
    with closing(sqlite3.connect(family.settings.store / "ledger.sqlite")) as ledger:
        ledger.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match=r"format 99.*Upgrade"):
        Project(family.folder).status()
