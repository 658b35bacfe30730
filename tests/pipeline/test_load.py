import pytest

from recon import InputError, Project, SettingsError, StoreError
from tests.archive import Archive
from tests.results import memberships

COUNT = "SELECT (COUNT(*) AS ?n) { ?s a picom:PersonObservation }"


def write(project, name, *people):
    archive = Archive(name)
    for person in people:
        archive.listing(1850, person)
    (project.folder / f"{name}.ttl").write_text(archive.turtle)
    return f"{name}.ttl"


def test_loading_again_changes_nothing_and_a_changed_file_replaces(project):
    project.load(write(project, "a", "Abe Bos"), write(project, "b", "Aal Vos"))
    before = project.status()
    assert project.load("a.ttl").sources[0].status == "unchanged"
    assert project.status() == before
    assert project.load(write(project, "a", "Jan Bos", "Piet Bos")).sources[0].status == "replaced"
    assert project.query(COUNT).item() == "3"
    assert project.query('ASK { ?s sdo:name "Abe Bos" }').item() == "false"


def test_a_source_has_a_graph_a_checksum_and_provenance(project):
    source = project.load(write(project, "a", "Abe Bos")).sources[0]
    found = project.query(
        f"SELECT ?sum {{ GRAPH <{source.graph}> {{ ?o a picom:PersonObservation }} "
        f"<{source.graph}> sdo:sha256 ?sum ; prov:wasGeneratedBy/prov:wasAssociatedWith/a prov:Agent }}"
    )
    assert found.item() == source.checksum


def test_unload_keeps_the_result_until_the_next_link(project):
    project.load(write(project, "a", "Abe Bos"), write(project, "b", "Aal Vos"))
    project.link()
    project.unload("a.ttl")
    assert project.status().stale == ["the sources changed"]
    assert len(memberships(project)) == 2
    project.link(yes=True)
    assert project.query(COUNT).item() == "1"
    with pytest.raises(StoreError, match=r"Loaded are: b\.ttl"):
        project.unload("a.ttl")


def test_the_summary_says_what_was_understood(project, archive):
    archive.birth("1840-03-02", "Abe Bos", "Sjouke Bos")
    archive.record("Stuk", person={"age": "volwassen", "turtle": 'picom:hasReligion "NH"'})
    (project.folder / "a.ttl").write_text(archive.turtle)
    source = project.load("a.ttl").sources[0]
    assert source.understood == {"name": 0.6667, "sex": 0.3333, "date": 0.6667, "role": 0.6667, "relatives": 0.6667}
    assert source.ignored == {"picom:hasReligion": 1, "unreadable ages": 1}


def test_one_bad_file_among_several_loads_none(project):
    (project.folder / "bad.ttl").write_text("nonsense")
    with pytest.raises(InputError):
        project.load(write(project, "a", "Abe Bos"), "bad.ttl")
    assert not project.status().sources


@pytest.mark.parametrize(("paths", "reason"), [((), "Nothing to load"), (("gone.ttl",), "does not exist")])
def test_nothing_to_load(project, paths, reason):
    with pytest.raises(InputError, match=reason):
        project.load(*paths)


def test_a_folder_with_other_content_never_becomes_a_store(project):
    (project.folder / "store/sources").mkdir(parents=True)
    with pytest.raises(StoreError, match="no store"):
        project.load(write(project, "a", "Abe Bos"))


def test_settings_come_from_the_file_then_variables_then_arguments(tmp_path, monkeypatch):
    (tmp_path / "recon.toml").write_text('base_iri = "https://file.example/"\n')
    assert Project(tmp_path).settings.base_iri == "https://file.example/"
    monkeypatch.setenv("RECON_BASE_IRI", "https://variable.example/")
    assert Project(tmp_path).settings.base_iri == "https://variable.example/"
    assert Project(tmp_path, base_iri="https://flag.example/").settings.base_iri == "https://flag.example/"


def test_all_bad_settings_are_reported_at_once(tmp_path):
    (tmp_path / "recon.toml").write_text('base_iri = "example"\nsource = 1\nthreads = 0\n')
    with pytest.raises(SettingsError, match=r"base_iri.*source.*threads"):
        Project(tmp_path)
