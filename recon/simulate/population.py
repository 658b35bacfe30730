"""A town's people from 1730 to 1960: births, marriages, deaths and moves, with Dutch naming customs."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import count

from recon.simulate.names import FEMALE, JOBS, MALE, PLACES, surname_table

HOME = "Gouda"
YEARS = range(1730, 1961)


@dataclass(slots=True, eq=False)
class Person:
    id: int
    male: bool
    given: tuple[str, ...]
    surname: tuple[str, str]
    born: date
    birthplace: str
    father: Person | None = None
    mother: Person | None = None
    died: date | None = None
    died_in: str = ""
    job: str = ""
    home: int = 0
    marriages: list[tuple[date, Person]] = field(default_factory=list)
    children: list[Person] = field(default_factory=list)

    def spouse_at(self, day: date) -> Person | None:
        earlier = [spouse for wed, spouse in self.marriages if wed <= day]
        return earlier[-1] if earlier else None

    def alive_at(self, day: date) -> bool:
        return self.born <= day and (self.died is None or self.died > day)


def death_risk(age: int, year: int) -> float:
    easing = 1.0 if year < 1880 else max(0.3, 1 - (year - 1880) / 70)
    if age < 15:
        return easing * (0.22 if age == 0 else 0.07 if age == 1 else 0.025 if age < 5 else 0.006)
    return 0.007 * easing + 0.00007 * 1.097**age


@dataclass(slots=True)
class Stay:
    person: Person
    arrived: int
    left: int = 9999


class Town:
    def __init__(self, size: int, seed: int, name: str = HOME, ids: Iterator[int] | None = None) -> None:
        self.rng = random.Random(seed)
        self.size, self.name, self._ids = size, name, ids or count(1)
        self.surnames, self.surname_weights = surname_table(self.rng)
        self.stays: list[Stay] = []
        self.residents: dict[Person, Stay] = {}
        self.weddings: list[tuple[date, Person, Person]] = []

    @property
    def people(self) -> list[Person]:
        return list(dict.fromkeys(stay.person for stay in self.stays))

    def alone(self) -> Town:
        """Lives through all years. Who leaves is never heard of again."""
        for year in YEARS:
            self.live_through(year)
        return self

    def day_in(self, year: int) -> date:
        return date(year, 1, 1) + timedelta(self.rng.randrange(365))

    def person(
        self,
        male: bool,
        born: date,
        place: str,
        father: Person | None = None,
        mother: Person | None = None,
        given: tuple[str, ...] = (),
    ) -> Person:
        parent = father or mother
        surname = parent.surname if parent else self.rng.choices(self.surnames, cum_weights=self.surname_weights)[0]
        job = father.job if father and self.rng.random() < 0.4 else JOBS.draw(self.rng)
        given = given or self.fresh_name(male, born.year)
        return Person(next(self._ids), male, given, surname, born, place, father, mother, job=job)

    def fresh_name(self, male: bool, year: int) -> tuple[str, ...]:
        pool, more = MALE if male else FEMALE, min(0.55, max(0.12, (year - 1750) / 280))
        parts = 1 + (self.rng.random() < more) + (self.rng.random() < more / 7)
        return tuple(dict.fromkeys(pool.draw(self.rng) for _ in range(parts)))

    def child_name(self, male: bool, father: Person | None, mother: Person, year: int) -> tuple[str, ...]:
        """A dead sibling's name again, else a grandparent's, else a parent's; never a living sibling's."""
        siblings = [child for child in mother.children if child.male == male]
        taken = {child.given for child in siblings if child.died is None}
        wishes: list[tuple[Person | None, float]] = [(child, 0.7) for child in siblings if child.died]
        wishes += [(side.father if male else side.mother, 0.75) for side in (father, mother) if side]
        wishes.append((father if male else mother, 0.3))
        for namesake, chance in wishes:
            if namesake and namesake.given not in taken and self.rng.random() < chance:
                return namesake.given
        while (name := self.fresh_name(male, year)) in taken:
            pass
        return name

    def settle(self, person: Person, year: int) -> None:
        person.home = (
            person.mother.home
            if person.mother and person.birthplace == self.name
            else self.rng.randrange(self.size // 4 + 1)
        )
        self.stays.append(stay := Stay(person, year))
        self.residents[person] = stay

    def leave(self, person: Person, year: int) -> None:
        self.residents.pop(person).left = year

    def immigrate(self, year: int) -> None:
        rng, place = self.rng, self.rng.choice(PLACES)
        father = self.person(True, self.day_in(year - rng.randint(48, 62)), place)
        mother = self.person(False, self.day_in(year - rng.randint(46, 58)), place)
        father.marriages, mother.marriages = [(date.min, mother)], [(date.min, father)]
        for age in rng.sample(range(17, 29), rng.choice((1, 1, 1, 2, 3))):
            male = rng.random() < 0.5
            child = self.person(
                male, self.day_in(year - age), place, father, mother, self.child_name(male, father, mother, year - age)
            )
            mother.children.append(child)
            self.settle(child, year)

    def marry(self, year: int) -> None:
        rng, eve = self.rng, date(year, 1, 1)
        singles: dict[bool, list[tuple[float, Person]]] = {True: [], False: []}
        for person in self.residents:
            age = year - person.born.year
            is_free = 19 <= age <= 58 and not (person.marriages and person.marriages[-1][1].alive_at(eve))
            if is_free and rng.random() < (0.16 if age < 36 else 0.1 if person.male else 0.04):
                singles[person.male].append((age + rng.gauss(0, 4), person))
        couples = min(map(len, singles.values()))
        grooms, brides = (
            sorted(rng.sample(singles[male], couples), key=lambda entry: entry[0]) for male in (True, False)
        )
        for (_, groom), (_, bride) in zip(grooms, brides, strict=True):
            if (
                groom.father is not bride.father
                and groom.mother not in (bride, bride.mother)
                and bride.father is not groom
            ):
                day = self.day_in(year)
                groom.marriages.append((day, bride))
                bride.marriages.append((day, groom))
                groom.home = bride.home = rng.randrange(self.size // 4 + 1)
                self.weddings.append((day, groom, bride))

    def bear(self, year: int) -> None:
        rng = self.rng
        for mother in [one for one in self.residents if not one.male and 18 <= year - one.born.year <= 44]:
            day = self.day_in(year)
            father = mother.spouse_at(day)
            if father and not father.alive_at(day - timedelta(270)):
                father = None
            chance = (0.43 if year - mother.born.year < 38 else 0.18) if father else 0.008
            if rng.random() < chance and not (mother.children and (day - mother.children[-1].born).days < 320):
                for _ in range(2 if rng.random() < 0.013 else 1):
                    male = rng.random() < 0.512
                    child = self.person(
                        male, day, self.name, father, mother, self.child_name(male, father, mother, year)
                    )
                    for parent in filter(None, (father, mother)):
                        parent.children.append(child)
                    self.settle(child, year)

    def die_or_leave(self, year: int) -> list[Person]:
        rng, crowded, leavers = self.rng, len(self.residents) > self.size, []
        for person in list(self.residents):
            age = year - person.born.year
            if rng.random() < death_risk(age, year):
                acts = [child.born for child in person.children[-1:]] + [day for day, _ in person.marriages[-1:]]
                last = max(date(year, 1, 1), person.born, *acts)
                person.died = last + timedelta(rng.randint(0, max(0, (date(year, 12, 31) - last).days)))
                person.died_in = self.name
                del self.residents[person]
            elif 16 <= age <= 30 and not person.marriages and rng.random() < (0.09 if crowded else 0.03):
                self.leave(person, year)
                leavers.append(person)
        return leavers

    def live_through(self, year: int, arrivals: int = 0) -> list[Person]:
        """Returns those who left. `arrivals` from other towns take the place of families from farther away."""
        wanted = self.size // (60 if year < 1750 else 130 if len(self.residents) < self.size else 330)
        for _ in range(max(1, wanted - arrivals // 2)):
            self.immigrate(year)
        self.marry(year)
        self.bear(year)
        return self.die_or_leave(year)
