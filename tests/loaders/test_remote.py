"""URLs, OAI-PMH and SPARQL, against servers on the loopback address. The SPARQL server is a real Oxigraph."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from urllib.request import Request, urlopen

import pytest

from recon import InputError
from recon.loaders.remote import requests, sparql
from tests.archive import Archive, who
from tests.loaders.test_a2a import record
from tests.results import ROOT, understood
from tests.servers import sparql_server

FAMILY = (ROOT / "examples/family.ttl").read_bytes()


@pytest.fixture
def serve():
    """Serves `answer(request)`, which gives a status, headers and a body. Returns the address."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, body = answer(self)
                self.send_response_only(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_POST = do_GET

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    monkeypatch.setattr(requests, "PAUSES", [0.001, 0.002])
    monkeypatch.setattr(sparql, "BATCH_NODES", 3)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_a_download_resumes_and_is_not_repeated(project, serve):
    seen = []

    def answer(request):
        seen.append(request.headers["Range"] or request.headers["If-None-Match"])
        if len(seen) == 1:
            return 200, {"ETag": '"1"', "Content-Length": len(FAMILY)}, FAMILY[:1000]
        return (206, {"ETag": '"1"'}, FAMILY[1000:]) if len(seen) == 2 else (304, {}, b"")

    url = serve(answer) + "/family.ttl?key=secret"
    source = project.load(url).sources[0]
    assert (source.observations, "secret" in source.name) == (19, False)
    assert project.load(url).sources[0].status == "unchanged"
    assert seen == [None, "bytes=1000-", '"1"']
    project.unload(source.name)
    assert not list((project.settings.store / "downloads").iterdir())


def test_the_format_of_a_download_follows_from_its_type(project, serve):
    assert (
        project.load(serve(lambda _: (200, {"Content-Type": "text/turtle"}, FAMILY)) + "/data").sources[0].observations
        == 19
    )


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((404, {}, b""), "404"),
        ((503, {}, b""), "resumes"),
        ((200, {"Content-Type": "text/html"}, b"<html>"), "text/html"),
    ],
)
def test_a_bad_reply_loads_nothing(project, serve, reply, reason):
    with pytest.raises(InputError, match=reason):
        project.load(serve(lambda _: reply) + "/family.ttl")


class Repository:
    """An OAI-PMH endpoint with a record on each of three pages."""

    def __init__(self, promised=3):
        self.promised, self.asked, self.broken_at = promised, [], None

    def __call__(self, request):
        given = dict(parse_qsl(urlsplit(request.path).query))
        page = int(given.get("resumptionToken", 0))
        if "verb" not in given:
            inner = '<error code="badVerb"/>'
        elif given["verb"] == "ListMetadataFormats":
            inner = "<metadataPrefix>oai_dc</metadataPrefix><metadataPrefix>oai_a2a</metadataPrefix>"
        else:
            self.asked.append(page)
            assert page or given["metadataPrefix"] == "oai_a2a"
            token = (
                f'<resumptionToken completeListSize="{self.promised}">{page + 1 if page < 2 else ""}</resumptionToken>'
            )
            inner = (
                f"<ListRecords><record><metadata>{record('Doop', 'Kind', guid=f'r{page}')}</metadata></record>"
                f"{token}</ListRecords>"
            )
        body = f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{inner}</OAI-PMH>'.encode()
        return 200, {"Content-Type": "text/xml"}, body[:-30] if page == self.broken_at else body


def test_an_oai_harvest_follows_its_tokens_and_resumes(project, serve):
    url = serve(repository := Repository()) + "/oai"
    repository.broken_at = 2
    with pytest.raises(InputError, match="resumes"):
        project.load(url)
    repository.broken_at, repository.asked = None, []
    assert project.load(url).sources[0].observations == 3
    assert "--refresh" in project.load(url).sources[0].notes[-1]
    assert repository.asked == [2]
    project.load(url, refresh=True)
    assert repository.asked == [2, 0, 1, 2]


def test_an_oai_list_that_ends_early_is_not_taken_as_whole(project, serve):
    with pytest.raises(InputError, match="promised 5 records, and ended after 3"):
        project.load(serve(Repository(5)) + "/oai?verb=ListRecords")


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    archive, folder = Archive(), tmp_path_factory.mktemp("endpoint")
    name = 'pnv:hasName [ pnv:givenName "Abe" ; pnv:baseSurname "Bos" ] ; sdo:birthPlace :gouda'
    first = archive.birth("1840-03-02", who("Abe Bos", turtle=name), "Sjouke Bos", "Aal Vos")
    archive.marriage("1865-05-01", who("Jan Smit", birthplace="Gouda"), "Anna Roos", hers=("Piet Roos", None))
    archive.birth("1841-01-01", who("Kees Kool", birthplace="Delft"), "Dirk Kool")
    archive.lines += [
        ':gouda rdfs:label "Gouda" .',
        f'<{first.child[:-6]}> sdo:isPartOf :book . :book sdo:contentLocation "Gouda"@nl .',
    ]
    (folder / "data.ttl").write_text(archive.turtle)
    with sparql_server(folder / "data.ttl") as url:
        yield url, archive.turtle


