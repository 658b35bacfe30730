"""Times every command and stage, beside Oxigraph's bare load and Splink in the same run. Prints Markdown.

usage: python benchmarks/speed.py [--seed N] [village] [town] [city]
"""

import argparse
import tempfile
from pathlib import Path

from commands import changing_the_result, keeping_the_result
from measure import FIGURES, SOURCE, TOWNS, disk_used, print_table, recon, script, simulate, warm_up
from serving import measure_serving

RUNS = 10


def measure(folder, with_disk):
    """The floor is taken before and after, since a machine's speed drifts."""
    steps = {"floor": script(folder, "floor.py", SOURCE), "load": recon(folder, "load", SOURCE)}
    steps |= {"link": recon(folder, "link"), "floor again": script(folder, "floor.py", SOURCE)}
    steps["Splink"] = script(folder, "splink_peer.py", ".")
    disk = {1: disk_used(folder / "store")}
    steps |= keeping_the_result(folder)
    for run in range(2, RUNS + 1) if with_disk else ():
        recon(folder, "link", "--force")
        disk[run] = disk_used(folder / "store")
    measure_serving(folder)
    steps |= changing_the_result(folder)
    return steps, disk


def report(name, steps, disk):
    own_times = {step: steps[step].answer["seconds"] for step in ("floor", "floor again", "Splink")}
    floor, peer = (own_times["floor"] + own_times["floor again"]) / 2, own_times["Splink"]
    observations = steps["link"].answer["observations"]
    print(f"## {name}: {observations:,} observations\n")
    rows = []
    for step, measured in steps.items():
        seconds = own_times.get(step, measured.seconds)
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


if __name__ == "__main__":
    main()
