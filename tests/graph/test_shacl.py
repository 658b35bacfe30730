"""The set-wise validator against pySHACL, on planted violations."""

import pyshacl
import pytest
import rdflib
from pyoxigraph import NamedNode, RdfFormat, Store
from rdflib import SH

from recon import InputError
from recon.graph import shacl
from recon.shapes import PICO, PLAUSIBILITY
from tests.archive import HEADER

VALID = """
:agent a prov:Agent ; sdo:name "recon"@en .
:run a prov:Activity ; prov:wasAssociatedWith :agent ; prov:startedAtTime "2000-01-01T00:00:00Z"^^xsd:dateTime .
:source a sdo:ArchiveComponent ; sdo:name "Akte"@nl .
:seen a picom:PersonObservation ; prov:hadPrimarySource :source .
""" + "".join(
    f":{name} a picom:PersonReconstruction ; prov:wasDerivedFrom :seen ; prov:wasGeneratedBy :run .\n" for name in "abc"
)
PLANTED = [
    ":new a picom:PersonReconstruction .",
    ":new a picom:PersonObservation .",
    ":a prov:wasDerivedFrom :source, 'text' .",
    ":a prov:wasGeneratedBy :agent .",
    ":a sdo:gender sdo:Male, sdo:Female .",
    ":seen sdo:gender 'm' .",
    ":a sdo:birthDate '1809-10-00'^^xsd:date .",
    ":a sdo:deathDate 1850 .",
    ":seen picom:hasAge '3', '4' .",
    ":source sdo:name 'Stuk'@nl .",
    ":source sdo:name 'Stuk' .",
    ":source sdo:holdingArchive <urn:archive> .",
    ":name a pnv:PersonName ; pnv:givenName 'Abe' ; sdo:familyName 'Bos' .",
    ":event a picom:LifeEvent ; picom:eventPlace 3 .",
    ":Sub rdfs:subClassOf picom:PersonObservation . :new a :Sub .",
    ":a sdo:birthDate '1850-05-01'^^xsd:date ; sdo:deathDate '1849'^^xsd:gYear .",
    ":a sdo:birthDate '1700'^^xsd:gYear ; sdo:deathDate '1850'^^xsd:gYear .",
    ":a sdo:parent :b . :b sdo:parent :a . :c sdo:parent :a .",
    ":a sdo:parent :a .",
    ":a sdo:parent :b, :c . :b sdo:gender sdo:Female . :c sdo:gender sdo:Female .",
]


def ours(turtle):
    store = Store()
    store.load(HEADER + turtle, RdfFormat.TURTLE, to_graph=NamedNode("urn:data"))
    findings = shacl.validate(store, [PICO, PLAUSIBILITY], ["urn:data"], 2)
    return sorted((focus, each.path, each.component, each.severity) for each in findings for focus, _ in each.examples)


def reference(turtle):
    shapes = rdflib.Graph().parse(PICO).parse(PLAUSIBILITY)
    _, report, _ = pyshacl.validate(rdflib.Graph().parse(data=HEADER + turtle), shacl_graph=shapes)
    found = []
    for result in report.objects(None, SH.result):
        names = (SH.focusNode, SH.resultPath, SH.sourceConstraintComponent, SH.resultSeverity)
        focus, path, component, severity = (report.value(result, name) for name in names)
        found.append(
            (focus.n3(), path and path.n3(), component.fragment.removesuffix("ConstraintComponent"), severity.fragment)
        )
    return sorted(found)


def test_valid_data_has_no_findings():
    assert ours(VALID + ":a sdo:birthDate '1850-05-01'^^xsd:date ; sdo:deathDate '1850'^^xsd:gYear .") == []


@pytest.mark.parametrize("planted", PLANTED)
def test_a_planted_violation_is_found_as_pyshacl_finds_it(planted):
    assert ours(VALID + planted) == reference(VALID + planted) != []


@pytest.mark.parametrize(
    ("constraint", "violations"),
    [
        ("sh:path sdo:deathDate ; sh:minCount 1", 2),
        ("sh:path (sdo:spouse sdo:name) ; sh:maxLength 15", 1),
        ("sh:path sdo:name ; sh:minLength 2", 0),
    ],
)
def test_validate_takes_any_shapes(family, recon, constraint, violations):
    shape = f":Mine sh:targetClass picom:PersonReconstruction ; sh:property [ {constraint} ] ."
    (family.folder / "mine.ttl").write_text(HEADER + shape)
    said = "1 violation" if violations == 1 else f"{violations} violations"
    assert f"The store: {said}," in recon("validate", "--shapes", "mine.ttl", status=min(violations, 1)).stdout


@pytest.mark.parametrize("shapes", ["nonsense", HEADER + ":Mine a sh:NodeShape ."])
def test_shapes_that_check_nothing_are_refused(family, shapes):
    (family.folder / "mine.ttl").write_text(shapes)
    with pytest.raises(InputError, match=r"mine\.ttl"):
        family.validate(["mine.ttl"])


def test_the_official_shapes_run_on_the_store(family, shared):
    assert family.validate([shared / "standards/pico/pico_shacl.ttl"]).conforms
