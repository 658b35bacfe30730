"""Times load and link of two skewed inputs of 50,000 observations each. Prints Markdown."""

import random
import tempfile
from pathlib import Path

from measure import print_table, recon

from recon.normalise.lexicon import read_lexicon
from recon.vocab import term

COUNT = 50_000


def write(path, names, source_of):
    with path.open("w") as file:
        for number, name in enumerate(names):
            node, source = f"<urn:mention:{number}>", f"<urn:source:{source_of(number)}>"
            file.write(f"{node} {term('rdf:type')} {term('picom:PersonObservation')} .\n")
            file.write(f'{node} {term("sdo:name")} "{name}" .\n{node} {term("prov:hadPrimarySource")} {source} .\n')


def main():
    lexicon, rng, rows = read_lexicon(), random.Random(1), []
    given, surnames = (sorted(names) for names in (lexicon.given_shares, lexicon.surname_shares))
    inputs = {
        "undated mentions of one name": (["Jan de Jong"] * COUNT, lambda number: number),
        "people in one source": (
            [f"{rng.choice(given)} {rng.choice(surnames)}".title() for _ in range(COUNT)],
            lambda _: 1,
        ),
    }
    for name, (names, source_of) in inputs.items():
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder, "skewed.nt"), names, source_of)
            load, link = recon(folder, "load", "skewed.nt"), recon(folder, "link")
        rows.append(
            (
                name,
                f"{load.seconds:.1f}",
                f"{link.seconds:.1f}",
                f"{link.gigabytes:.2f}",
                link.answer["reconstructions"],
            )
        )
    print_table(("input", "load", "link", "peak GB", "persons"), rows)


if __name__ == "__main__":
    main()
