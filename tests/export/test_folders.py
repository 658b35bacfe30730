import errno
import subprocess
import sys

import pytest

from recon import InputError
from recon.config import EXPORT_KINDS
from recon.export import folders
from tests.families import two_aaltjes
from tests.publishing import add_scan, ready


def content(folder):
    return {name: (folder / name).read_bytes() for name in folders.files_in(folder)}


def test_every_export_is_reproducible_and_replaces_itself(archive, link, project):
    add_scan(archive, two_aaltjes(archive).first.child, "1.jpg")
    link(archive)
    for kind in EXPORT_KINDS:
        ready(project.folder).export(kind, kind)
        first = content(project.folder / kind)
        ready(project.folder).export(kind, kind)
        assert content(project.folder / kind) == first


@pytest.mark.parametrize("name", ["notes.txt", "persons.csv", "README.txt"])
def test_a_folder_with_anything_of_the_users_is_left_alone(family, name):
    family.export("tables", "tables")
    (family.folder / "tables" / name).write_text("mine")
    with pytest.raises(InputError, match="overwrites nothing else"):
        family.export("tables", "tables")
    assert (family.folder / "tables" / name).read_text() == "mine"


def test_a_full_disk_leaves_the_earlier_export(family, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    family.export("out/tables", "tables")
    before = content(family.folder / "out")
    monkeypatch.setattr(folders, "write_text", full)
    with pytest.raises(OSError, match="No space"):
        family.export("out/tables", "tables", format="parquet")
    assert content(family.folder / "out") == before


def test_a_kill_leaves_nothing_under_the_name_and_the_next_export_clears_up(family):
    program = (
        "import os; from recon import Project; from recon.export import folders; "
        "folders.write_text = lambda *_: os.kill(os.getpid(), 9); Project().export('out/tables', 'tables')"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=family.folder).returncode == -9
    assert [path.suffix for path in (family.folder / "out").iterdir()] == [".partial"]
    family.export("out/tables", "tables")
    assert [path.name for path in (family.folder / "out").iterdir()] == ["tables"]


def test_an_option_that_would_do_nothing_is_refused(family, recon):
    assert "--for tables" in recon("export", "lives.nt", "--min-confidence", 0.9, status=1).output
    assert "only for" in recon("export", "--for", "feeds", "out", "--include-living", status=1).output
    assert "current folder" in recon("export", "--for", "tables", ".", status=1).output
