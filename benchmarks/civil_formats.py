"""The civil records of a simulated town in each input format, with the facts that all of them can hold.

In every format the IRI of an observation holds its id of twelve digits, so that results can be compared.
"""

import json
import re
from pathlib import Path
from xml.sax.saxutils import escape

import polars as pl

from recon.loaders.links import ROLES
from recon.simulate.archive import Archive
from recon.simulate.population import HOME, Town
from recon.vocab import TERMS, term

_TRIPLE = re.compile(r'<([^>]*)> <[^>]*[/#](\w+)> (?:"([^"]*)"|<([^>]*)>)')
_EVENTS = {"Geboorte": "birthDate", "Huwelijk": None, "Overlijden": "deathDate"}
_LINKS_ROLES = {name: int(code) for code, name in ROLES.items()}
_CIV_ROLES = "newborn mother father bride motherBride fatherBride groom motherGroom fatherGroom deceased partner"
_CIV = "https://iisg.amsterdam/id/civ/"


def civil_records(size, seed):
    """A table with a row per mention, and the simulator's own PiCo for it."""
    rows, pico = [], []
    certificates = (
        record for record in Archive(Town(size, seed).alone(), seed, 1).records if '"BS ' in record.lines[1]
    )
    for number, record in enumerate(certificates, 1_000_000_000):
        facts, lines = {}, "".join(record.lines)
        for iri, name, text, link in _TRIPLE.findall(lines):
            facts.setdefault(iri, {}).setdefault(name, []).append(text or link)
        source, event = next(iter(facts)), lines.partition('"BS ')[2].split()[0]
        created, first = facts[source]["dateCreated"][0], facts[f"{source}_1"]
        of_record = {
            "record": number,
            "event": event,
            "date": first.get(_EVENTS[event], [created])[0],
            "created": created,
        }
        for place, (person, iri) in enumerate(record.mentioned.items(), 10):
            role, own = _role(event, person, iri, source, facts), {name: found[0] for name, found in facts[iri].items()}
            sex = own.get("gender", "").rpartition("/")[2] or (
                ("Male" if person.male else "Female") if "der" in role else None
            )
            stated = {
                name: own.get(name) for name in ("givenName", "familyName", "hasAge", "birthPlace", "hasOccupation")
            }
            rows.append({"id": number * 100 + place, "role": role, "sex": sex, **stated, **of_record})
            # What the other formats say by a role.
            lines += f"<{iri}> {term('sdo:gender')} {term(f'sdo:{sex}')} .\n" if sex and "gender" not in own else ""
            lines += f"<{iri}> {term('picom:hasRole')} <{TERMS}roles/479> .\n" if role == "Overledene" else ""
            lines = lines.replace(f"<{iri}>", f"<https://example.org/person/{rows[-1]['id']}>")
        pico.append(lines)
    return pl.DataFrame(rows, infer_schema_length=None), "".join(pico)


def _role(event, person, iri, source, facts):
    parent = "Vader" if person.male else "Moeder"
    if event == "Huwelijk":
        spouses = {f"{source}_1": "Bruidegom", f"{source}_2": "Bruid"}
        return spouses.get(iri) or f"{parent} van de {spouses[facts[iri]['children'][0]].lower()}"
    if iri == f"{source}_1":
        return "Kind" if event == "Geboorte" else "Overledene"
    return parent if "children" in facts[iri] else "Partner"


def _a2a_trees(rows):
    def date(text):
        return dict(zip(("Year", "Month", "Day"), text.split("-"), strict=True))

    def person(row):
        return {
            "@pid": f"Person{row['id']}",
            "PersonName": {"PersonNameFirstName": row["givenName"], "PersonNameLastName": row["familyName"]},
            "Gender": {"Male": "Man", "Female": "Vrouw"}.get(row["sex"], "Onbekend"),
            "Age": {"PersonAgeLiteral": row["hasAge"]},
            "BirthPlace": {"Place": row["birthPlace"]},
            "Profession": row["hasOccupation"],
        }

    for (number, event, day, created), group in rows.rows_by_key(
        ["record", "event", "date", "created"], named=True
    ).items():
        yield {
            "Person": [person(row) for row in group],
            "Event": {"@eid": "Event1", "EventType": event, "EventDate": date(day), "EventPlace": {"Place": HOME}},
            "RelationEP": [
                {"PersonKeyRef": f"Person{row['id']}", "EventKeyRef": "Event1", "RelationType": row["role"]}
                for row in group
            ],
            "Source": {
                "SourcePlace": {"Place": HOME},
                "SourceDate": date(created),
                "SourceType": f"BS {event}",
                "RecordGUID": f"{{{number}}}",
            },
        }


def _xml(name, value):
    if isinstance(value, list):
        return "".join(_xml(name, each) for each in value)
    if not isinstance(value, dict):
        return f"<a2a:{name}>{escape(value or '')}</a2a:{name}>"
    attributes = "".join(f' {key[1:]}="{text}"' for key, text in value.items() if key.startswith("@"))
    inner = "".join(_xml(key, each) for key, each in value.items() if not key.startswith("@"))
    return f"<a2a:{name}{attributes}>{inner}</a2a:{name}>\n"


