import pytest

from recon import StoreError

EVERYTHING = "SELECT * { GRAPH ?g { ?s ?p ?o } } ORDER BY ?g ?s ?p ?o"


def test_compacting_changes_no_answer_and_brings_back_nobody(family):
    person = family.find("Hendrik Kuiper")[0]["iri"]
    family.withdraw(person)
    before = family.query(EVERYTHING), family.status(), family.find("Kuiper"), family.diff()
    assert family.compact() == 1
    assert family.query(EVERYTHING).equals(before[0])
    assert (family.status(), family.find("Kuiper"), family.diff()) == before[1:]
    assert family.query(f"SELECT * {{ <{person}> sdo:name ?name }}").is_empty()
    assert family.link().status == "unchanged"


def test_there_must_be_a_result_to_compact(project):
    with pytest.raises(StoreError, match="Nothing is loaded"):
        project.compact()
    assert not project.settings.store.exists()
