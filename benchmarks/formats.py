"""Times `recon load` of the same civil records in each format, and the converter's memory at two sizes.

usage: python benchmarks/formats.py [--size N] [FORMAT ...]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from measure import print_table, python, recon

_WRITE = """
import sys
sys.path.insert(0, {here!r})
from civil_formats import civil_records, write_format
records = civil_records({size}, 21)
for name in {names!r}:
    write_format(name, *records, ".")
"""
_CONVERT = """
from pathlib import Path
from recon.loaders.files import list_files
from recon.loaders.reading import Options, Reading
from recon.loaders.source import SourceReader
path, folder = Path({name!r}), Path("store")
folder.mkdir()
for _ in SourceReader(Reading("source", Options(), folder, folder)).chunks(path, list_files(path, folder)[0]):
    pass
"""
FORMATS = ["pico.nt", "a2a.xml", "a2a.json", "records", "links", "civ.nt", "table.csv", "table.xlsx", "table.parquet"]


def converter_memory(folder, name):
    peak = python(folder, "-c", _CONVERT.format(name=name)).gigabytes
    shutil.rmtree(Path(folder, "store"))
    return f"{peak:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("formats", nargs="*", default=FORMATS, help="the first is the yardstick")
    parser.add_argument("--size", type=int, default=7400, help="7400 gives some 300,000 observations")
    options, rows, yardstick = parser.parse_args(), [], None
    with tempfile.TemporaryDirectory() as large, tempfile.TemporaryDirectory() as small:
        for folder, size in ((large, options.size), (small, options.size // 10)):
            python(
                folder, "-c", _WRITE.format(here=str(Path(__file__).parent.resolve()), size=size, names=options.formats)
            )
        for name in options.formats:
            loaded = recon(large, "load", name)
            shutil.rmtree(Path(large, "store"))
            yardstick = yardstick or loaded.seconds
            times = f"{loaded.seconds:.1f}", f"{loaded.seconds / yardstick:.2f}"
            rows.append(
                (
                    name,
                    loaded.answer["sources"][0]["observations"],
                    *times,
                    *(converter_memory(each, name) for each in (small, large)),
                )
            )
    print_table(("format", "observations", "seconds", "ratio", "converter's GB at a tenth", "at full size"), rows)


if __name__ == "__main__":
    main()
