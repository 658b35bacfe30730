"""A clerk, who writes down a person with the slips that clerks make."""

import random
from datetime import date, timedelta

from recon.simulate.names import FEMALE, JOBS, MALE
from recon.simulate.population import Person
from recon.vocab import term

_RESPELLINGS = (
    "ij>y ij>eij ei>eij ui>uij k>ck K>C z>s Z>S s>z aa>ae oo>o ee>e en>e g>gh t>dt d>t ou>au V>F ss>s man>mans"
)
_SWAPS = [(swap.partition(">")[0], swap.partition(">")[2]) for swap in _RESPELLINGS.split()]


def fact(predicate: str, value: object, datatype: str | None = None) -> str:
    """The predicate and object of a triple with a literal."""
    return f'{term(predicate)} "{value}"' + (f"^^{term(datatype)}" if datatype else "")


class Clerk:
    """`noise` scales every rate of error, and `loose` scales them for one kind of record."""

    def __init__(self, rng: random.Random, noise: float) -> None:
        self._rng, self._noise = rng, noise

    def _slips(self, chance: float) -> bool:
        return self._rng.random() < chance * self._noise

    def _mistype(self, word: str) -> str:
        at, letter = self._rng.randrange(len(word)), self._rng.choice("aeinruolst")
        before, after = word[:at], word[at + 1 :]
        return (
            self._rng.choice((before + letter + after, before + after, before + letter + word[at:])).capitalize()
            or word
        )

    def given_name(self, person: Person, loose: float) -> str:
        parts, names = list(person.given), MALE if person.male else FEMALE
        if len(parts) > 1 and self._slips(0.07 * loose):
            parts.pop(-1 if self._rng.random() < 0.85 else 0)
        elif len(parts) > 1 and self._slips(0.01 * loose):
            parts.reverse()
        parts = [
            self._rng.choice(names.variants[part]) if names.variants[part] and self._slips(0.07 * loose) else part
            for part in parts
        ]
        if self._slips(0.002 * loose):
            parts = [names.draw(self._rng)]
        return " ".join(self._mistype(part) if self._slips(0.01) else part for part in parts)

    def family_name(self, person: Person, loose: float) -> str:
        prefix, core = person.surname
        if self._slips(0.07 * loose) and (options := [swap for swap in _SWAPS if swap[0] in core]):
            core = core.replace(*self._rng.choice(options), 1)
        if self._slips(0.015):
            core = self._mistype(core)
        if prefix and self._slips(0.04 * loose):
            prefix = self._rng.choice(
                ("", "van", "van de", "van der", "v.d.") if prefix.startswith("van") else ("", "de", "den")
            )
        return f"{prefix} {core}".strip()

    def gender(self, person: Person) -> str:
        return f"{term('sdo:gender')} {term('sdo:Male' if person.male != self._slips(0.002) else 'sdo:Female')}"

    def age(self, person: Person, day: date, sloppy: float) -> str:
        years = int((day - person.born).days / 365.2425)
        if years > 10 and self._slips(sloppy):
            years += self._rng.choice((-1, -1, -1, 1, 1, 1, -2, 2, -3, 3, 5, -10))
        return fact("picom:hasAge", years, "xsd:decimal")

    def birth_date(self, person: Person) -> str:
        day = person.born
        if self._slips(0.04):
            return fact("sdo:birthDate", day.year, "xsd:gYear")
        if self._slips(0.07):
            day += timedelta(self._rng.choice((1, -1, 2, -2, 10, 30, -31, 365, -365, self._rng.randint(-200, 200))))
        return fact("sdo:birthDate", day, "xsd:date")

    def job(self, person: Person, chance: float) -> list[str]:
        if not person.male or self._rng.random() > chance:
            return []
        return [fact("sdo:hasOccupation", person.job if self._rng.random() < 0.75 else JOBS.draw(self._rng))]
