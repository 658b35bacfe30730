import csv
import gzip
import shutil
import subprocess
import sys
from pathlib import Path

import bagit
import httpx2
import pyoxigraph
import pyshacl
import pytest
import rdflib
from rocrate.rocrate import ROCrate

from recon import ConfirmationNeeded, InputError, SettingsError
from tests.publishing import BASE, free_port, listening, oxigraph, ready
from tests.results import memberships


@pytest.fixture(scope="module")
def published(town, tmp_path_factory):
    """The town with a tombstone, and its bundle."""
    shutil.copytree(town.project.folder, folder := tmp_path_factory.mktemp("published"), dirs_exist_ok=True)
    project = ready(folder)
    project.withdraw(project.find("Jan")[0]["iri"])
    project.export("bundle", "qlever", with_sources=True)
    return project


def counts(endpoint, bundle):
    """Pairs of the expected count and the server's."""
    rows = list(csv.DictReader((bundle / "queries/expected.csv").open()))
    assert sum(int(row["count"]) > 0 for row in rows) >= 5
    for row in rows:
        query, accept = (bundle / "queries" / row["query"]).read_text(), {"Accept": "application/sparql-results+json"}
        answer = httpx2.post(endpoint, data={"query": query}, headers=accept, trust_env=False, timeout=60).json()
        yield (row["query"], row["count"]), (row["query"], answer["results"]["bindings"][0]["count"]["value"])


def test_each_query_gives_its_count_in_the_oxigraph_server(published, tmp_path):
    bundle = published.folder / "bundle"
    with oxigraph(tmp_path, bundle / "reconstructions.nq.gz") as address:
        for expected, found in counts(f"{address}/query", bundle):
            assert found == expected


@pytest.mark.skipif(not shutil.which("virtuoso-t"), reason="needs Debian's virtuoso-opensource-7-bin")
def test_each_query_gives_its_count_in_virtuoso(published, tmp_path):
    bundle, sql, web = published.folder / "bundle", free_port(), free_port()
    (tmp_path / "virtuoso.ini").write_text(
        f"[Database]\nDatabaseFile=v.db\n[Parameters]\nServerPort=127.0.0.1:{sql}\nDisableUnixSocket=1\n"
        f"DirsAllowed=.,{bundle}\n[HTTPServer]\nServerPort=127.0.0.1:{web}\n"
    )
    load = f"exec=ld_dir('{bundle}', '*.nq.gz', 'urn:default'); rdf_loader_run();"
    with listening(["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"], sql, tmp_path):
        subprocess.run(["isql-vt", f"127.0.0.1:{sql}", "dba", "dba", load], check=True, capture_output=True)
        for expected, found in counts(f"http://127.0.0.1:{web}/sparql", bundle):
            assert found == expected


def test_the_dump_is_strict_and_has_the_stores_graph_names(published):
    with gzip.open(published.folder / "bundle/reconstructions.nq.gz") as dump:
        graphs = {quad.graph_name.value for quad in pyoxigraph.parse(dump, pyoxigraph.RdfFormat.N_QUADS)}
    assert graphs == {f"{BASE}graph/reconstructions", f"{BASE}graph/tombstones", "urn:recon:source:observations.nt.gz"}
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=published.folder / "bundle", check=True)


def test_qlever_reads_its_file_and_fuseki_gets_a_read_only_service(published, tmp_path):
    shutil.copytree(published.folder / "bundle", tmp_path / "copy")
    for step, wanted in (("index", "zcat reconstructions.nq.gz"), ("start", "7001")):
        command = [Path(sys.executable).with_name("qlever"), step, "--show"]
        shown = subprocess.run(command, cwd=tmp_path / "copy", capture_output=True, text=True, check=True)
        assert wanted in shown.stdout + shown.stderr
    published.export(tmp_path / "fuseki", "fuseki")
    assembler, fuseki = (
        rdflib.Graph().parse(tmp_path / "fuseki/fuseki.ttl"),
        rdflib.Namespace("http://jena.apache.org/fuseki#"),
    )
    assert set(assembler.objects(None, fuseki.operation)) == {fuseki.query, fuseki["gsp-r"]}


def test_push_replaces_graphs_and_deletes_those_it_no_longer_sends(family, tmp_path):
    published = ready(family.folder)
    published.withdraw(published.find("Teunis")[0]["iri"])
    published.export("bundle", "fuseki")
    with oxigraph(tmp_path) as address:
        assert len(published.push(f"{address}/store", with_sources=True).parts) == 3
        report = published.push(f"{address}/store")
        for expected, found in counts(f"{address}/query", published.folder / "bundle"):
            assert found == expected
        dump = httpx2.get(f"{address}/store", headers={"Accept": "application/n-quads"}, trust_env=False).text
        assert dump.count("\n") == report.statements and "PersonObservation" not in dump
        with pytest.raises(InputError, match="Graph Store address"):
            published.push(f"{address}/nowhere")
    with pytest.raises(InputError, match="refused"):
        published.push(f"{address}/store")


def test_the_bag_is_valid_and_its_crate_describes_every_file(family):
    project = ready(family.folder)
    report = project.export("bag", "bagit", with_sources=True)
    bagit.Bag(str(project.folder / "bag")).validate()
    crate = ROCrate(project.folder / "bag/data")
    described = {f"data/{entity.id}" for entity in crate.data_entities} | {"data/ro-crate-metadata.json"}
    assert described == {name for name in report.parts if name.startswith("data/")}
    assert crate.root_dataset["publisher"]["name"] == "Voorbeeldarchief"


@pytest.mark.parametrize("name", ["dataset.ttl", "datacatalog.jsonld"])
def test_the_description_meets_the_registers_shapes_without_a_warning(family, shared, name):
    ready(family.folder).export("described", "description")
    data = rdflib.Graph().parse(family.folder / "described" / name)
    _, report, text = pyshacl.validate(data, shacl_graph=str(shared / "standards/nde/shacl-pyshacl.ttl"))
    assert set(report.objects(None, rdflib.SH.resultSeverity)) <= {rdflib.SH.Info}, text


def test_what_a_publication_lacks_is_asked_for_by_name(family):
    with pytest.raises(SettingsError, match="`base_iri`"):
        family.export("bundle", "fuseki")
    with pytest.raises(SettingsError, match="`base_iri`"):
        family.push("http://127.0.0.1:1/store")
    with pytest.raises(SettingsError, match=r"license = .* and publisher = "):
        ready(family.folder, dataset="").export("bundle", "bagit")
    assert not (family.folder / "bundle").exists()
    assert family.export("bundle", "bagit", draft=True).reconstructions
    with pytest.raises(SettingsError, match="licence"):
        ready(family.folder, dataset='[dataset]\nlicence = "x"')
    with pytest.raises(SettingsError, match="must be a URL"):
        ready(family.folder, dataset='[dataset]\nlicense = "CC BY"')


def test_changing_a_published_base_needs_confirmation_and_gives_redirects(family):
    ready(family.folder).export("bundle", "qlever")
    moved = ready(family.folder, "https://moved.example.org/")
    for step in (moved.link, lambda: moved.export("bundle", "qlever"), lambda: moved.export("lives.nt")):
        with pytest.raises(ConfirmationNeeded, match=BASE):
            step()
    moved.link(yes=True)
    moved.export("bundle", "qlever")
    redirects = {row["uri"]: row["location"] for row in csv.DictReader((family.folder / "bundle/redirects.csv").open())}
    assert redirects == {iri.replace(moved.settings.base_iri, BASE): iri for iri in memberships(moved).values()}
