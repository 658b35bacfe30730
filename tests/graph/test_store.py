from recon.graph.store import building, opened

GRAPH = "urn:graph"


def test_what_was_erased_stays_so_in_every_later_copy(tmp_path):
    with building(tmp_path / "0", None) as graphs:
        graphs.add(GRAPH, [f"<urn:person:{number}> <urn:name> <urn:any> .\n".encode() for number in range(4)])
    for number in range(3):
        with building(tmp_path / str(number + 1), tmp_path / str(number)) as graphs:
            graphs.erase(GRAPH, f"urn:person:{number}")
    with building(tmp_path / "last", tmp_path / "3"):
        pass
    with opened(tmp_path / "last") as graphs:
        assert [quad.subject.value for quad in graphs.store] == ["urn:person:3"]
