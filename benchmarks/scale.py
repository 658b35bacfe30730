"""A province within a budget beside the city, or one link on a Dask cluster beside others. Prints Markdown.

usage: python benchmarks/scale.py [--seed N] province | cluster [DATA]
"""

import argparse
import os
import signal
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import polars as pl
import psutil
from distributed import LocalCluster
from measure import FIGURES, SOURCE, disk_used, print_table, recon, simulate, warm_up

from recon.ledger.folder import StoreFolder
from recon.spread.budget import least_memory, shown


def province(seed):
    """The city runs before and after, since a machine's speed drifts and a short run catches one spell."""
    rows = []
    for name in ("city", "province", "city"):
        with tempfile.TemporaryDirectory() as folder:
            simulate(folder, name, seed)
            load, link = (recon(folder, "--memory", "12GB", *step) for step in (("load", SOURCE), ("link",)))
            count, found = link.answer["observations"], recon(folder, "evaluate", "--truth", "truth.csv.gz").answer
            steps = (f"{step.seconds:.0f} s, {step.gigabytes:.1f} GB" for step in (load, link))
            each = round((load.seconds + link.seconds) / count * 1e6)
            rows.append(
                (name, f"{count:,}", *steps, each, f"{disk_used(Path(folder, 'store')):.1f}", *map(found.get, FIGURES))
            )
            print(rows[-1], load.answer["timings"], link.answer["timings"], flush=True)
    print_table(("data", "observations", "load", "link", "microseconds each", "GB of disk", *FIGURES), rows)
    before, whole, after = (row[4] for row in rows)
    print(f"province against the mean of the cities, per observation: {2 * whole / (before + after):.2f}")


def clusters_in(folder):
    with StoreFolder(Path(folder, "store")).reading() as result:
        return result.table("observations").select(pl.col("person", "confidence")).collect()


def link_and_watch(folder, *options, workers=None, kills_after=None):
    """Also returns the peaks of any one worker's memory and of the scratch files."""
    memory = scratch = 0
    with ThreadPoolExecutor(1) as executor:
        link, started = executor.submit(recon, folder, "link", "--shards", "shards", *options), time.monotonic()
        while not link.done():
            scratch = max(scratch, disk_used(Path(folder, "store", "scratch")))
            for worker in list((workers or {}).values()):
                with suppress(psutil.NoSuchProcess):
                    memory = max(memory, psutil.Process(worker.pid).memory_info().rss / 1e9)
                if kills_after and time.monotonic() - started > kills_after and worker.processing:
                    os.kill(worker.pid, signal.SIGKILL)
                    kills_after = None
            time.sleep(0.2)
    assert not kills_after, "no worker was killed"
    return link.result(), memory, scratch


def cluster(name, seed):
    with tempfile.TemporaryDirectory() as folder:
        simulate(folder, name, seed)
        count = recon(folder, "load", SOURCE).answer["sources"][0]["observations"]
        runs, results = {}, []

        def run(label, *options, **more):
            runs[label] = link_and_watch(folder, *options, **more)
            results.append(clusters_in(folder))
            print(label, runs[label][0].answer["timings"], flush=True)

        run("one piece")
        run(f"--memory {(budget := shown(least_memory(count)))}", "--memory", budget)
        with LocalCluster(
            n_workers=2, threads_per_worker=1, memory_limit="3GB", host="127.0.0.1", dashboard_address=None
        ) as local:
            options, workers = ("--scheduler", local.scheduler_address), local.scheduler.workers
            run("two workers", *options, workers=workers)
            run(
                "two workers, one killed",
                *options,
                workers=workers,
                kills_after=runs["two workers"][0].answer["timings"]["match"] / 2,
            )
        print(f"## {name}: {count:,} observations, {disk_used(Path(folder, 'shards')):.2f} GB of shards\n")
    rows = (
        (
            label,
            f"{link.seconds:.0f}",
            f"{link.gigabytes:.2f}",
            f"{memory:.2f}",
            f"{scratch:.2f}",
            found.equals(results[0]),
        )
        for (label, (link, memory, scratch)), found in zip(runs.items(), results, strict=True)
    )
    print_table(("link --shards", "seconds", "peak GB", "of a worker", "GB of scratch", "same clusters"), rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["province", "cluster"])
    parser.add_argument("data", nargs="?", default="district")
    parser.add_argument("--seed", type=int, default=21)
    options = parser.parse_args()
    warm_up()
    if options.what == "province":
        province(options.seed)
    else:
        cluster(options.data, options.seed)


if __name__ == "__main__":
    main()
