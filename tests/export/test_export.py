import gzip
from datetime import date

import pytest
from pyoxigraph import RdfFormat, parse

from recon import InputError, StoreError
from tests.archive import who
from tests.results import official_violations

RECENTLY = date.today().year - 40


def exported(project, **options):
    project.export("out.nq", **options)
    return (project.folder / "out.nq").read_text()


@pytest.mark.parametrize("extension", ["nq", "nt", "ttl", "trig", "jsonld"])
@pytest.mark.parametrize("compression", ["", ".gz"])
def test_an_export_holds_the_graph_in_the_store(family, extension, compression):
    report = family.export(f"out.{extension}{compression}")
    content = (family.folder / report.file).read_bytes()
    triples = {
        quad.triple
        for quad in parse(gzip.decompress(content) if compression else content, RdfFormat.from_extension(extension))
    }
    family.write_query(
        f"CONSTRUCT {{ ?s ?p ?o }} {{ GRAPH <{family.status().graphs[0]}> {{ ?s ?p ?o }} }}",
        file := (family.folder / "stored.nt").open("wb"),
        "nt",
    )
    file.close()
    stored = {quad.triple for quad in parse(path=family.folder / "stored.nt")}
    assert len(triples) == len(stored) == report.statements
    assert {triple.predicate.value for triple in triples ^ stored} <= {"urn:recon:vocab:threshold"}


def test_an_export_with_sources_conforms_to_the_official_shapes(family, shared):
    assert official_violations(family, shared) == []


def test_whoever_may_be_alive_leaves_no_trace(archive, link):
    record = archive.birth(f"{RECENTLY}-03-02", "Kevin Levend", who("Abe Bos", died=RECENTLY + 20))
    archive.lines.append(f'<{record.child.removesuffix("-child")}> sdo:description "Geboorte van Kevin Levend" .')
    result = link(archive)
    text = exported(result.project, with_sources=True)
    assert "Abe Bos" in text
    assert not [trace for trace in ("Kevin", record.child, result.person_of[record.child]) if trace in text]
    assert result.project.export("out.nt").withheld_as_living == 1
    assert "Kevin" in exported(result.project, include_living=True)


@pytest.mark.parametrize(
    ("year", "facts", "is_shown"),
    [
        (None, {}, False),
        (1900, {}, True),
        (RECENTLY, {}, False),
        (RECENTLY, {"age": 80}, True),
        (RECENTLY, {"age": 30}, False),
        (RECENTLY, {"born": 1890}, True),
        (None, {"turtle": "picom:deceased true"}, True),
        (None, {"turtle": "sdo:children :r0001-person"}, True),
    ],
)
def test_who_may_be_alive(archive, link, year, facts, is_shown):
    archive.listing(1850, "Aal Vos")
    archive.listing(year, who("Abe Bos", **facts), "Stuk")
    assert ("Abe Bos" in exported(link(archive).project)) == is_shown


def test_an_export_that_the_rule_empties_is_an_error(archive, link):
    archive.listing(RECENTLY, "Kevin Levend")
    project = link(archive).project
    with pytest.raises(StoreError, match="--include-living"):
        project.export("out.nq")
    assert not (project.folder / "out.nq").exists()


def test_reconstructions_made_elsewhere_are_not_exported(archive, link):
    person = archive.listing(1850, "Abe Bos")
    archive.lines.append(f':theirs a picom:PersonReconstruction ; sdo:name "Theirs" ; prov:wasDerivedFrom <{person}> .')
    assert "Theirs" not in exported(link(archive).project, with_sources=True)


def test_text_stays_text(archive, link):
    name = 'Abe "<script>" \\ Bos'
    archive.listing(1850, who("Abe Bos", occupation=name, birthplace="=1+1"), "<script>")
    project = link(archive).project
    project.export("out.nt")
    assert name in {quad.object.value for quad in parse(path=project.folder / "out.nt")}
    assert "<script>" not in project.report().read_text()


@pytest.mark.parametrize("path", ["out.csv", "examples/family.ttl", "store/out.nq"])
def test_an_export_overwrites_no_source_and_guesses_no_format(family, path):
    with pytest.raises(InputError):
        family.export(path)