def a2a_records(rows):
    return (_xml("A2A", {"@xmlns:a2a": "http://Mindbus.nl/A2A", **tree}) for tree in _a2a_trees(rows))


def _write_links(rows, folder):
    def parts(column, prefix, role=None):
        date = pl.when(pl.col("role").is_in(role) if role else True).then(pl.col(column).str.to_date()).dt
        return {f"{prefix}_{part}": getattr(date, part)().fill_null(0) for part in ("day", "month", "year")}

    places = pl.concat([rows["birthPlace"], pl.Series([HOME])]).drop_nulls().unique().sort()
    numbers = {name: number for number, name in enumerate(places, 1)}
    kind = pl.col("event").replace_strict({"Geboorte": 1, "Huwelijk": 2, "Overlijden": 3})
    persons = rows.select(
        id_person="id",
        id_registration="record",
        registration_maintype=kind,
        firstname="givenName",
        familyname="familyName",
        sex=pl.col("sex").str.slice(0, 1).str.to_lowercase(),
        role=pl.col("role").replace_strict(_LINKS_ROLES),
        occupation="hasOccupation",
        age_year="hasAge",
        birth_location=pl.col("birthPlace").replace_strict(numbers, default=None),
        death_location=pl.when(role="Overledene").then(numbers[HOME]),
        **parts("date", "birth", ["Kind"]),
        **parts("date", "death", ["Overledene"]),
        **parts("date", "mar", ["Bruid", "Bruidegom"]),
    )
    registrations = rows.select(
        id_registration="record",
        registration_maintype=kind,
        registration_location=numbers[HOME],
        **parts("created", "registration"),
    )
    tables = {
        "persons": persons,
        "registrations": registrations.unique(),
        "locations": pl.DataFrame({"location_no": numbers.values(), "location": places}),
    }
    folder.mkdir()
    for name, table in tables.items():
        table.write_csv(folder / f"{name}.csv", separator=";", quote_style="non_numeric")


def _civ(rows):
    roles, classes = (
        dict(zip(ROLES.values(), _CIV_ROLES.split(), strict=True)),
        {"Geboorte": "Birth", "Huwelijk": "Marriage", "Overlijden": "Death"},
    )
    names = {"givenName": term("sdo:givenName"), "familyName": term("sdo:familyName"), "sex": term("sdo:gender")}
    names |= {
        "birthPlace": term("sdo:birthPlace"),
        "hasAge": f"<{_CIV}age>",
        "hasOccupation": f"<{_CIV}occupationTitle>",
    }
    for row in rows.iter_rows(named=True):
        person, event = f"<https://example.org/person/{row['id']}>", f"<https://example.org/event/{row['record']}>"
        yield f"{event} <{_CIV}{roles[row['role']]}> {person} .\n"
        yield from (f'{person} {predicate} "{row[name]}" .\n' for name, predicate in names.items() if row[name])
        if row["id"] % 100 == 10:
            yield f"{event} {term('rdf:type')} <{_CIV}{classes[row['event']]}> .\n"
            facts = {"eventDate": row["date"], "registrationDate": row["created"], "eventLocation": HOME}
            yield from (f'{event} <{_CIV}{name}> "{value}" .\n' for name, value in facts.items())


def _spreadsheet(rows):
    headers = {
        "id": "Id",
        "record": "Akte",
        "event": "Gebeurtenis",
        "date": "Datum",
        "created": "Aktedatum",
        "role": "Rol",
    }
    headers |= {"givenName": "Voornamen", "familyName": "Achternaam", "sex": "Geslacht", "hasAge": "Leeftijd"}
    headers |= {"birthPlace": "Geboorteplaats", "hasOccupation": "Beroep"}
    return rows.rename(headers).with_columns(Plaats=pl.lit(HOME))


def write_format(name, rows, pico, folder):
    """`name` is a file, or the folder `links`, or `records` with a file for each A2A record."""
    path = Path(folder, name)
    if name == "links":
        _write_links(rows, path)
    elif name == "records":
        path.mkdir()
        for number, record in enumerate(a2a_records(rows)):
            (path / f"{number}.xml").write_text(record)
    elif name.startswith("table"):
        getattr(
            _spreadsheet(rows), {".csv": "write_csv", ".xlsx": "write_excel", ".parquet": "write_parquet"}[path.suffix]
        )(path)
    else:
        texts = {
            "pico.nt": lambda: [pico],
            "civ.nt": lambda: _civ(rows),
            "a2a.xml": lambda: [
                '<A2ACollection xmlns="http://Mindbus.nl/RecordCollectionA2A">',
                *a2a_records(rows),
                "</A2ACollection>",
            ],
            "a2a.json": lambda: [json.dumps(list(_a2a_trees(rows)))],
        }
        path.write_text("".join(texts[name]()))
