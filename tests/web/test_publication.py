import json
from xml.etree import ElementTree

import pytest
import rdflib

from recon import NotFound
from recon.export import feeds
from tests.archive import who
from tests.families import FATHER, MOTHER, two_aaltjes, with_a_living_child
from tests.publishing import BASE, add_scan, every_export, ready
from tests.results import memberships

SDO = rdflib.Namespace("https://schema.org/")


@pytest.fixture
def project(tmp_path):
    return ready(tmp_path)


def harvest(client):
    """Walks the pages backwards, as a harvester does."""
    link, items = client.get("/activity/all-changes.json").json()["last"], []
    while link:
        page = client.get(link["id"].replace(BASE, "/id/")).json()
        link, items = page.get("prev"), page["orderedItems"] + items
    return [(item["type"], item["object"]["id"]) for item in items]


def every_page(client, persons):
    described = rdflib.Graph().parse(data=client.get("/.well-known/datacatalog").text, format="json-ld")
    paths = [url.replace(BASE, "/id/") for url in described.objects(None, SDO.contentUrl)]
    assert len(paths) > 10 and all(client.get(path).status_code == 200 for path in paths)
    paths += ["/?q=Kuijper", "/api/search?limit=100", "/activity/page-0.json", "/doc/run/1.ttl"]
    for name in (iri.rpartition("/")[2] for iri in persons):
        paths += [
            f"/doc/person/{name}",
            f"/doc/person/{name}.ttl",
            f"/api/persons/{name}",
            f"/iiif/{name}.json",
        ]
    pages = {path: client.get(path).text for path in paths}
    return pages | {"sparql": client.get("/sparql", params={"query": "SELECT * { ?s ?p ?o }"}).text}


@pytest.mark.parametrize("is_linked_again", [False, True])
def test_no_output_has_a_trace_of_a_withdrawn_or_living_person(archive, link, project, site, is_linked_again):
    family, living = two_aaltjes(archive), with_a_living_child(archive)
    archive.state(family.wedding.groom, occupation="klompenmaker", birthplace="Geheimdam")
    archive.lines.append(f'<{family.wedding.groom.rpartition("-")[0]}> sdo:name "Huwelijk van Teunis Overeem"@nl .')
    for observation, name in (
        (family.second.child, "open.jpg"),
        (family.wedding.groom, "shut.jpg"),
        (living.mother, "shut.jpg"),
    ):
        add_scan(archive, observation, name)
    person = link(archive).person_of
    gone, client = person[family.wedding.groom], site(project, public=True)
    project.decide("same", family.wedding.groom, family.old.partner, note="Teunis")
    assert "Teunis" in client.get("/api/search").text
    project.withdraw(family.wedding.groom)
    if is_linked_again:
        archive.marriage("1875-09-15", "Teunis Overeem", who("Aaltje Kuijper", age=24), hers=(FATHER, MOTHER))
        link(archive)
        client = site(project, public=True)
    traces = ["Teunis", "Overeem", "klompenmaker", "Geheimdam", family.wedding.groom, family.old.partner]
    traces += ["Zwaantje", "apotheker", "1961-07", living.daughter, person[living.daughter]]
    outputs = every_export(project) | every_page(client, set(person.values()) - {person[living.daughter]})
    assert not [(name, trace) for name, text in outputs.items() for trace in traces if trace in text]
    assert "shut.jpg" not in "".join(text for name, text in outputs.items() if "iiif" in name)
    assert "Aaltje" in outputs["tables/persons.csv"] and "Wilhelmina" in outputs["gedcom/families.ged"]
    assert f"{gone},410," in outputs["qlever/redirects.csv"] and ("Delete", gone) in harvest(client)
    assert {each.get(gone.replace(BASE, "/")).status_code for each in (client, site(project))} == {410}


