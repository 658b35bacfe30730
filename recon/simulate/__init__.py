"""A simulated town or province and its archives, for the demo, the tests and the benchmarks."""

import io
from collections.abc import Iterable
from pathlib import Path

from isal import igzip

from recon.simulate.archive import Archive
from recon.simulate.population import Town
from recon.simulate.province import live_in_province


def write_town(folder: Path, size: int, seed: int, noise: float = 1) -> int:
    """Writes `observations.nt.gz` and `truth.csv.gz`. Returns the number of observations, about 58 per unit of size."""
    return _write(folder, [Archive(Town(size, seed).alone(), seed, noise)])


def write_province(folder: Path, size: int, towns: int, seed: int, noise: float = 1) -> int:
    """As `write_town`, for two or more towns with migration between them."""
    province = live_in_province(size, towns, seed)
    return _write(folder, (Archive(town, town.rng.getrandbits(32), noise, states_place=True) for town in province))


def _write(folder: Path, archives: Iterable[Archive]) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    count = 0
    with _gzipped(folder / "observations.nt.gz") as observations, _gzipped(folder / "truth.csv.gz") as truth:
        truth.write("observation,person\n")
        for record in (record for archive in archives for record in archive.records):
            observations.write("".join(record.lines))
            truth.writelines(f"{iri},{person.id}\n" for person, iri in record.mentioned.items())
            count += len(record.mentioned)
    return count


def _gzipped(path: Path) -> io.TextIOWrapper[igzip.IGzipFile]:
    # No time in the header, so that the same town has the same checksum.
    return io.TextIOWrapper(igzip.IGzipFile(path, "wb", mtime=0), "utf-8", newline="")  # type: ignore[no-untyped-call]
