"""Many towns, with people who move between them: the young alone, and couples with their children."""

import random
from collections import defaultdict
from datetime import date
from itertools import count

from recon.simulate.names import town_names
from recon.simulate.population import YEARS, Person, Town

# Who leaves a town alone may leave the province, the more so from a town that is full.
_STAYING, _STAYING_WHEN_FULL = 0.7, 0.3
_FAMILIES_MOVING = 0.006
_COMING_OF_AGE = 19


def live_in_province(size: int, towns: int, seed: int) -> list[Town]:
    """Towns of `size` residents together, the largest first."""
    rng, ids = random.Random(seed), count(1)
    shares = [(rank + 1) ** -0.8 for rank in range(towns)]
    province = [
        Town(max(20, round(size * share / sum(shares))), rng.getrandbits(32), name, ids)
        for name, share in zip(town_names(rng, towns), shares, strict=True)
    ]
    where = {town: complex(rng.random(), rng.random()) for town in province}
    # Large and near towns draw most.
    pull = {
        town: [(other is not town) * other.size / (0.05 + abs(where[town] - where[other])) ** 2 for other in province]
        for town in province
    }
    arrivals = dict.fromkeys(province, 0)
    for year in YEARS:
        moving: dict[Town, list[Person]] = defaultdict(list)
        for town in province:
            staying = _STAYING_WHEN_FULL if len(town.residents) > town.size else _STAYING
            alone = [[one] for one in town.live_through(year, arrivals[town]) if rng.random() < staying]
            for party in (*alone, *_leaving_families(town, year, rng)):
                moving[rng.choices(province, pull[town])[0]] += party
        for town in province:
            arrivals[town] = len(moving[town])
            for person in moving[town]:
                town.settle(person, year)
    return province


def _leaving_families(town: Town, year: int, rng: random.Random) -> list[list[Person]]:
    families = []
    for man in [one for one in town.residents if one.male and one.marriages and rng.random() < _FAMILIES_MOVING]:
        wife = man.spouse_at(date(year, 12, 31))
        if wife and wife in town.residents:
            young = (child for child in (*man.children, *wife.children) if year - child.born.year < _COMING_OF_AGE)
            families.append([man, wife, *dict.fromkeys(child for child in young if child in town.residents)])
            for person in families[-1]:
                town.leave(person, year)
    return families