def test_a_withdrawn_person_leaves_the_store_and_the_commands(archive, link, project):
    family = two_aaltjes(archive)
    gone = link(archive).person_of[family.wedding.groom]
    assert [row["name"] for row in project.withdraw(gone) + project.withdraw(gone)] == ["Teunis Overeem"] * 2
    for _ in range(2):
        said = project.query(f"SELECT * {{ ?s ?p ?o FILTER(STRSTARTS(STR(?s), '{gone}') || ?o = <{gone}>) }}")
        assert said["p"].to_list() == ["http://www.w3.org/ns/prov#invalidatedAtTime"]
        assert (
            project.query("ASK { ?p recon:relation ?r FILTER NOT EXISTS { ?r recon:relative [] } }").item() == "false"
        )
        assert not project.find("Teunis") and "Teunis" not in str(project.show(family.wedding.bride))
        assert project.validate().conforms and not project.status().stale
        with pytest.raises(NotFound, match="withdrawn"):
            project.show(gone)
        assert project.export("all.nt", include_living=True).withdrawn == 1
        project.link(force=True)
    with pytest.raises(NotFound, match="Nobody was withdrawn"):
        project.withdraw(family.wedding.bride, "https://example.org/nobody")
    assert project.show(family.wedding.bride)


def test_a_reviewer_grants_a_request_for_removal(family, site):
    client, person = site(family), family.find("Hendrik")[0]["id"]
    client.post("/reports", data={"person": person, "kind": "removal", "message": "please"})
    assert "/reports/1/withdraw" in client.get("/reports").text
    assert site(family, public=True).post("/reports/1/withdraw", data={"person": person}).status_code == 401
    assert client.post("/reports/1/withdraw", data={"person": person}).status_code == 303
    assert client.get(f"/person/{person}").status_code == 410 and "handled by" in client.get("/reports").text


def test_the_feeds_tell_what_each_run_did(archive, link, project, site, monkeypatch):
    monkeypatch.setattr(feeds, "PER_PAGE", 2)
    birth = archive.birth("1851-06-21", "Aaltje Kuijper", FATHER, MOTHER)
    lines, stranger = list(archive.lines), archive.listing(1850, "Cornelis Zwart")
    first = link(archive).person_of
    project.link(force=True)
    archive.lines = lines
    archive.state(birth.father, occupation="smid")
    newcomer = archive.listing(1860, "Pieter Wit")
    second, client = link(archive).person_of, site(project)
    assert harvest(client) == [
        *(("Create", iri) for iri in sorted(set(first.values()) - {first[stranger]})),
        ("Create", second[newcomer]),
        ("Delete", first[stranger]),
        ("Update", first[birth.father]),
    ]
    titles = [title.text for title in ElementTree.fromstring(client.get("/changes.rss").content).iter("title")]
    assert titles[1:] == ["Run 3: 1 created, 1 retired, 1 changed", "Run 1: 3 created"]
    project.export("feeds", "feeds")
    assert (
        json.loads((project.folder / "feeds/activity/page-1.json").read_text())
        == client.get("/activity/page-1.json").json()
    )


def test_a_person_with_scans_has_a_manifest(archive, link, project, site):
    family = two_aaltjes(archive)
    add_scan(archive, family.old.deceased, "a.jpg")
    add_scan(archive, family.second.child, "b.jpg", "; sdo:width 800 ; sdo:height 600")
    link(archive)
    client, person = site(project, public=True), project.show(family.old.deceased).person["id"]
    answer = client.get(f"/iiif/{person}.json", headers={"Origin": "https://viewer.example.org"})
    canvases = answer.json()["items"]
    assert [canvas["items"][0]["items"][0]["body"]["id"][-5:] for canvas in canvases] == ["b.jpg", "a.jpg"]
    assert (canvases[0]["width"], canvases[0]["label"]) == (800, {"none": ["1851-06-21: Geboorteakte"]})
    assert (
        answer.headers["access-control-allow-origin"] == "*"
        and f"/iiif/{person}.json" in client.get(f"/doc/person/{person}").text
    )
    assert client.get(f"/iiif/{memberships(project)[family.first.child].rpartition('/')[2]}.json").status_code == 404
    project.export("iiif", "iiif")
    assert json.loads((project.folder / f"iiif/iiif/{person}.json").read_text()) == answer.json()


def test_a_public_server_asks_for_the_licence_before_it_describes_the_dataset(family, site):
    assert "license" in site(family, public=True).get("/datacatalog.ttl").text
    assert "DataCatalog" in site(family).get("/datacatalog.ttl").text
