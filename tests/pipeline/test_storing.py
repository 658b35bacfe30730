import random

from recon import Project
from recon.graph.store import Graphs
from recon.ledger.folder import StoreFolder
from recon.vocab import source_graph
from tests.pipeline.test_load import write

CROWD = [f"Abe Bos{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
NAMES = "SELECT ?g ?name { GRAPH ?g { ?s a picom:PersonObservation ; sdo:name ?name } }"


def watch_storing(monkeypatch):
    stored, add = [], Graphs.add
    monkeypatch.setattr(Graphs, "add", lambda self, graph, *more: (stored.append(graph), add(self, graph, *more)))
    return stored


def has_text(project: Project, text):
    folder = StoreFolder(project.settings.store).current("sources").folder
    return any(text.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_small_addition_is_replaced_and_unloaded_without_storing_the_rest(project, monkeypatch):
    project.load(write(project, "large", *CROWD))
    stored = watch_storing(monkeypatch)
    project.load(write(project, "small", "Aal Vos"))
    project.load(write(project, "small", "Aal Wolf"))
    assert set(project.query(NAMES)["name"]) == {*CROWD, "Aal Wolf"}
    project.unload("small.ttl")
    assert sorted(project.query(NAMES)["name"]) == CROWD
    assert stored == [source_graph("small.ttl")] * 2


def test_a_small_source_of_the_first_load_is_cheap_from_its_second_correction(project, monkeypatch):
    project.load(write(project, "large", *CROWD), write(project, "small", "Aal Vos"))
    project.load(write(project, "small", "Aal Wolf"))
    stored = watch_storing(monkeypatch)
    project.load(write(project, "small", "Aal Beer"))
    assert set(project.query(NAMES)["name"]) == {*CROWD, "Aal Beer"}
    assert stored == [source_graph("small.ttl")]


def test_an_unloaded_source_leaves_no_text_in_the_files(project):
    project.load(write(project, "large", *CROWD))
    project.load(write(project, "small", "Aal Qzjxkwvfhgypb van Langenaam"))
    assert has_text(project, "Qzjxkwvfhgypb")
    project.unload("small.ttl")
    assert not has_text(project, "Qzjxkwvfhgypb")


def test_the_store_holds_what_was_last_loaded_after_any_sequence(project, sequence):
    rng, sizes, loaded = random.Random(sequence), {"a": 26, "b": 8, "c": 1, "d": 1}, {}
    for step in range(14):
        if (name := rng.choice(list(sizes))) in loaded and len(loaded) > 1 and rng.random() < 0.5:
            project.unload(f"{name}.ttl")
            del loaded[name]
        else:
            loaded[name] = [f"{person} {step}" for person in CROWD[: sizes[name]]]
            project.load(write(project, name, *loaded[name]))
        expected = [(source_graph(f"{each}.ttl"), person) for each, people in loaded.items() for person in people]
        assert sorted(project.query(NAMES).rows()) == sorted(expected)
