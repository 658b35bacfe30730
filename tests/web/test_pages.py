import html
import re
import shutil

import pytest

from recon import Project
from recon.match.outcomes import Outcome
from recon.queries import read_queries
from recon.reconstruct.values import FIELDS
from recon.web.language import DUTCH, english_label
from recon.web.pages.review import ROWS
from tests.archive import who
from tests.families import FATHER, MOTHER, two_aaltjes
from tests.results import ROOT

ARCHIVE = "https://example.org/archive/"


def names(client, **search):
    return [person["name"] for person in client.get("/api/search", params=search).json()["persons"]]


def hidden(page, name):
    return html.unescape(re.search(f'name="{name}" value="([^"]*)"', page.text)[1])


def test_search_by_spelling_slip_years_and_place(archive, link, project, site):
    archive.birth("1849-03-02", who("Aaltje Kuijper", birthplace="Gouda"), FATHER, MOTHER)
    archive.birth("1790-03-02", who("Alida Cuyper", birthplace="'s-Gravenhage"))
    link(archive)
    client = site(project)
    assert sorted(names(client, q="kuiper")) == ["Aaltje Kuijper", "Alida Cuyper", "Hendrik Kuijper"]
    assert names(client, q="Wijngarten") == names(client, q="wijnga") == [MOTHER]
    assert names(client, q="kuiper", last_year=1800) == ["Alida Cuyper"]
    assert "Alida Cuyper" not in names(client, first_year=1800)
    assert names(client, place="gravenhage") == ["Alida Cuyper"]
    assert names(client, q="Xylander") == []
    assert client.get("/", params={"q": "a " * 21}).status_code == 400
    assert client.get("/", params={"first_year": "soon"}).status_code == 400


def test_the_least_sure_come_first_and_pages_follow_on(town, site):
    client = site(town.project)
    found = client.get("/api/search", params={"sort": "confidence", "limit": 50}).json()
    confidences = [person["lowest_confidence"] for person in found["persons"]]
    assert confidences == sorted(confidences) and confidences[0] < 0.95
    assert found["total"] == town.report.reconstructions
    assert found["persons"][25]["id"] in client.get("/", params={"sort": "confidence", "page": 2}).text


def test_a_life_shows_the_source_of_each_value_and_what_disagrees(archive, link, project, site):
    born = archive.birth("1851-06-21", "Aaltje Kuijper", FATHER, MOTHER).child
    bride = archive.marriage(
        "1875-09-15", "Teunis Overeem", who("Aaltje Cuyper", born="1851-07-21"), hers=(FATHER, MOTHER)
    ).bride
    archive.lines.append(f"<{ARCHIVE}r0001> sdo:associatedMedia [ sdo:contentUrl <https://example.org/scan.jpg> ] .")
    person = link(archive).person_of[born].rpartition("/")[2]
    client = site(project)
    life = client.get(f"/api/persons/{person}").json()
    assert [(row["value"], row["members"]) for row in life["values"] if row["disagrees"]] == [("1851-07-21", [bride])]
    assert life["members"][0]["scans"] == ["https://example.org/scan.jpg"]
    (merge,) = life["links"]
    assert sum(row["points"] for row in merge["features"]) == pytest.approx(merge["score"])
    page = client.get(f"/doc/person/{person}").text
    assert all(
        part in page for part in ('class="tree"', 'class="waterfall"', "disagrees", "Teunis Overeem", "scan.jpg")
    )


@pytest.mark.parametrize("profile", ["default", "gouda"])
def test_every_link_of_every_page_works_in_dutch(family, site, profile):
    family.link(profile=profile, yes=True)
    family.decide("unsure", f"{ARCHIVE}b1849-child", f"{ARCHIVE}m1875-bride")
    family.decide("unsure", f"{ARCHIVE}m1875-groom", f"{ARCHIVE}m1875-bride")
    gone = family.withdraw(f"{ARCHIVE}m1875-groom")[0]["iri"].rpartition("/")[2]
    client, seen = site(family), ["/"]
    for address in seen:
        page = client.get(
            address, headers={"Accept": "text/html", "Accept-Language": "nl-NL,en"}, follow_redirects=True
        )
        assert page.status_code == (410 if gone in address else 200), address
        assert '<html lang="en"' not in page.text
        links = map(html.unescape, re.findall(r'(?:href|src)="(/[^"#]*)', page.text))
        seen += {link for link in links if not link.startswith("/language")} - set(seen)
    assert len(seen) > 50


