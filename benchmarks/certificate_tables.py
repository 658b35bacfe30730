"""As many certificates as Zeeland has, as the tables that extraction gives to `recon certificates`."""

import random
from itertools import count

import polars as pl

from recon.normalise.dates import YEAR
from recon.normalise.lexicon import FEMALE, MALE
from recon.simulate.clerk import Clerk
from recon.simulate.population import Town

BIRTHS_AND_MARRIAGES, TOWN_SIZE, YEARS = 890_000, 20_000, range(1811, 1921)
_COLUMNS = ("part", "certificate", "day", "sex", "recorded_sex", "age", "own", "mother", "father", "partner")


class Registry:
    def __init__(self, seed):
        self.clerk, self.names, self.subjects, self.numbers = Clerk(random.Random(seed), 1), [], [], count()

    def mention(self, person):
        if person:
            self.names.append((self.clerk.given_name(person, 1), self.clerk.family_name(person, 1)))
            return len(self.names) - 1
        return None

    def certify(self, part, day, *persons, partner=None):
        """Returns how many certificates that makes."""
        if not day or day.year not in YEARS:
            return 0
        number, own = next(self.numbers), [self.mention(person) for person in (*persons, partner)]
        for place, person in enumerate(persons):
            sex, age = MALE if person.male else FEMALE, (day - person.born).days // 365
            stamp = day.year * YEAR + (day.month - 1) * YEAR // 12 + day.day - 1
            relatives = (self.mention(person.mother), self.mention(person.father), own[1 - place])
            self.subjects.append((part, number, stamp, sex, sex, age, own[place], *relatives))
        return 1


def certificates_of_a_province(seed):
    """A table of names, and one of subjects. Deaths come on top of the births and marriages."""
    registry, total, seeds = Registry(seed), 0, count(seed)
    while total < BIRTHS_AND_MARRIAGES:
        town = Town(TOWN_SIZE, next(seeds)).alone()
        total += sum(registry.certify("spouse", *wedding) for wedding in town.weddings)
        for person in town.people:
            total += registry.certify("newborn", person.born, person)
            registry.certify("deceased", person.died, person, partner=person.died and person.spouse_at(person.died))
            if total >= BIRTHS_AND_MARRIAGES:
                break
    types = dict.fromkeys(_COLUMNS, pl.Int32) | {"part": pl.String, "sex": pl.Int8, "recorded_sex": pl.Int8}
    return (
        pl.DataFrame(registry.names, ("given", "family"), orient="row"),
        pl.DataFrame(registry.subjects, types, orient="row"),
    )
