"""Times every command and stage, beside Oxigraph's bare load and Splink in the same run. Prints Markdown.

usage: python benchmarks/speed.py [--seed N] [village] [town] [city]
"""

import argparse
import gzip
import tempfile
from itertools import islice
from pathlib import Path

from measure import FIGURES, TOWNS, disk_used, print_table, python, recon, script, simulate, warm_up
from serving import measure_serving

from recon.config import EXPORT_KINDS

SOURCE = "observations.nt.gz"
RUNS = 10


def write_addition(folder, triples):
    """The first hundredth of the source, under other IRIs."""
    with gzip.open(folder / SOURCE, "rb") as lines:
        (folder / "addition.nt").write_bytes(
            b"".join(islice(lines, triples // 100)).replace(b"//example.", b"//added.")
        )


def measure(folder, with_disk):
    steps = {"floor": script(folder, "floor.py", SOURCE), "Splink": script(folder, "splink_peer.py", ".")}
    steps |= {"load": recon(folder, "load", SOURCE), "link": recon(folder, "link")}
    steps |= {"load, unchanged": recon(folder, "load", SOURCE), "link, unchanged": recon(folder, "link")}
    (folder / "changed.toml").write_text("[features.occupation]\nother = -1.5\n")
    steps["link --dry-run, a weight changed"] = recon(folder, "link", "--dry-run", "--profile", "changed.toml")
    steps["export to .nq.gz"] = recon(folder, "export", "lives.nq.gz")
    steps["export with sources"] = recon(folder, "export", "lives.nq.gz", "--with-sources")
    # The simulator makes no scans, so there are no manifests.
    for kind in (kind for kind in EXPORT_KINDS if kind != "iiif"):
        steps[f"export --for {kind}"] = recon(folder, "export", "--for", kind, "exported", "--draft")
    steps["tables, confidence 0.9"] = recon(folder, "export", "--for", "tables", "exported", "--min-confidence", 0.9)
    steps["ledger backup"] = recon(folder, "ledger", "backup", "backup.sqlite")
    steps["query migration"] = python(folder, "-m", "recon", "query", "migration")
    steps["find"] = recon(folder, "find", "Jan de Jong")
    one, other = (person["iri"] for person in steps["find"].answer[:2])
    steps |= {"show": recon(folder, "show", one), "explain": recon(folder, "explain", one, other)}
    steps["evaluate"] = recon(folder, "evaluate", "--truth", "truth.csv.gz")
    steps["--help"] = python(folder, "-m", "recon", "--help")
    disk = {1: disk_used(folder / "store")}
    for run in range(2, RUNS + 1) if with_disk else ():
        recon(folder, "link", "--force")
        disk[run] = disk_used(folder / "store")
    steps["withdraw"] = recon(folder, "withdraw", other)
    write_addition(folder, steps["load"].answer["sources"][0]["triples"])
    steps["load of 1% more"] = recon(folder, "load", "addition.nt")
    return steps, disk


def report(name, steps, disk):
    floor, peer = (steps[each].answer["seconds"] for each in ("floor", "Splink"))
    observations = steps["link"].answer["observations"]
    print(f"## {name}: {observations:,} observations\n")
    rows = []
    for step, measured in steps.items():
        seconds = {"floor": floor, "Splink": peer}.get(step, measured.seconds)
        rows.append((step, f"{seconds:.2f}", f"{seconds / floor:.2f}", f"{measured.gigabytes:.2f}"))
        for stage, taken in measured.answer["timings"].items() if step in ("load", "link") else ():
            rows.append((f"{step}: {stage}", f"{taken:.2f}", f"{taken / floor:.2f}", ""))
    print_table(("step", "seconds", "floors", "peak GB"), rows)
    total = steps["load"].seconds + steps["link"].seconds
    print(f"load and link: {total / floor:.2f} floors, {total / observations * 1e6:.0f} microseconds an observation")
    print(f"match: {steps['link'].answer['timings']['match'] / peer:.2f} of Splink")
    for name, step in (("recon", "evaluate"), ("Splink", "Splink")):
        print(f"{name}:", ", ".join(f"{figure} {steps[step].answer[figure]}" for figure in FIGURES))
    print("disk:", ", ".join(f"{disk[run]:.3f} GB after run {run}" for run in (1, 2, RUNS) if run in disk), end="\n\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("towns", nargs="*", default=["village", "town", "city"], help=", ".join(TOWNS))
    parser.add_argument("--seed", type=int, default=21)
    parser.add_argument("--skip-disk", action="store_true", help=f"do not link {RUNS} times to watch the disk")
    options = parser.parse_args()
    warm_up()
    for name in options.towns:
        with tempfile.TemporaryDirectory() as folder:
            simulate(folder, name, options.seed)
            report(name, *measure(Path(folder), not options.skip_disk))
            measure_serving(folder)


if __name__ == "__main__":
    main()