def test_everything_has_a_dutch_text():
    templates = "".join(path.read_text() for path in (ROOT / "recon/web/templates").iterdir())
    relations = re.findall(r'"(\w+:[\w-]+)"', read_queries("extract")["other_kin"])
    codes = [code for outcome in list(Outcome)[1:] for code in (outcome.feature, outcome.level)]
    labels = map(english_label, [*codes, *relations, *FIELDS, *ROWS, *read_queries("examples")])
    assert not {*re.findall(r'_\("([^"]+)"', templates), *labels} - DUTCH.keys()
    assert all(sorted(re.findall(r"{\w+}", key)) == sorted(re.findall(r"{\w+}", text)) for key, text in DUTCH.items())


def test_a_queue_asks_each_pair_once_and_an_undo_brings_it_back(town, site, tmp_path):
    shutil.copytree(town.project.folder, tmp_path, dirs_exist_ok=True)
    client = site(Project(tmp_path))
    for queue in ("grey-zone", "weak"):
        first, second = (client.get(f"/review/{queue}", params={"skip": skip}) for skip in (0, 1))
        form = {name: hidden(first, name) for name in ("a", "b")}
        assert not set(form["a"].split()) & set(form["b"].split())
        number = client.post("/verdicts", data=form | {"verdict": "unsure"}).headers["location"].rpartition("=")[2]
        assert hidden(client.get(f"/review/{queue}"), "a") == hidden(second, "a")
        client.post(f"/verdicts/{number}/undo")
        assert hidden(client.get(f"/review/{queue}"), "a") == form["a"]


def test_two_fathers_of_one_child_are_one_question(archive, link, project, site):
    family = two_aaltjes(archive)
    late = archive.death(
        "1921-11-07", who("Aaltje Kuijper", born="1851-06-21"), "Barend Zwartsenberg", MOTHER, "Teunis Overeem"
    )
    assert link(archive).are_one(late.deceased, family.second.child)
    page = site(project).get("/review/parents")
    assert "question 1 of 1" in page.text and "Both are named as a parent of" in page.text
    assert late.father in (hidden(page, "a"), hidden(page, "b"))


def test_a_visitors_report_waits_in_a_queue_of_its_own(family, site):
    client, token = site(family, public=True), family.add_reviewer("reviewer")
    form = {
        "person": family.find("Hendrik")[0]["id"],
        "kind": "removal",
        "message": "<b>please</b>",
        "contact": "me@example.org",
    }
    assert client.post("/reports", data=form).status_code == 303
    assert client.get("/reports").status_code == 401
    signed = {"Authorization": f"Bearer {token}"}
    assert "&lt;b&gt;please" in (page := client.get("/reports", headers=signed).text) and "Waiting: 1" in page
    client.post("/reports/1/handled", headers=signed)
    assert "handled by reviewer" in client.get("/reports", headers=signed).text
    assert client.post("/reports", data=form | {"message": " "}).status_code == 400
    assert [client.post("/reports", data=form).status_code for _ in range(20)][-2:] == [303, 429]


def test_the_api_takes_verdicts_and_describes_itself(family, site):
    client = site(family)
    new = {"verdict": "different", "a": f"{ARCHIVE}b1851-child", "b": [f"{ARCHIVE}m1875-bride"], "note": "why"}
    assert client.post("/api/verdicts", json=new).json()["who"] == "owner"
    assert client.post("/api/verdicts/1/undo").status_code == 201
    assert [each["effect"] for each in client.get("/api/verdicts").json()] == ["undone", "noted"]
    assert client.post("/api/verdicts", json=new | {"verdict": "maybe"}).status_code == 422
    assert client.post("/api/verdicts", json=new | {"a": "urn:nobody"}).status_code == 404
    assert set(client.get("/api/openapi.json").json()["paths"]) == {
        "/api/search",
        "/api/persons/{id}",
        "/api/verdicts",
        "/api/verdicts/{number}/undo",
    }


def test_before_the_first_link_pages_say_so_and_queries_work(archive, load, project, site):
    two_aaltjes(archive)
    load("records.ttl", archive.turtle)
    client = site(project)
    page = client.get("/", headers={"Accept": "text/html"})
    assert page.status_code == 503 and "Nothing is linked yet" in page.text
    assert client.get("/sparql", params={"query": "ASK { ?s a picom:PersonObservation }"}).json()["boolean"]


def test_the_sample_is_a_blind_queue(family, site):
    count, client = family.draw_sample(per_band=1), site(family)
    for _ in range(count):
        page = client.get("/review/sample").text
        assert "/doc/person" not in page and "bits" not in page
        pair = re.search(r'name="pair" value="(\w+)"', page)[1]
        assert client.post("/review/sample", data={"pair": pair, "verdict": "same"}).status_code == 303
    assert 'name="verdict"' not in client.get("/review/sample").text
    assert family.calibration().labellers == [{"labeller": "owner", "kind": "person", "labels": count}]
