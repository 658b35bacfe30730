import pytest
import rdflib
from rdflib.compare import isomorphic

from recon.web.media import TRIPLES
from tests.archive import Archive

BASE = "https://example.org/recon/"


@pytest.mark.parametrize("kind", ["person", "run", "agent"])
def test_a_uri_leads_to_its_document_in_every_format(family, site, kind):
    person = family.find("Hendrik")[0]["iri"]
    path = {"person": "", "run": "/prov:wasGeneratedBy", "agent": "/prov:wasGeneratedBy/prov:wasAssociatedWith"}[kind]
    iri = family.query(f"SELECT ?x {{ <{person}> a? {path or '/a?'} ?x FILTER CONTAINS(STR(?x), '/{kind}/') }}")["x"][0]
    client = site(family)
    answer = client.get(iri.removeprefix("https://example.org"))
    document = answer.headers["location"]
    assert (answer.status_code, document) == (303, f"/recon/doc/{iri.removeprefix(BASE)}")
    assert f'<meta property="og:url" content="{iri}">' in client.get(document, headers={"Accept": "text/html"}).text
    graphs = []
    for extension, media_type in TRIPLES.items():
        for answer in (
            client.get(document, headers={"Accept": media_type}),
            client.get(f"/{iri.removeprefix(BASE)}.{extension}", follow_redirects=True),
        ):
            assert answer.headers["content-type"].startswith(media_type)
            graphs.append(rdflib.Graph().parse(data=answer.text, format=media_type))
    assert (rdflib.URIRef(iri), rdflib.RDF.type, None) in graphs[0]
    assert all(isomorphic(graph, graphs[0]) for graph in graphs)
    assert client.head(document).status_code == 200
    assert client.get(document, headers={"Accept": "image/png"}).status_code == 406
    assert client.get(f"/{kind}/0").status_code == 404


def test_a_retired_uri_moves_or_is_gone_and_old_runs_stay(archive, link, load, project, site):
    a, b = archive.listing(1860, "Jan Smit"), archive.listing(1890, "Johannes Faber")
    extra = Archive("x")
    c = extra.listing(1870, "Pieter Verdwenen")
    load("extra.ttl", extra.turtle)
    before = {iri: person.removeprefix("https://example.org") for iri, person in link(archive).person_of.items()}
    project.decide("same", a, b)
    project.unload("extra.ttl")
    kept = link(archive).person_of[a].removeprefix("https://example.org")
    (merged,) = {before[a], before[b]} - {kept}
    client = site(project)
    assert (client.get(merged).status_code, client.get(merged).headers["location"]) == (301, kept)
    gone = client.get(before[c], headers={"Accept": "text/turtle"})
    assert gone.status_code == 410 and "invalidatedAtTime" in gone.text
    assert client.get(before[c], headers={"Accept": "text/html"}).status_code == 410
    assert "extra.ttl" in client.get("/run/1.ttl", follow_redirects=True).text
