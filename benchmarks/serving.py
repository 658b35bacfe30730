"""Times the pages of `recon serve` one at a time, then has 20 clients browse while a run replaces the result.

usage: python benchmarks/serving.py FOLDER
FOLDER is a linked project. speed.py calls this too.
"""

import random
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx2
import psutil
from measure import print_table, recon

CLIENTS, REQUESTS = 20, 60


def addresses(client):
    """Per kind of page, addresses for persons drawn at random."""
    rng, total = random.Random(1), client.get("/api/search").json()["total"]
    ranks = [
        *(rng.randrange(total) for _ in range(REQUESTS // 2)),
        *(rng.randrange(total // 20) for _ in range(REQUESTS // 2)),
    ]
    persons = [client.get(f"/api/search?limit=1&offset={rank}").json()["persons"][0] for rank in ranks]
    return {
        "search, full name": [f"/?q={person['name']}" for person in persons],
        "search, given name and years": [
            f"/?q={person['name'].split()[0]}&first_year=1850&last_year=1870" for person in persons
        ],
        "search, with a slip": [f"/?q={person['name']}x" for person in persons],
        "everyone, by confidence": [f"/?sort=confidence&page={page + 1}" for page in range(REQUESTS)],
        "a life": [f"/doc/person/{person['id']}" for person in persons],
        "a life as Turtle": [f"/doc/person/{person['id']}.ttl" for person in persons],
        "a question": [f"/review/{('grey-zone', 'weak')[skip % 2]}?skip={skip}" for skip in range(REQUESTS)],
        "a short query": [f"/sparql?query=SELECT * {{ <{person['iri']}> ?p ?o }}" for person in persons],
    }


def timed(client, address):
    started = time.perf_counter()
    try:
        status = client.get(address).status_code
    except httpx2.HTTPError as error:
        status = type(error).__name__
    return status, (time.perf_counter() - started) * 1000


def percentiles(answers):
    times = sorted(milliseconds for _, milliseconds in answers)
    return [f"{times[int(len(times) * share)]:.0f}" for share in (0.5, 0.95)]


def during_a_run(folder, client, everything):
    done = Event()

    def browse(seed):
        rng, answers = random.Random(seed), []
        while not done.wait(rng.uniform(0, 10)):
            answers.append(timed(client, rng.choice(everything)))
        return answers

    with ThreadPoolExecutor(CLIENTS) as executor:
        found = executor.map(browse, range(CLIENTS))
        try:
            number = recon(folder, "link", "--force").answer["number"]
            while f"Run {number}," not in client.get("/query").text:
                done.wait(0.2)
            done.wait(10)
        finally:
            done.set()
    return [answer for answers in found for answer in answers]


def measure_serving(folder):
    command, started = [sys.executable, "-m", "recon", "serve", "--port", "0"], time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found for line in server.stderr if (found := re.search(r"Serving (\S+)/", line)))[1]
            print(f"serve starts in {time.perf_counter() - started:.1f} s\n")
            with httpx2.Client(base_url=address, timeout=120, trust_env=False) as client:
                pages = addresses(client)
                answers = {kind: [timed(client, each) for each in found] for kind, found in pages.items()}
                memory = psutil.Process(server.pid).memory_info().rss / 1e9
                answers[f"{CLIENTS} clients during a run"] = during_a_run(
                    folder, client, [each for found in pages.values() for each in found]
                )
        finally:
            server.terminate()
    rows = [
        (kind, *percentiles(found), dict(Counter(status for status, _ in found))) for kind, found in answers.items()
    ]
    print_table(("page", "median ms", "95th percentile", "statuses"), rows)
    print(f"the server holds {memory:.2f} GB\n")


if __name__ == "__main__":
    measure_serving(sys.argv[1])
