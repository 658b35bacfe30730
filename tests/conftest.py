import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from recon import Project
from recon.cli import main
from recon.simulate import write_town
from tests.archive import Archive
from tests.results import ROOT, Linked, understood

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")
for name in [name for name in os.environ if name.startswith("RECON_")]:
    del os.environ[name]


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=5, help="how many processes the fault suite kills")
    parser.addoption("--sequences", type=int, default=1, help="how many random sequences of commands it runs")
    parser.addoption("--mutations", type=int, default=5, help="how many damaged copies of each kind of file it reads")


def pytest_generate_tests(metafunc):
    for name in {"kill", "sequence"} & set(metafunc.fixturenames):
        metafunc.parametrize(name, range(metafunc.config.getoption(f"{name}s")))


@pytest.fixture
def archive():
    return Archive()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def link(project):
    """Loads an archive, links it, and returns the result."""

    def load_and_link(archive, profile=None):
        (project.folder / "records.ttl").write_text(archive.turtle)
        project.load("records.ttl")
        return Linked(project, project.link(profile=profile, yes=True))

    return load_and_link


@pytest.fixture
def load(project):
    """Writes a file, loads it, and returns its report."""

    def write_and_load(name, content, **options):
        (project.folder / name).parent.mkdir(exist_ok=True)
        (project.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return project.load(name, **options).sources[0]

    return write_and_load


@pytest.fixture
def people(project, load):
    """Loads a file, and returns what was understood of each person in it, by name."""

    def load_and_read(name, content, **options):
        load(name, content, **options)
        return {row["stated_name"]: row for row in understood(project, name).values()}

    return load_and_read


@pytest.fixture(scope="session")
def linked_family(tmp_path_factory):
    folder = tmp_path_factory.mktemp("family")
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copy(ROOT / "recon.toml", folder)
    Project(folder).load()
    Project(folder).link()
    return folder


@pytest.fixture
def family(linked_family, tmp_path):
    """A copy of the example project, linked."""
    shutil.copytree(linked_family, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path)


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """A small simulated town, linked. Tests leave it as it is."""
    project = Project(tmp_path_factory.mktemp("town"))
    write_town(project.folder, 200, 11)
    project.load("observations.nt.gz")
    return Linked(project, project.link())


@pytest.fixture
def recon(tmp_path, monkeypatch):
    """Runs a command in the test's folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, **more):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **more)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def shared():
    folder = Path(ROOT.parent, "shared")
    if not (folder / "samples").is_dir():
        pytest.skip("needs other people's samples and standards in ../shared, which recon may not redistribute")
    return folder
