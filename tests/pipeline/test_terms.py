import csv
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

from recon import InputError
from tests.archive import who

HAGUE, SMITH = "https://places.example.org/hague", "https://jobs.example.org/smith"
TERMS = {
    "Den Haag": [("https://places.example.org/other", "=Haagse Beemden"), (HAGUE, "Den Haag")],
    "'s-Gravenhage": [(HAGUE, "Den Haag")],
    "Smid": [(SMITH, "smid")],
}


@pytest.fixture
def network():
    """A stand-in for the Network of Terms, in which the source `urn:slow` times out."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(variables := json.loads(self.rfile.read(int(self.headers["Content-Length"])))["variables"])
            terms = [
                {"uri": uri, "prefLabel": [label], "altLabel": []}
                for uri, label in TERMS.get(variables.get("text"), ())
            ]
            result = {"message": "timed out"} if variables.get("sources") == ["urn:slow"] else {"terms": terms}
            data = {"terms": [{"result": result}]} if variables else {"sources": [{"uri": "urn:good", "name": "Good"}]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"data": data}).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/graphql", asked=asked)
        server.shutdown()


def test_accepted_terms_serve_matching_and_output(archive, link, project, network):
    one = archive.listing(1850, who("Cornelis Zwart", birthplace="Den Haag", occupation="smid"))
    other = archive.listing(1850, who("Pieter Zwart", birthplace="'s-Gravenhage", occupation="Smid"))
    archive.listing(1850, who("Jan Wit", birthplace="Nergens"))
    assert link(archive).outcomes(one, other)["birthplace"] == "conflict"
    assert project.term_sources(url=network.url) == {"urn:good": "Good"}
    report = project.terms(places=["urn:good", "urn:slow"], occupations=["urn:good"], url=network.url)
    assert (report.asked, report.proposed, report.failures) == (4, 3, ["urn:slow: timed out"])
    rows = list(csv.DictReader((path := project.folder / "terms.csv").open()))
    assert [row["label"] for row in rows if row["text"] == "Den Haag"] == ["Den Haag", "'=Haagse Beemden"]
    assert not project.status().stale
    edited = (
        f"{'Ja' * (row['iri'] in (HAGUE, SMITH))};{row['kind']};{row['text']};{row['iri']};{row['source']};mine"
        for row in rows
    )
    path.write_text("\n".join(["Accept;Kind;Text;IRI;Source;remark", *edited]))
    assert project.status().stale == ["the terms changed"]
    count, result = len(network.asked), link(archive)
    assert result.outcomes(one, other)["birthplace"].startswith("same") and len(network.asked) == count
    assert result.values(other, "sdo:birthPlace") == [HAGUE] and result.values(one, "sdo:hasOccupation") == [
        SMITH,
        "smid",
    ]
    assert project.terms(places=["urn:good"], occupations=["urn:second"], url=network.url).accepted == 3
    assert path.read_text().count("mine") == len(rows) and len(network.asked) == count + 1
    path.unlink()
    assert project.terms(places=["urn:good"], url=network.url).proposed == 2 and len(network.asked) == count + 1


@pytest.mark.parametrize(
    "row", ["maybe,place,Gouda,https://a.example/1", "yes,place,Gouda,Gouda", "yes,place,ede,https://a.example/2"]
)
def test_a_bad_term_is_named_by_its_line(family, row):
    (family.folder / "terms.csv").write_text(f"accept,kind,text,iri\nyes,place,Ede,https://a.example/1\n{row}\n")
    with pytest.raises(InputError, match=r"terms\.csv, line 3"):
        family.link()
