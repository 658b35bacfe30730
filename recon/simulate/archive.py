"""A town's archive: civil registration, censuses, population registers and address books."""

import random
from collections import defaultdict
from datetime import date, timedelta

from recon.simulate.clerk import Clerk, fact
from recon.simulate.names import STREETS
from recon.simulate.population import Person, Town
from recon.simulate.record import Record
from recon.vocab import TERMS, term

_CHILD, _SPOUSE = (f"{term('picom:hasRole')} <{TERMS}roles/{number}>" for number in (575, 574))


class Archive:
    def __init__(self, town: Town, seed: int, noise: float, states_place: bool = False) -> None:
        self._town, self._rng = town, random.Random(seed + 1)
        self._place = [fact("sdo:locationCreated", town.name)] if states_place else []
        self._clerk = Clerk(self._rng, noise)
        self.records: list[Record] = []
        for person in town.people:
            if person.birthplace == self._town.name and 1811 <= person.born.year <= 1922 and self._rng.random() < 0.97:
                self._birth(person)
            if (
                person.died
                and person.died_in == self._town.name
                and person.died.year >= 1811
                and self._rng.random() < 0.97
            ):
                self._death(person, person.died)
        for day, groom, bride in town.weddings:
            if 1811 <= day.year <= 1945 and self._rng.random() < 0.98:
                self._marriage(day, groom, bride)
        for year in (1830, 1840):
            self._census(year)
        for start, end in ((1850, 1860), (1860, 1880), (1880, 1900), (1900, 1910), (1910, 1920)):
            self._register(start, end)
        for year in (1875, 1890, 1902):
            self._address_book(year)
        self._rng.shuffle(self.records)

    def _record(self, title: str, kind: int | None, when: str) -> Record:
        iri = f"https://example.org/archive/{self._rng.getrandbits(64):016x}"
        self.records.append(Record(self._clerk, iri, title, kind, when, *self._place))
        return self.records[-1]

    def _certificate(self, name: str, kind: int, day: date, delay: int = 0) -> Record:
        return self._record(
            f"BS {name} {self._town.name} {day.year}", kind, fact("sdo:dateCreated", day + timedelta(delay), "xsd:date")
        )

    def _parents(self, record: Record, child: Person, loose: float, day: date | None = None) -> None:
        for parent in filter(None, (child.father, child.mother)):
            if parent not in record.mentioned:
                facts = []
                if day and parent.male and self._rng.random() < 0.35:
                    facts = [self._clerk.age(parent, day, 0.25), *self._clerk.job(parent, 0.8)]
                record.mention(parent, *facts, loose=loose, gender=self._rng.random() < 0.6)
            record.descend(child, parent)
        record.marry(child.father, child.mother)

    def _birth(self, child: Person) -> None:
        record = self._certificate("Geboorte", 551, child.born, self._rng.randint(0, 3))
        record.mention(
            child,
            _CHILD,
            fact("sdo:birthDate", child.born, "xsd:date"),
            fact("sdo:birthPlace", self._town.name),
            loose=0.3,
            gender=True,
        )
        self._parents(record, child, 1, child.born)

    def _death(self, person: Person, day: date) -> None:
        rng, is_adult = self._rng, day.year - person.born.year > 20
        record = self._certificate("Overlijden", 553, day, rng.randint(0, 3))
        facts = [
            fact("sdo:deathDate", day, "xsd:date"),
            fact("sdo:deathPlace", self._town.name),
            fact("picom:deceased", "true", "xsd:boolean"),
        ]
        facts += [self._clerk.age(person, day, 0.25)] if rng.random() < 0.88 else []
        facts += [fact("sdo:birthPlace", person.birthplace)] if rng.random() < 0.45 else []
        record.mention(person, *facts, *self._clerk.job(person, 0.5 * is_adult), gender=rng.random() < 0.8)
        if rng.random() < (0.8 if is_adult else 0.99):
            self._parents(record, person, 1.8 if is_adult else 1)
        if (spouse := person.spouse_at(day)) and rng.random() < 0.9:
            record.mention(spouse, loose=1.2)
            record.marry(person, spouse)

    def _marriage(self, day: date, groom: Person, bride: Person) -> None:
        record = self._certificate("Huwelijk", 552, day)
        for person in (groom, bride):
            facts = (
                self._clerk.age(person, day, 0.06),
                fact("sdo:birthPlace", person.birthplace),
                *self._clerk.job(person, 0.8),
            )
            record.mention(person, _SPOUSE, *facts, loose=0.5, gender=True)
        record.marry(groom, bride)
        for person in (groom, bride):
            self._parents(record, person, 0.8)

    def _households(self, day: date) -> list[list[Person]]:
        homes = defaultdict(list)
        for person in (stay.person for stay in self._town.stays if stay.arrived < day.year <= stay.left):
            if person.alive_at(day):
                is_on_their_own = (
                    person.spouse_at(day) or day.year - person.born.year > 22 or person.birthplace != self._town.name
                )
                anchor = person if is_on_their_own else person.mother or person
                partner = anchor.spouse_at(day)
                homes[partner if partner and not anchor.male else anchor].append(person)
        return [
            sorted(members, key=lambda member: (member is not head, member.born)) for head, members in homes.items()
        ]

    def _address(self, head: Person, year: int) -> str:
        home = head.home + 7 * ((year + head.home) // 17)
        return fact("sdo:address", f"{STREETS[home % min(len(STREETS), self._town.size // 120 + 3)]} {home % 97 + 1}")

    def _census(self, year: int) -> None:
        day = date(year, 1, 1)
        for members in self._households(day):
            record = self._record(
                f"Volkstelling {self._town.name} {year}", None, fact("sdo:dateCreated", year, "xsd:gYear")
            )
            for person in members:
                facts = self._clerk.age(person, day, 0.4), self._address(members[0], year)
                record.mention(person, *facts, *self._clerk.job(person, 0.8 * (person is members[0])), loose=2)

    def _register(self, start: int, end: int) -> None:
        day = date(self._rng.randint(start + 1, end - 1), 7, 1)
        for members in self._households(day):
            for _ in range(1 + (self._rng.random() < 0.3)):
                record = self._record(
                    f"Bevolkingsregister {self._town.name} {start}-{end}",
                    554,
                    fact("sdo:temporalCoverage", f"{start}/{end}"),
                )
                for person in members:
                    facts = self._clerk.birth_date(person), fact("sdo:birthPlace", person.birthplace)
                    record.mention(person, *facts, self._address(members[0], day.year), loose=1.2)
                if self._rng.random() < 0.5:
                    record.marry(members[0], members[0].spouse_at(day))
                    for person in members:
                        record.descend(person, person.father)
                        record.descend(person, person.mother)

    def _address_book(self, year: int) -> None:
        day = date(year, 1, 1)
        for head, *_ in self._households(day):
            husband = head if head.male else head.spouse_at(day)
            if husband and year - head.born.year > 22 and self._rng.random() < 0.2:
                name = " ".join(part[0] + "." for part in husband.given) + " " + self._clerk.family_name(husband, 1)
                if husband is not head:
                    name = f"wed. {name}" + (
                        f" geb. {self._clerk.family_name(head, 1)}" if self._rng.random() < 0.5 else ""
                    )
                record = self._record(
                    f"Adresboek {self._town.name} {year}", None, fact("sdo:dateCreated", year, "xsd:gYear")
                )
                record.mention(head, self._address(head, year), *self._clerk.job(head, 0.9), name=name)
