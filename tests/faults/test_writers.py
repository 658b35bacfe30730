"""Second writers and readers during a run, with real processes."""

import subprocess
import sys

import pytest

from recon import StoreError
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


def test_two_writers_at_once_leave_one_whole_result(family):
    before, command = memberships(family), [sys.executable, "-m", "recon", "link", "--force"]
    writers = [subprocess.Popen(command, cwd=family.folder, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    refused = [message for writer in writers if (message := writer.communicate()[1]) and writer.returncode]
    assert len(refused) < 2 and all("is held by" in message for message in refused)
    assert family.status().run.number == 3 - len(refused) and memberships(family) == before
