"""A disk that is full or cannot be written to."""

import os
import shutil
import subprocess
import sys

import pytest

from recon import StoreError
from tests.archive import BASE
from tests.faults.worker import add_someone
from tests.results import memberships

COMMANDS = {
    "load": ["load", "examples"],
    "link": ["link", "--force"],
    "decide": ["decide", "unsure", f"{BASE}m1875-bride", f"{BASE}b1851-child"],
    "withdraw": ["withdraw", f"{BASE}m1875-bride"],
    "export": ["export", "--for", "bagit", "out", "--draft"],
}


def fails_and_harms_nothing(project, wrapper, command, mend=lambda: None):
    before = memberships(project)
    command = [sys.executable, "-B", "-m", "recon", *command]
    failed = subprocess.run([*wrapper, *command], cwd=project.folder, capture_output=True, text=True)
    mend()
    assert failed.returncode == 1 and "Traceback" not in failed.stderr, failed.stderr
    assert memberships(project) == before and not project.verdicts() and not (project.folder / "out").exists()
    return command


@pytest.mark.skipif(not shutil.which("prlimit"), reason="needs prlimit")
@pytest.mark.parametrize(("name", "size"), [*((name, 1000) for name in COMMANDS), ("load", 20_000), ("link", 20_000)])
def test_no_room_for_a_file(family, recon, name, size):
    fails_and_harms_nothing(family, ["prlimit", f"--fsize={size}"], COMMANDS[name])
    recon(*COMMANDS[name])


@pytest.mark.skipif(not os.getuid() and not shutil.which("setpriv"), reason="root may write anywhere")
@pytest.mark.parametrize("name", COMMANDS)
def test_a_read_only_folder(family, recon, name):
    def permit(mode):
        subprocess.run(["chmod", "-R", mode, family.folder], check=True)

    wrapper = [] if os.getuid() else ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    permit("a-w")
    reader = subprocess.run(
        [*wrapper, sys.executable, "-m", "recon", "query", "longest_lives"], cwd=family.folder, capture_output=True
    )
    fails_and_harms_nothing(family, wrapper, COMMANDS[name], lambda: permit("u+w"))
    assert b"Aaltje" in reader.stdout
    recon(*COMMANDS[name])


def test_too_little_free_disk_stops_a_command_before_its_long_work(family, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path, usage=shutil.disk_usage: usage(path)._replace(free=100))
    for command in (lambda: family.link(force=True), lambda: add_someone(family, 0)):
        with pytest.raises(StoreError, match="free"):
            command()
    assert family.link().status == "unchanged" and family.link(dry_run=True).reconstructions
