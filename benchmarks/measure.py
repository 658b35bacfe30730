"""Runs a command in a process of its own, and measures it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

SOURCE = "observations.nt.gz"
FIGURES = ("precision", "recall", "f1", "whole_lives")
TOWNS = {"village": (500, 1), "town": (5000, 1), "noisy town": (5000, 2), "city": (27600, 1)}
# Residents and towns.
PROVINCES = {"district": (17000, 12), "province": (96000, 40)}


@dataclass(frozen=True)
class Measured:
    seconds: float
    gigabytes: float
    answer: object


def python(folder, *arguments):
    """`answer` is the JSON that the command prints, if any. recon uses threads, so one process holds all its memory."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{arguments} failed: {errors.read()}")
        text = output.read()
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measured(seconds, peak / 1e9, json.loads(text) if text.startswith(("{", "[")) else None)


def recon(folder, *arguments):
    return python(folder, "-m", "recon", *arguments, "--json")


def script(folder, name, *arguments):
    return python(folder, Path(__file__).parent.resolve() / name, *arguments)


def simulate(folder, name, seed):
    if name in PROVINCES:
        call = "write_province(Path('.'), {}, {}, {seed})".format(*PROVINCES[name], seed=seed)
    else:
        call = "write_town(Path('.'), {}, {seed}, {})".format(*TOWNS[name], seed=seed)
    python(folder, "-c", f"from pathlib import Path; from recon.simulate import *; {call}")


def disk_used(folder):
    """In GB. Generations share files through hard links, and a running command deletes some as it goes."""
    sizes = {}
    for parent, _, names in folder.walk():
        for name in names:
            with suppress(FileNotFoundError):
                stat = (parent / name).stat()
                sizes[stat.st_ino] = stat.st_size
    return sum(sizes.values()) / 1e9


def warm_up():
    """Compiles the matcher."""
    with tempfile.TemporaryDirectory() as folder:
        python(folder, "-m", "recon", "demo")


def print_table(header, rows):
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
