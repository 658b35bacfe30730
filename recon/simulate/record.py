"""One source and its observations, as lines of N-Triples, with the true person of each."""

from recon.simulate.clerk import Clerk, fact
from recon.simulate.population import Person
from recon.vocab import TERMS, term


class Record:
    def __init__(self, clerk: Clerk, iri: str, title: str, kind: int | None, *more: str) -> None:
        self._clerk, self._iri = clerk, iri
        self.mentioned: dict[Person, str] = {}
        facts = [f"{term('rdf:type')} {term('sdo:ArchiveComponent')}", fact("sdo:name", title) + "@nl", *more]
        facts += [f"{term('sdo:additionalType')} <{TERMS}sourcetypes/{kind}>"] if kind else []
        self.lines = [f"<{iri}> {each} .\n" for each in facts]

    def mention(
        self, person: Person, *facts: str, loose: float = 1, gender: bool = False, name: str | None = None
    ) -> None:
        iri = self.mentioned[person] = f"{self._iri}_{len(self.mentioned) + 1}"
        own = [
            f"{term('rdf:type')} {term('picom:PersonObservation')}",
            f"{term('prov:hadPrimarySource')} <{self._iri}>",
            *facts,
        ]
        if name is None:
            given, family = self._clerk.given_name(person, loose), self._clerk.family_name(person, loose)
            own += [fact("sdo:givenName", given), fact("sdo:familyName", family)]
            name = f"{given} {family}"
        own.append(fact("sdo:name", name) + "@nl")
        if gender:
            own.append(self._clerk.gender(person))
        self.lines += [f"<{iri}> {each} .\n" for each in own]

    def relate(self, one: Person | None, forward: str, other: Person | None, back: str) -> None:
        if one and other and one in self.mentioned and other in self.mentioned:
            a, b = self.mentioned[one], self.mentioned[other]
            self.lines += [f"<{a}> {term(forward)} <{b}> .\n", f"<{b}> {term(back)} <{a}> .\n"]

    def marry(self, one: Person | None, other: Person | None) -> None:
        self.relate(one, "sdo:spouse", other, "sdo:spouse")

    def descend(self, child: Person, parent: Person | None) -> None:
        self.relate(child, "sdo:parent", parent, "sdo:children")
