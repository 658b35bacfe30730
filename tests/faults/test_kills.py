"""`kill -9` at a random moment. `--kills` says how often."""

import gzip
import json
import random
import subprocess
import sys
import time

from tests.results import ROOT, check_uris, memberships

COMMANDS = ("load", "link", "closure", "decide", "export")


def test_after_a_kill_all_is_intact_and_the_next_command_works(family, kill):
    before, command = memberships(family), COMMANDS[kill % len(COMMANDS)]
    worker = [sys.executable, "-m", "tests.faults.worker", family.folder, command]
    with subprocess.Popen(worker, cwd=ROOT, stdout=subprocess.PIPE) as process:
        # The first turn is mostly imports, so the second says how long the work takes.
        told = [json.loads(process.stdout.readline()) for _ in range(2)]
        time.sleep(random.Random(kill).uniform(0, 1.1 * told[-1]["seconds"]))
        process.kill()
        told += (json.loads(line) for line in process.stdout if line.endswith(b"\n"))
    assert process.returncode == -9
    published = {*before.values(), *(uri for turn in told for uri in turn["uris"])}
    published |= check_uris(family, published)
    assert memberships(family).keys() == before.keys() and family.validate().conforms
    assert len(family.verdicts()) >= told[-1]["verdicts"]
    if command == "export":
        assert gzip.decompress((family.folder / "out/lives.nq.gz").read_bytes()).endswith(b" .\n")
        family.export("out/lives.nq.gz")
        family.export("out/tables", "tables")
        assert sorted(path.name for path in (family.folder / "out").iterdir()) == ["lives.nq.gz", "tables"]
    family.load()
    family.link(force=True, yes=True)
    check_uris(family, published)
    assert len(list((family.settings.store / "generations").iterdir())) == 2
