"""Repeats one kind of command for ever, and prints what was acknowledged after each time."""

import json
import sys
from itertools import count
from time import perf_counter

from recon import Project
from tests.archive import BASE, Archive
from tests.results import memberships

BRIDE, NEWBORN = f"{BASE}m1875-bride", f"{BASE}b1851-child"


def add_someone(project, turn):
    archive = Archive(f"turn{turn}-")
    archive.listing(1850, "Abe Bos")
    (project.folder / "more.ttl").write_text(archive.turtle)
    project.load("more.ttl")


def run(project, command, turn):
    if command == "decide":
        project.decide("unsure", BRIDE, NEWBORN, note=f"turn {turn}")
    elif command == "export":
        project.export("out/lives.nq.gz", with_sources=True)
        project.export("out/tables", "tables")
    elif command == "load":
        add_someone(project, turn)
    elif command == "link":
        project.link(force=True, yes=True, profile=("default", "gouda")[turn % 2])
    else:
        other = (NEWBORN, f"{BASE}d1921-deceased")[turn % 2]
        (project.folder / "links.csv").write_text(f"person1,person2\n{BRIDE},{other}\n")
        project.closure("links.csv", across_keys=True, yes=True)


if __name__ == "__main__":
    project = Project(sys.argv[1])
    for turn in count():
        started = perf_counter()
        run(project, sys.argv[2], turn)
        seconds, uris = perf_counter() - started, list(memberships(project).values())
        print(json.dumps({"seconds": seconds, "uris": uris, "verdicts": len(project.verdicts())}), flush=True)