def relay(endpoint, request):
    headers = {name: request.headers[name] for name in ("Accept", "Content-Type")}
    with urlopen(Request(endpoint[0], request.body, headers)) as reply:
        return reply.read()


def names(project):
    return sorted(row["stated_name"] for row in understood(project).values())


def test_a_whole_endpoint_gives_what_its_dump_gives(project, load, endpoint):
    name = project.load(endpoint[0]).sources[0].name
    load("dump.ttl", endpoint[1])
    harvested, dumped = (
        {iri: row | {"source": None} for iri, row in understood(project, each).items()} for each in (name, "dump.ttl")
    )
    assert harvested == dumped


def test_a_place_brings_one_hop_of_relatives(project, endpoint):
    project.load(endpoint[0], place="gouda")
    assert names(project) == ["Aal Vos", "Abe Bos", "Anna Roos", "Jan Smit", "Sjouke Bos"]


def test_a_selection_query(project, endpoint):
    (project.folder / "kool.rq").write_text(
        '# Mine\nPREFIX s: <https://schema.org/>\nSELECT ?who { ?who s:name "Kees Kool" }'
    )
    project.load(endpoint[0], query="kool.rq")
    assert names(project) == ["Dirk Kool", "Kees Kool"]
    with pytest.raises(InputError, match="no observation"):
        project.load(endpoint[0], place='Nergens" }')


@pytest.mark.parametrize(("cap", "is_whole"), [(15, True), (4, False)])
def test_a_capped_reply_is_never_taken_as_whole(project, serve, endpoint, cap, is_whole):
    def capped(request):
        answer = json.loads(relay(endpoint, request))
        del answer["results"]["bindings"][cap:]
        return 200, {}, json.dumps(answer).encode()

    url = serve(capped) + "/sparql"
    if is_whole:
        assert project.load(url).sources[0].triples == project.load(endpoint[0]).sources[0].triples
    else:
        with pytest.raises(InputError, match="gives 4 of the"):
            project.load(url)


def test_a_harvest_retries_what_was_cut_short_and_resumes_after_a_break(project, serve, endpoint):
    asked, state = [], {"is_down": True}

    def flaky(request):
        asked.append(request.body)
        if len(asked) > 12 and state["is_down"]:
            return 503, {}, b""
        return 200, {}, relay(endpoint, request)[: -5 if len(asked) == 2 else None]

    url = serve(flaky) + "/sparql"
    with pytest.raises(InputError, match="resumes"):
        project.load(url)
    state["is_down"], before = False, len(asked)
    assert project.load(url).sources[0].observations == 8
    assert not set(asked[:3]) & set(asked[before:])


def test_an_endpoint_gives_trees(project, load, endpoint):
    project.load(endpoint[0], tree=True)
    load("family.ttl", FAMILY)
    report = project.link()
    assert (report.observations, report.trees["persons"]) == (19, 8)


def test_in_place_an_endpoint_gives_what_its_dump_gives(project, load, endpoint):
    source = project.load(endpoint[0], in_place=True).sources[0]
    assert load("dump.ttl", endpoint[1]).understood == source.understood
    asked, dumped = (
        {iri: row | {"source": None, "scan": None} for iri, row in understood(project, each).items()}
        for each in (source.name, "dump.ttl")
    )
    assert asked == dumped and len(asked) == source.observations == 8
    assert project.load(endpoint[0], refresh=True).sources[0].status == "unchanged"
    with pytest.raises(InputError, match="--shards"):
        project.link()


def test_in_place_a_capped_or_strange_reply_loads_nothing(project, serve, endpoint):
    def capped(request):
        return (
            200,
            {"Content-Type": "text/tab-separated-values"},
            b"".join(relay(endpoint, request).splitlines(True)[:4]),
        )

    with pytest.raises(InputError, match="rows but gave 3"):
        project.load(serve(capped), in_place=True)
    with pytest.raises(InputError, match="answers with text/html"):
        project.load(serve(lambda request: (200, {"Content-Type": "text/html"}, b"<p>")), in_place=True)
    assert not project.status().sources


def test_in_place_an_answer_that_ran_out_of_time_is_asked_again_and_loads_nothing(project, serve, endpoint, caplog):
    headers = {"Content-Type": "text/tab-separated-values", "X-SQL-State": "S1TAT"}
    with pytest.raises(InputError, match=r"partial answer\. Nothing was loaded\.$"):
        project.load(serve(lambda request: (200, headers, relay(endpoint, request))), in_place=True)
    assert "trying again" in caplog.text and not project.status().sources
