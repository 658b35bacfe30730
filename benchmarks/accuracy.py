"""The accuracy of both profiles, and of Splink on the simulated towns. Prints Markdown.

usage: python benchmarks/accuracy.py [--seed N] [town] ["noisy town"] [city] [FOLDER ...]
A folder holds observations.nt.gz and truth.csv.gz.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from measure import FIGURES, TOWNS, print_table, recon, script, simulate


def measure(name, seed, folder):
    if name in TOWNS:
        simulate(folder, name, seed)
    else:
        for file in ("observations.nt.gz", "truth.csv.gz"):
            shutil.copyfile(Path(name, file), Path(folder, file))
    recon(folder, "load", "observations.nt.gz")
    results = {}
    for profile in ("default", "gouda"):
        recon(folder, "link", "--profile", profile, "--yes")
        results[profile] = recon(folder, "evaluate", "--truth", "truth.csv.gz").answer
    return results | ({"Splink": script(folder, "splink_peer.py", ".").answer} if name in TOWNS else {})


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", nargs="*", default=["town", "noisy town", "city"])
    parser.add_argument("--seed", type=int, default=21)
    options = parser.parse_args()
    for name in options.data:
        with tempfile.TemporaryDirectory() as folder:
            results = measure(name, options.seed, folder)
        print(f"## {Path(name).name}: {results['default']['observations']:,} observations judged\n")
        print_table(("method", *FIGURES), ((method, *map(found.get, FIGURES)) for method, found in results.items()))
        bands = results["default"]["calibration"]
        print_table(list(bands[0]), (band.values() for band in bands))


if __name__ == "__main__":
    main()
