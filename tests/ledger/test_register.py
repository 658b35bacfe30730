import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from recon.ledger import database
from recon.ledger.register import Register, assign


def run(register, *persons):
    """Each person is a text of one-letter observations. Returns the assignment, and each observation's id."""
    ordered = sorted(persons, key=min)
    rows = sorted((observation, number) for number, person in enumerate(ordered) for observation in person)
    members = pl.DataFrame(rows, {"observation": pl.String, "person": pl.Int32}, orient="row")
    found = assign(Register.read(register.parts() if register else {}), members, "2000-01-01T00:00:00Z")
    return found, dict(found.register.members.iter_rows())


def successors(assignment):
    return dict(assignment.register.retired.select("id", "successor").iter_rows())


def test_a_person_who_grows_keeps_the_id():
    first, before = run(None, "bc")
    second, after = run(first.register, "abc")
    assert after["a"] == before["b"]
    assert second.changes["change"].to_list() == ["grew"]


def test_the_larger_part_keeps_the_id_in_a_split():
    first, before = run(None, "abc")
    _, after = run(first.register, "a", "bc")
    assert after["b"] == before["a"] != after["a"]


def test_a_merged_id_points_to_its_successor_and_revives():
    first, before = run(None, "a", "bc")
    second, _ = run(first.register, "abc")
    assert successors(second) == {before["a"]: before["b"]}
    third, after = run(second.register, "a", "bc")
    assert after == before
    assert not successors(third)


def test_a_vanished_id_has_no_successor():
    first, before = run(None, "a", "b")
    assert successors(run(first.register, "b")[0]) == {before["a"]: None}


partitions = st.dictionaries(st.sampled_from("abcdefg"), st.integers(0, 3), min_size=1).map(
    lambda labels: ["".join(key for key in labels if labels[key] == label) for label in set(labels.values())]
)


@settings(max_examples=25)
@given(st.lists(partitions, min_size=2, max_size=5))
def test_every_id_ever_minted_resolves_and_never_names_strangers(history):
    register, members_of = None, {}
    for persons in history:
        found, ids = run(register, *persons)
        register, living, retired = found.register, set(ids.values()), successors(found)
        assert len(living) == len(persons)
        assert not living & retired.keys()
        assert members_of.keys() <= living | retired.keys()
        assert set(retired.values()) <= living | {None}
        for person in persons:
            assert members_of.get(ids[person[0]], set(person)) & set(person)
            members_of[ids[person[0]]] = set(person)
        assert run(register, *persons)[1] == ids


def test_a_register_larger_than_a_row_comes_back_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "BYTES_PER_ROW", 3)
    ledger = database.Ledger(tmp_path / "ledger.sqlite")
    for content in (bytes(range(40)), b"shorter"):
        ledger.commit({}, register={"members": content, "activity": b"log"})
        assert ledger.register() == {"members": content, "activity": b"log"}
    assert ledger.register("activity") == {"activity": b"log"}
