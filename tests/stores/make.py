"""Writes the store that later releases must keep opening. Run it once for each new format version.

usage: python -m tests.stores.make
"""

import shutil
import tarfile
import tempfile
from pathlib import Path

from recon import Project
from recon.ledger.database import FORMAT_VERSION
from tests.archive import BASE
from tests.results import ROOT


def kept(entry):
    """Logs and locks name the machine."""
    if not Path(entry.name).name.startswith(("LOG", "writer.lock")):
        return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)
    return None


with tempfile.TemporaryDirectory() as folder:
    shutil.copytree(ROOT / "examples", Path(folder, "examples"))
    project = Project(folder)
    project.load("examples/family.ttl")
    project.link(profile="gouda")
    project.decide("different", f"{BASE}b1851-child", f"{BASE}d1921-deceased", who="reviewer", note="kept")
    project.link(yes=True)
    project.withdraw(f"{BASE}m1875-groom", who="reviewer")
    project.add_reviewer("reviewer")
    project.export("expected.nq", with_sources=True)
    with tarfile.open(Path(__file__).with_name(f"format-{FORMAT_VERSION}.tar.xz"), "x:xz") as archive:
        archive.add(folder, ".", filter=kept)
