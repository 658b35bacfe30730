"""RDF in every syntax, and as it goes wrong."""

import bz2
import codecs
import gzip
import json
import lzma

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from recon import InputError
from tests.archive import HEADER
from tests.results import ROOT, memberships

EXAMPLE = ROOT / "examples/family.ttl"
GOOD_LINES = serialize(parse(path=EXAMPLE), format=RdfFormat.N_TRIPLES).splitlines(keepends=True)


def example_as(extension):
    return serialize(parse(path=EXAMPLE), format=RdfFormat.from_extension(extension))


@pytest.mark.parametrize("extension", ["nt", "nq", "ttl", "trig", "rdf", "jsonld"])
@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_every_syntax_loads_with_or_without_a_byte_order_mark(project, load, extension, mark):
    source = load(f"family.{extension}", mark + example_as(extension))
    assert (source.observations, source.triples) == (19, len(GOOD_LINES))


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_files_load(load, suffix, module):
    assert load(f"family.nt.{suffix}", module.compress(example_as("nt"))).observations == 19


@pytest.mark.parametrize("content", [gzip.compress(example_as("nt"))[:-200], example_as("nt")])
def test_a_broken_gzip_is_refused(project, load, content):
    with pytest.raises(InputError, match=r"Cannot read .*family\.nt\.gz"):
        load("family.nt.gz", content)


def test_a_syntax_error_names_file_and_line_and_changes_nothing(family, load):
    before = family.status()
    with pytest.raises(InputError, match=r"bad\.nt, line 3: .*--skip-bad-lines"):
        load("bad.nt", b"".join([*GOOD_LINES[:2], b"<a b> nonsense .\n", *GOOD_LINES[2:]]))
    assert family.status() == before


def test_bad_lines_can_be_skipped_and_are_saved(project, load):
    bad = [b'<https://example.org/a> <https://example.org/b> "open .\n', b"\xff\xfe\n"]
    source = load("bad.nt", b"".join([bad[0], *GOOD_LINES, bad[1]]), skip_bad_lines=True)
    assert (source.triples, source.rejected) == (len(GOOD_LINES), 2)
    saved = (project.folder / source.rejects_file).read_bytes()
    assert all(line in saved for line in bad)
    assert b"line 1:" in saved


@pytest.mark.parametrize(
    ("content", "found"), [("", "0 triples"), (HEADER + ":a a sdo:Person . :b a sdo:Person .", "2 sdo:Person")]
)
def test_a_file_without_observations_is_an_error_that_says_what_it_holds(project, load, content, found):
    with pytest.raises(InputError, match=found):
        load("other.ttl", content)
    assert not project.status().sources


def test_a_file_cannot_write_into_the_result(family, load):
    graph = family.status().graphs[0]
    load("sly.trig", f'{HEADER} <{graph}> {{ :x a picom:PersonObservation ; sdo:name "Jan Sluw" }}')
    family.link()
    found = family.query("SELECT ?graph { GRAPH ?graph { <https://example.org/archive/x> a [] } }")
    assert found["graph"].to_list() == ["urn:recon:source:sly.trig"]


def test_the_pico_context_is_resolved_offline(project, load):
    person = {"@id": "https://example.org/1", "@type": "PersonObservation", "name": "Abe Bos"}
    source = load("one.jsonld", json.dumps({"@context": "https://personsincontext.org/context.json", **person}))
    assert source.understood["name"] == 1


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        ('{"@context": "https://example.org/context", "@id": "urn:a"}', "fetches nothing"),
        ('{"@id": "https://example.org/a b", "@type": "urn:a"}', "no IRI"),
        ('{"a": 1,\n oops}', "line 2"),
        ("[" * 500 + "]" * 500, "deeper"),
    ],
)
def test_bad_json_ld_is_refused(project, load, document, reason):
    with pytest.raises(InputError, match=reason):
        load("bad.jsonld", document)


@pytest.mark.parametrize("entity", ['SYSTEM "secret.txt"', '"&b;&b;"'])
def test_rdf_xml_expands_no_external_or_nested_entity(project, load, entity):
    body = example_as("rdf").decode().partition("?>")[2]
    with pytest.raises(InputError, match="entity"):
        load("bad.rdf", f'<!DOCTYPE r [<!ENTITY b "x"><!ENTITY a {entity}>]>{body}')


def test_rdf_xml_that_is_cut_short_is_refused(project, load):
    with pytest.raises(InputError, match="line"):
        load("cut.rdf", example_as("rdf").rpartition(b"</rdf:RDF>")[0])


def test_blank_observations_keep_their_iris_when_a_file_is_reordered(project, load):
    people = [f'[] a picom:PersonObservation ; pnv:hasName [ pnv:givenName "{name}" ] .' for name in ("Abe", "Aal")]
    found = []
    for order in (people, people[::-1]):
        load("blank.ttl", HEADER + "\n".join(order))
        project.link()
        found.append(memberships(project))
    assert len(found[0]) == 2
    assert found[0] == found[1]


def test_two_files_with_one_blank_label_mean_two_nodes(project, load):
    (project.folder / "both").mkdir()
    for name in ("Abe", "Aal"):
        text = f'{HEADER} :{name} a picom:PersonObservation ; pnv:hasName _:b1 . _:b1 pnv:givenName "{name}" .'
        (project.folder / "both" / f"{name}.ttl").write_text(text)
    project.load("both")
    project.link()
    assert [len(project.find(name)) for name in ("Abe", "Aal")] == [1, 1]


def test_a_blank_name_far_from_its_observation_is_still_its_name(project, load):
    filler = "".join(f':other{number} rdfs:comment "{"x" * 200}" .\n' for number in range(10_000))
    text = f'{HEADER} :a a picom:PersonObservation ; pnv:hasName _:n .\n{filler}_:n pnv:givenName "Abe" .'
    source = load("far.ttl", text)
    assert source.understood["name"] == 1
    assert source.ignored == {"rdfs:comment": 10_000}
