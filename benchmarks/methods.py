"""Certificates, closure and calibration on simulated records. Prints Markdown.

usage: python benchmarks/methods.py [--seed N] [accuracy] [calibration] [closure] [certificates]
"""

import argparse
import csv
import gzip
import json
import random
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import polars as pl
from certificate_tables import certificates_of_a_province
from measure import FIGURES, print_table, recon, simulate, warm_up

from recon.certificates.functions import FUNCTIONS, Linker, linked_more_than_once
from recon.certificates.names import number_names
from recon.config import CertificateOptions
from recon.export.certificate_links import write_same_as, write_table
from recon.pipeline.certificates import read_rules
from recon.vocab import Minter

LINKS = 1_000_000


def loaded(folder, name, seed):
    """Returns each observation's true person."""
    simulate(folder, name, seed)
    recon(folder, "load", "observations.nt.gz")
    with gzip.open(folder / "truth.csv.gz", "rt") as file:
        return dict(list(csv.reader(file))[1:])


def accuracy(folder, seed):
    """Over the observations of certificates, since the method links no others."""
    truth, rows = loaded(folder, "town", seed), []
    query = "SELECT ?o { ?o prov:hadPrimarySource ?s . ?s sdo:additionalType ?t FILTER REGEX(STR(?t), '/55[123]$') }"
    found = recon(folder, "query", query).answer["results"]["bindings"]
    lines = [f"{(iri := row['o']['value'])},{truth[iri]}\n" for row in found]
    (folder / "civil.csv").write_text("".join(["observation,person\n", *lines]))
    recon(folder, "certificates", "--max-lev", 2)
    for command in ("closure --across-keys certificates", "closure --across-keys --guarded certificates", "link"):
        recon(folder, *command.split(), "--yes")
        rows.append((command, *map(recon(folder, "evaluate", "--truth", "civil.csv").answer.get, FIGURES)))
    print(f"{len(lines):,} observations of certificates\n")
    print_table(("method", *FIGURES), rows)


def calibration(folder, seed):
    truth, rows = loaded(folder, "noisy town", seed), []
    for profile in ("default", "gouda"):
        recon(folder, "link", "--yes", "--profile", profile)
        recon(folder, "calibrate", "sample", f"{profile}.json")
        pairs = json.loads((folder / f"{profile}.json").read_text())["pairs"]
        labels = {pair["id"]: truth[pair["a"]["iri"]] == truth[pair["b"]["iri"]] for pair in pairs}
        lines = (f"{key},{'same' if is_same else 'different'}\n" for key, is_same in labels.items())
        (folder / "labels.csv").write_text("".join(["id,label\n", *lines]))
        recon(folder, "calibrate", "labels", "labels.csv", "--model", "truth")
        found, true = recon(folder, "calibrate").answer, recon(folder, "evaluate", "--truth", "truth.csv.gz").answer
        rows.append((profile, len(pairs), found["precision"], found["low"], found["high"], true["precision"]))
    print_table(("profile", "labels", "estimate", "from", "to", "true precision"), rows)


def closure(folder, seed):
    """Each observation is linked to a few others of its person."""
    members = {}
    for iri, person in loaded(folder, "town", seed).items():
        members.setdefault(person, []).append(iri)
    rng, links = random.Random(seed), []
    while len(links) < LINKS:
        links += (pair for iris in members.values() for pair in pairwise(rng.sample(iris, len(iris))))
    lines = (f"<{a}> <http://www.w3.org/2002/07/owl#sameAs> <{b}> .\n" for a, b in links[:LINKS])
    (folder / "links.nt").write_text("".join(lines))
    (folder / "links.csv").write_text("person1,person2\n" + "".join(f"{a},{b}\n" for a, b in links[:LINKS]))
    runs = {"links.nt": (), "links.csv": ("--guarded",)}
    found = {
        " ".join((name, *flags)): recon(folder, "closure", "--fresh", "--yes", name, *flags).answer["timings"]
        for name, flags in runs.items()
    }
    print_table((f"{LINKS:,} links", *found["links.nt"]), ((name, *each.values()) for name, each in found.items()))


def certificates(folder, seed):
    """From the extracted tables to the written files."""
    names, subjects = certificates_of_a_province(seed)
    iris = pl.select(pl.format("https://example.org/o/{}", pl.int_range(names.height))).to_series()
    print(dict(subjects.group_by("part").agg(pl.col("certificate").n_unique()).iter_rows()), end="\n\n")
    options, started = CertificateOptions(max_lev=2), time.perf_counter()
    linker = Linker(subjects, number_names(names["given"], names["family"], options, 2), read_rules(None), options, 2)
    rows = [("comparing names", "", "", "", f"{time.perf_counter() - started:.1f}")]
    for name in FUNCTIONS:
        started, links = time.perf_counter(), linker.link(name)
        write_table(links, iris, folder / "links.csv")
        write_same_as(links, iris, name, Minter("https://example.org/"), folder / "links.nq")
        seconds = time.perf_counter() - started
        rows.append((name, links.height, *linked_more_than_once(links).values(), f"{seconds:.1f}"))
    print_table(("step", "links", "A more than once", "B more than once", "seconds"), rows)


def main():
    parts = {part.__name__: part for part in (accuracy, calibration, closure, certificates)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=21)
    options = parser.parse_args()
    warm_up()
    for name in options.parts:
        print(f"## {name}\n")
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), options.seed)


if __name__ == "__main__":
    main()
