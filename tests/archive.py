"""Writes small archives of PiCo records for tests. Each method returns the IRIs of its observations by role."""

import json
from types import SimpleNamespace

from recon.vocab import PREFIXES

BASE = "https://example.org/archive/"
TERMS = "https://terms.personsincontext.org/"
HEADER = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items()) + f"@prefix : <{BASE}> .\n"
_FACTS = {
    "age": "picom:hasAge",
    "born": "sdo:birthDate",
    "died": "sdo:deathDate",
    "birthplace": "sdo:birthPlace",
    "address": "sdo:address",
    "occupation": "sdo:hasOccupation",
    "given": "sdo:givenName",
    "family": "sdo:familyName",
    "name": "sdo:name",
}


def who(name, **facts):
    """A person with facts out of `_FACTS`, a `sex`, or `turtle` for anything else."""
    return {"name": name, **facts}


class Archive:
    def __init__(self, prefix="r"):
        self.prefix, self.lines, self.records = prefix, [], 0

    @property
    def turtle(self):
        return HEADER + "\n".join(self.lines) + "\n"

    def record(self, title, date=None, kind=None, place=None, **persons):
        self.records += 1
        source = f"{BASE}{self.prefix}{self.records:04}"
        facts = ["a sdo:ArchiveComponent", f'sdo:name "{title}"@nl']
        facts += [f'sdo:dateCreated "{date}"^^xsd:{"date" if "-" in str(date) else "gYear"}'] if date else []
        facts += [f"sdo:additionalType <{TERMS}sourcetypes/{kind}>"] if kind else []
        facts += [f'sdo:contentLocation "{place}"@nl'] if place else []
        self.lines.append(f"<{source}> {' ; '.join(facts)} .")
        iris = {role: f"{source}-{role}" for role, person in persons.items() if person}
        for role, iri in iris.items():
            self.lines.append(f"<{iri}> a picom:PersonObservation ; prov:hadPrimarySource <{source}> .")
            self.state(iri, **(persons[role] if isinstance(persons[role], dict) else who(persons[role])))
        return SimpleNamespace(**dict.fromkeys(persons) | iris)

    def state(self, iri, sex=None, role=None, turtle=None, **facts):
        said = [f"{_FACTS[name]} {json.dumps(str(value))}" for name, value in facts.items() if value]
        said += [f"sdo:gender sdo:{sex}"] if sex else []
        said += [f"picom:hasRole <{TERMS}roles/{role}>"] if role else []
        self.lines += [f"<{iri}> {fact} ." for fact in said + [turtle] * bool(turtle) if iri]

    def relate(self, one, predicate, other):
        if one and other:
            self.lines.append(f"<{one}> {predicate} <{other}> .")

    def _descend(self, child, father, mother):
        for parent, sex in ((father, "Male"), (mother, "Female")):
            self.relate(child, "sdo:parent", parent)
            self.state(parent, sex=sex)

    def birth(self, date, child, father=None, mother=None, place=None):
        found = self.record("Geboorteakte", date, 551, place, child=child, father=father, mother=mother)
        self.state(found.child, role=575, born=date)
        self._descend(found.child, found.father, found.mother)
        return found

    def baptism(self, date, child, father=None, mother=None, **witnesses):
        found = self.record("Doopboek", date, 548, child=child, father=father, mother=mother, **witnesses)
        self.state(found.child, role=575)
        self._descend(found.child, found.father, found.mother)
        for witness in witnesses:
            self.state(getattr(found, witness), role=573)
        return found

    def marriage(self, date, groom, bride, his=(None, None), hers=(None, None), place=None):
        parents = dict(zip(("his_father", "his_mother", "her_father", "her_mother"), (*his, *hers), strict=True))
        found = self.record("Huwelijksakte", date, 552, place, groom=groom, bride=bride, **parents)
        self.state(found.groom, role=574, sex="Male")
        self.state(found.bride, role=574, sex="Female")
        self.relate(found.groom, "sdo:spouse", found.bride)
        self._descend(found.groom, found.his_father, found.his_mother)
        self._descend(found.bride, found.her_father, found.her_mother)
        return found

    def death(self, date, deceased, father=None, mother=None, partner=None, kind=553):
        found = self.record("Akte", date, kind, deceased=deceased, father=father, mother=mother, partner=partner)
        self.state(found.deceased, role=479, died=date if kind == 553 else None)
        self._descend(found.deceased, found.father, found.mother)
        self.relate(found.deceased, "sdo:spouse", found.partner)
        return found

    def listing(self, year, person, title="Adresboek"):
        return self.record(title, year, person=person).person

    def couple(self, date, husband, wife, title="Stuk"):
        found = self.record(title, date, husband=husband, wife=wife)
        self.relate(found.husband, "sdo:spouse", found.wife)
        return found
