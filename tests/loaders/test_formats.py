"""One simulated town in every format, and in archives."""

import io
import re
import tarfile
import zipfile

import pytest

from benchmarks.civil_formats import a2a_records, civil_records, write_format
from recon import InputError, Project
from tests.results import clusters, memberships


def linked(records, name, folder):
    write_format(name, *records, folder)
    project = Project(folder)
    project.load(name)
    assert project.link().validation.sources.violations == 0
    return clusters({re.findall(r"\d{12}", iri)[-1]: person for iri, person in memberships(project).items()})


@pytest.fixture(scope="module")
def records():
    return civil_records(60, 5)


@pytest.fixture(scope="module")
def as_pico(records, tmp_path_factory):
    return linked(records, "pico.nt", tmp_path_factory.mktemp("pico"))


@pytest.mark.parametrize("name", ["a2a.xml", "a2a.json", "links", "civ.nt", "table.csv", "table.xlsx", "table.parquet"])
def test_each_format_gives_the_clusters_of_pico(records, as_pico, name, tmp_path):
    assert len(as_pico) < records[0].height / 2
    assert linked(records, name, tmp_path) == as_pico


def test_the_files_of_links_belong_together_when_named_apart(records, project):
    write_format("links", *records, project.folder)
    (source,) = project.load("links/locations.csv", "links/persons.csv", "links/registrations.csv").sources
    assert source.name == "links/persons.csv"
    assert project.query('ASK { [] sdo:birthPlace "Gouda"@nl }').item() == "true"


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return content.getvalue()


@pytest.mark.parametrize(("name", "pack"), [("all.zip", zipped), ("all.tar.gz", tarred)])
def test_an_archive_of_small_files_is_one_source(records, load, name, pack):
    files = {f"a/{number}.xml": text for number, text in enumerate(a2a_records(records[0]))}
    files |= {"README": "", "__MACOSX/._0.xml": "junk", "b.csv": "naam\nAbe Bos", "sums.csv": "file,sum\n1,2"}
    source = load(name, pack(files))
    assert source.observations == records[0].height + 1
    assert source.ignored == {"files of other kinds": 1, "files without persons": 1}
    for cut in (len(pack(files)) // 2, -4):
        with pytest.raises(InputError, match="cut short"):
            load(f"cut-{name}", pack(files)[:cut])


def test_a_path_in_an_archive_leads_nowhere(load, project):
    load("sly.tar.gz", tarred({f"{project.folder}/out.csv": "naam\nAbe Bos"}))
    assert not (project.folder / "out.csv").exists()
