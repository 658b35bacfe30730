import re

import pytest

from tests.archive import BASE, who
from tests.families import two_aaltjes, with_a_living_child
from tests.gedcom import gedcom

EVERYTHING = {"query": "SELECT * { GRAPH ?g { ?s ?p ?o } }"}
VERDICT = {"verdict": "same", "a": f"{BASE}b1849-child", "b": f"{BASE}m1875-bride"}
ELSEWHERE = "https://elsewhere.example"


@pytest.fixture
def private(archive, link, project):
    """A store with a living daughter and a signed verdict."""
    family, record = two_aaltjes(archive), with_a_living_child(archive)
    link(archive)
    project.decide("same", family.second.child, family.wedding.bride, who="Signed Name", note="private note")
    result = link(archive)
    record.ids = {role: result.person_of[getattr(record, role)].rpartition("/")[2] for role in ("mother", "daughter")}
    return record


def test_names_and_notes_stay_text_and_only_web_links_are_followed(archive, link, project, site):
    name = 'Jan <script>alert(1)</script> "onmouseover="x Smit'
    a, b = archive.listing(1860, who(name, occupation="<img src=x>"), "<i>Boek</i>"), archive.listing(1861, name)
    archive.lines.append(
        f'<{BASE}r0001> sdo:url "javascript:alert(1)" ; sdo:associatedMedia [ sdo:contentUrl <data:text/html,x> ] .'
    )
    person = link(archive).person_of[a].rpartition("/")[2]
    project.decide("same", a, b, who="<u>who</u>", note="</p><script>alert(2)</script>")
    client = site(project)
    pages = {
        "/": {"q": name},
        f"/doc/person/{person}": {},
        "/verdicts": {},
        "/compare": {"a": a, "b": b},
        "/query": EVERYTHING,
    }
    for path, parameters in pages.items():
        page = client.get(path, params=parameters)
        assert page.status_code == 200 and "default-src 'self'" in page.headers["content-security-policy"]
        assert not re.search(r'<script>|<img|<i>|<u>|"onmouseover|href="(javascript|data)', page.text), path


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": ELSEWHERE},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:9"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_another_site_cannot_post(family, site, headers):
    client = site(family)
    assert client.post("/verdicts", data=VERDICT, headers=headers).status_code == 403
    assert client.post("/api/verdicts", json=VERDICT, headers=headers).status_code == 403
    assert not family.verdicts()
    assert (
        client.post(
            "/verdicts", data=VERDICT | {"next": "//elsewhere.example"}, headers={"Origin": "http://127.0.0.1:8000"}
        )
        .headers["location"]
        .startswith("/elsewhere")
    )


def test_another_site_cannot_read_the_pages(family, site):
    client = site(family)
    for host in ("elsewhere.example", "127.0.0.1.elsewhere.example", "elsewhere.example@127.0.0.1", "example.org"):
        assert client.get("/", headers={"Host": host}).status_code == 400
    assert client.get("/", headers={"Host": "localhost:8000"}).status_code == 200
    assert client.get("/", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403
    refused = client.get("/api/search", headers={"Origin": ELSEWHERE})
    assert refused.status_code == 403 and "access-control-allow-origin" not in refused.headers
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status_code == 200


def test_another_site_queries_only_what_an_export_would_publish(private, project, site):
    client = site(project)
    assert "Zwaantje" in client.get("/sparql", params=EVERYTHING).text
    answer = client.get("/sparql", params=EVERYTHING, headers={"Origin": ELSEWHERE})
    assert answer.headers["access-control-allow-origin"] == "*"
    assert "Wilhelmina" in answer.text and "Zwaantje" not in answer.text
    assert client.options("/sparql", headers={"Origin": ELSEWHERE}).status_code == 204


def test_visitors_see_no_living_person_and_no_reviewer(private, project, site):
    client, mother, daughter = site(project, public=True), *private.ids.values()
    bride = project.find("Aaltje 1900")[0]["id"]
    shown = [client.get("/sparql", params=EVERYTHING), client.get("/query", params=EVERYTHING)]
    shown += map(client.get, ("/", "/api/search", "/doc/run/2", f"/doc/person/{mother}.ttl"))
    shown += (client.get(f"{path}/{person}") for path in ("/doc/person", "/api/persons") for person in (mother, bride))
    for answer in shown:
        assert answer.status_code == 200
        assert not re.search(f"Zwaantje|Levend|apotheker|{daughter}|-daughter|Signed Name|private note", answer.text), (
            answer.url
        )
    assert "Withheld" in client.get(f"/doc/person/{mother}").text
    for path in (
        f"/person/{daughter}",
        f"/doc/person/{daughter}.ttl",
        f"/api/persons/{daughter}",
        f"/?q={private.daughter}",
    ):
        assert client.get(path).status_code == 404
    assert client.get("/api/search", params={"q": "Zwaantje"}).json()["total"] == 0
    for path in ("/review", "/review/weak", "/verdicts", "/verdicts.csv", "/api/verdicts", "/compare?a=1&b=2"):
        assert client.get(path).status_code == 401
    project.export("public.nq", with_sources=True)
    published = len(set((project.folder / "public.nq").read_text().splitlines()))
    assert len(shown[0].json()["results"]["bindings"]) == published


def test_a_token_names_its_reviewer_until_it_is_removed(family, site, recon):
    client, token = (
        site(family, public=True, allow_hosts=("lives.example",)),
        recon("reviewers", "--add", "reviewer one").stdout.strip(),
    )
    assert token.encode() not in (family.settings.store / "ledger.sqlite").read_bytes()
    assert client.post("/api/verdicts", json=VERDICT).status_code == 401
    assert client.post("/sign-in", data={"token": "wrong"}).status_code == 403
    assert (
        client.post("/api/verdicts", json=VERDICT, headers={"Authorization": f"Bearer {token}"}).json()["who"]
        == "reviewer one"
    )
    assert "HttpOnly" in client.post("/sign-in", data={"token": token}).headers["set-cookie"]
    assert client.get("/verdicts").status_code == 200
    assert client.post("/verdicts", data=VERDICT, headers={"Origin": ELSEWHERE}).status_code == 403
    recon("reviewers", "--remove", "reviewer one")
    assert client.get("/verdicts").status_code == 401
    assert [client.get("/", headers={"Host": host}).status_code for host in ("lives.example", "elsewhere.example")] == [
        200,
        400,
    ]


def test_visitors_see_nothing_of_a_tree(family, load, site):
    load("mine.ged", gedcom({"I": ("Geheimpje /Kuiper/", {"born": "1850", "died": "1900"})}))
    family.link()
    assert "Geheimpje" in site(family).get("/sparql", params=EVERYTHING).text
    client = site(family, public=True)
    for answer in (client.get("/sparql", params=EVERYTHING), client.get("/doc/run/2"), client.get("/?q=Kuiper")):
        assert answer.status_code == 200
        assert not re.search("Geheimpje|mine.ged", answer.text)
