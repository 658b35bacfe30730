"""A simulated town and its archive, for the demo, the tests and the benchmarks."""

import io
from pathlib import Path

from isal import igzip

from recon.simulate.archive import Archive
from recon.simulate.population import Town


def write_town(folder: Path, size: int, seed: int, noise: float = 1) -> int:
    """Writes `observations.nt.gz` and `truth.csv.gz`. Returns the number of observations, about 58 per unit of size."""
    records = Archive(Town(size, seed), seed, noise).records
    truth = [f"{iri},{person.id}\n" for record in records for person, iri in record.mentioned.items()]
    folder.mkdir(parents=True, exist_ok=True)
    contents = {
        "observations.nt.gz": ("".join(record.lines) for record in records),
        "truth.csv.gz": ("observation,person\n", *truth),
    }
    for name, texts in contents.items():
        # No time in the header, so that the same town has the same checksum.
        with io.TextIOWrapper(igzip.IGzipFile(folder / name, "wb", mtime=0), "utf-8", newline="") as file:  # type: ignore[no-untyped-call]
            file.writelines(texts)
    return len(truth)
