"""The real process."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from tests.archive import BASE

VERDICT = {"verdict": "different", "a": f"{BASE}b1851-child", "b": f"{BASE}m1875-bride"}


def test_an_acknowledged_verdict_survives_a_kill(family, server):
    client = server(family)
    assert client.post("/api/verdicts", json=VERDICT).status_code == 201
    client.process.kill()
    assert family.link(yes=True).verdicts == {"honoured": 1}


def test_clients_get_answers_while_runs_switch_generations(family, server):
    client, done = server(family), Event()
    paths = ["/?q=kuiper", f"/doc/person/{family.find('Hendrik')[0]['id']}", "/review", "/sparql?query=ASK{}"]

    def browse(path):
        statuses = set()
        while not done.wait(0.05):
            statuses.add(client.get(path).status_code)
        return statuses

    with ThreadPoolExecutor(len(paths)) as executor:
        answers = executor.map(browse, paths)
        try:
            number = [family.link(force=True).number for _ in range(2)][-1]
            while f"Run {number}," not in client.get("/").text:
                time.sleep(0.1)
        finally:
            done.set()
        assert set().union(*answers) == {200}


def test_any_address_but_loopback_is_public(family, server):
    assert server(family, "--host", "0.0.0.0").post("/api/verdicts", json=VERDICT).status_code == 401


def test_a_taken_port_and_an_empty_store_are_named(recon):
    assert "Nothing is loaded" in recon("serve", "--port", "0", status=1).output
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in recon("serve", "--port", taken.getsockname()[1], status=1).output
