"""Links a simulated town without and with family trees that have errors and copy each other. Prints Markdown.

usage: python benchmarks/trees.py [--seed N] [village|town|"noisy town"]
"""

import argparse
import random
import tempfile
from pathlib import Path

from measure import FIGURES, TOWNS, print_table, recon, simulate

from recon.simulate.clerk import Clerk
from recon.simulate.population import Town

TREES_PER_SIZE, GENERATIONS, WRONG_PARENTS, MOST_COPIES = 1 / 12, 5, 0.05, 20


class Genealogist:
    """Traces someone's ancestors and their children, and now and then takes a namesake's parents."""

    def __init__(self, town, seed):
        self.rng, self.namesakes = random.Random(seed), {}
        self.clerk = Clerk(self.rng, 1)
        for person in town.people:
            self.namesakes.setdefault((person.given[0], person.surname, person.born.year // 20), []).append(person)

    def date(self, day):
        chance = self.rng.random()
        if chance < 0.03:
            day = day.replace(day=self.rng.randint(1, 28), year=day.year + self.rng.randint(-2, 2))
        return f"{day:%d %b %Y}".upper() if chance < 0.7 else f"ABT {day.year + self.rng.randint(-2, 2)}"

    def families(self, person, generations):
        namesakes = self.namesakes.get((person.given[0], person.surname, person.born.year // 20), [person])
        child = self.rng.choice(namesakes) if self.rng.random() < WRONG_PARENTS else person
        if generations and child.father and child.mother:
            siblings = [each for each in child.mother.children if each.father is child.father and each is not child]
            yield child.father, child.mother, [person, *(each for each in siblings if each is not person)]
            for parent in (child.father, child.mother):
                yield from self.families(parent, generations - 1)

    def tree(self, root):
        families, lines = list(self.families(root, GENERATIONS)), []
        for person in dict.fromkeys(each for *couple, children in families for each in (*couple, *children)):
            name = f"{self.clerk.given_name(person, 1)} /{self.clerk.family_name(person, 1)}/"
            lines += [f"0 @I{person.id}@ INDI", f"1 NAME {name}", f"1 SEX {'M' if person.male else 'F'}"]
            for tag, day in (("BIRT", person.born), ("DEAT", person.died)):
                lines += [f"1 {tag}", f"2 DATE {self.date(day)}"] if day and self.rng.random() < 0.85 else []
        for number, (father, mother, children) in enumerate(families):
            lines += [f"0 @F{number}@ FAM", f"1 HUSB @I{father.id}@", f"1 WIFE @I{mother.id}@"]
            lines += [f"1 CHIL @I{child.id}@" for child in children]
        return lines


def write_trees(folder, size, seed):
    town = Town(size, seed).alone()
    genealogist, roots = Genealogist(town, seed), [each for each in town.people if each.born.year > 1880]
    folder.mkdir()
    for number, root in enumerate(genealogist.rng.sample(roots, int(size * TREES_PER_SIZE))):
        lines = genealogist.tree(root)
        for copy in range(min(MOST_COPIES, int(genealogist.rng.paretovariate(1.5))) if lines else 0):
            head = ["0 HEAD", "1 CHAR UTF-8", "0 @U@ SUBM", f"1 NAME author {number} {copy}"]
            (folder / f"{number}-{copy}.ged").write_text("\n".join([*head, *lines, "0 TRLR"]), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("town", nargs="?", default="noisy town")
    parser.add_argument("--seed", type=int, default=21)
    options, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        simulate(folder, options.town, options.seed)
        write_trees(Path(folder, "trees"), TOWNS[options.town][0], options.seed)
        recon(folder, "load", "observations.nt.gz", "trees")
        for profile in ("default", "gouda"):
            for flags in (["--no-trees"], []):
                report = recon(folder, "link", "--yes", "--profile", profile, *flags).answer
                found = recon(folder, "evaluate", "--truth", "truth.csv.gz").answer
                rows.append((profile, "off" if flags else "on", *map(found.get, FIGURES), report["timings"]["match"]))
    print(report["trees"], end="\n\n")
    print_table(("profile", "trees", *FIGURES, "seconds of matching"), rows)


if __name__ == "__main__":
    main()
