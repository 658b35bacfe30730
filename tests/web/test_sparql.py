import json
import shutil
import socket
import subprocess

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, SPARQLWrapper

from recon import InputError
from recon.graph.query import refuse_service

NAMES = "SELECT ?name { ?p a picom:PersonReconstruction ; sdo:name ?name } ORDER BY ?name"
COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"
GRAPH = "https://example.org/recon/graph/reconstructions"


def count(client, query=COUNT, **dataset):
    return int(client.get("/sparql", params={"query": query, **dataset}).json()["results"]["bindings"][0]["n"]["value"])


def test_get_both_posts_and_every_format(family, site):
    client = site(family)
    answers = [
        client.get("/sparql", params={"query": NAMES}),
        client.post("/sparql", data={"query": NAMES}),
        client.post("/sparql", content=NAMES, headers={"Content-Type": "application/sparql-query; charset=UTF-8"}),
    ]
    assert len({answer.text for answer in answers}) == 1 and len(answers[0].json()["results"]["bindings"]) == 5
    for kind in ("application/sparql-results+xml", "text/csv", "text/tab-separated-values"):
        answer = client.get("/sparql", params={"query": NAMES}, headers={"Accept": f"{kind}, */*;q=0.1"})
        assert answer.headers["content-type"].startswith(kind) and "Teunis Overeem" in answer.text
    for kind in ("text/turtle", "application/n-triples", "application/ld+json", "application/rdf+xml"):
        answer = client.get(
            "/sparql", params={"query": "CONSTRUCT WHERE { ?p recon:support ?n }"}, headers={"Accept": kind}
        )
        assert len(rdflib.Graph().parse(data=answer.text, format=kind)) >= 6
    assert client.get("/sparql", params={"query": NAMES}, headers={"Accept": "image/png"}).status_code == 406
    assert "'=1+1" in client.get("/sparql", params={"query": 'SELECT ("=1+1" AS ?x) {}', "format": "csv"}).text


def test_dataset_parameters_outrank_the_query(family, site):
    client = site(family)
    own = count(client, COUNT.replace("{", f"FROM <{GRAPH}> {{"))
    assert 0 < own < count(client)
    assert count(client, COUNT.replace("{", "FROM <urn:recon:sources> {"), **{"default-graph-uri": GRAPH}) == own
    assert count(client, **{"named-graph-uri": GRAPH}) == 0
    assert count(client, "SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } }", **{"named-graph-uri": GRAPH}) == own


def test_bad_requests_and_updates_are_refused(family, site):
    client, update = site(family), "INSERT DATA { <urn:a> <urn:b> <urn:c> }"
    before = count(client)
    refused = [
        client.post("/sparql", data={"update": update}),
        client.post("/sparql", content=update, headers={"Content-Type": "application/sparql-update"}),
        client.get("/sparql", params={"query": update}),
        client.get("/sparql", params={"query": "SELECT nonsense"}),
        client.get("/sparql", params={"query": [NAMES, NAMES]}),
        client.get("/sparql", params={"query": NAMES, "default-graph-uri": "no iri"}),
    ]
    assert {answer.status_code for answer in refused} == {400}
    assert client.post("/sparql", content=NAMES, headers={"Content-Type": "text/plain"}).status_code == 415
    assert client.post("/sparql", data={"query": "#" * (1 << 20)}).status_code == 413
    assert count(client) == before


def test_service_never_reaches_another_server(family, site):
    with socket.create_server(("127.0.0.1", 0)) as other:
        address, client = f"http://127.0.0.1:{other.getsockname()[1]}/", site(family, query_seconds=3)
        for clause in (
            "SERVICE <{}>",
            "sErViCe SILENT<{}>",
            "\\u0053ERVICE <{}>",
            "FILTER(1<2)SERVICE#>\n<{}>",
            "?a ?b trueSERVICE:",
        ):
            query = f"PREFIX : <{address}> SELECT * {{ {clause.format(address)} {{ ?s ?p ?o }} }}"
            assert client.get("/sparql", params={"query": query}).status_code == 400, query
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_the_word_service_is_fine_anywhere_else():
    refuse_service(
        'PREFIX service: <urn:service> SELECT ?service { ?service service:a "SERVICE <urn:x> {}" } # SERVICE'
    )
    with pytest.raises(InputError, match="SERVICE is refused"):
        refuse_service("ASK { SERVICE <urn:x> {} }")


def test_a_query_past_a_limit_is_stopped_and_the_next_one_works(family, site):
    product = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
    client = site(family, query_seconds=1)
    assert client.get("/sparql", params={"query": f"SELECT (COUNT(*) AS ?n) {product}"}).status_code == 504
    assert count(client)
    client = site(family, query_megabytes=250)
    assert client.get("/sparql", params={"query": f"SELECT * {product} ORDER BY ?l"}).status_code == 507
    assert client.post("/sparql", data={"query": "ASK " + "{" * 50_000 + "}" * 50_000}).status_code >= 400
    assert count(client)


def test_the_service_describes_itself(family, site):
    graph = rdflib.Graph().parse(data=site(family).get("/sparql").text, format="turtle")
    sd = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
    assert str(next(graph.objects(None, sd.endpoint))) == "http://127.0.0.1:8000/sparql"
    assert rdflib.URIRef(GRAPH) in graph.objects(None, sd.name)


def test_the_query_page_links_persons_and_observations(family, site):
    page = site(family).get("/query", params={"query": "SELECT * { ?p prov:wasDerivedFrom ?o }"}).text
    assert f'href="/person/{family.find("Teunis")[0]["id"]}"' in page and 'href="/?q=https%3A' in page


def test_sparqlwrapper_rdflib_and_curl(family, server):
    endpoint = f"{server(family).address}/sparql"
    wrapper = SPARQLWrapper(endpoint, returnFormat=JSON)
    wrapper.setQuery(NAMES)
    by_get = wrapper.queryAndConvert()
    wrapper.setMethod(POST)
    wrapper.setRequestMethod(POSTDIRECTLY)
    assert wrapper.queryAndConvert() == by_get and len(by_get["results"]["bindings"]) == 5
    wrapper = SPARQLWrapper(endpoint)
    wrapper.setQuery("CONSTRUCT WHERE { ?p a picom:PersonReconstruction }")
    assert len(wrapper.queryAndConvert()) == 5
    graph = rdflib.Graph(SPARQLStore(endpoint), rdflib.URIRef(GRAPH))
    assert len(list(graph.subjects(rdflib.RDF.type, rdflib.SDO.Person))) == 5
    if shutil.which("curl"):
        assert (
            json.loads(
                subprocess.check_output(
                    ["curl", "-sf", "--noproxy", "*", "--data-urlencode", f"query={NAMES}", endpoint]
                )
            )
            == by_get
        )
