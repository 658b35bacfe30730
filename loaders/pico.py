"""Mentions as valid PiCo. Every converter ends here.

A mention is a row of text: a person's `iri`, the IRI of the `record`, and whichever of the columns below are known.
"""

import re
from urllib.parse import quote

import polars as pl

from recon.loaders.roles import stated_kin, with_inverses, with_roles
from recon.normalise.dates import iso, parse_date, parse_period, precision
from recon.normalise.distinct import map_distinct
from recon.normalise.terms import EVENTS, SOURCE_KINDS, meaning, meanings
from recon.rdf import terms
from recon.rdf.ntriples import join_lines
from recon.rdf.terms import Statement, triples
from recon.vocab import PREFIXES, TERMS

NAME_COLUMNS = ("name", "given", "initials", "patronym", "prefix", "surname")
PERSON_DATES = ("birth_date", "baptism_date", "marriage_date", "death_date", "burial_date")
PERSON_COLUMNS = (
    *(*NAME_COLUMNS, "role", "sex", "age", *PERSON_DATES, "birth_place", "death_place"),
    *("residence", "occupation", "religion", "remark"),
)
EVENT_COLUMNS = ("event_type", "date", "place")
SOURCE_COLUMNS = ("source_type", "source_date", "source_place", "title", "url", "source_remark")
MENTION = (
    "iri",
    "record",
    "event",
    *PERSON_COLUMNS,
    *EVENT_COLUMNS,
    *SOURCE_COLUMNS,
    "period",
    "identifier",
    "modified",
)
SCAN = ("record", "position", "image", "viewer", "preview")

_SEXES = dict.fromkeys(("m", "man", "male", "mannelijk", "jongen", "zoon"), "Male") | dict.fromkeys(
    ("v", "f", "vrouw", "female", "vrouwelijk", "woman", "meisje", "dochter"), "Female"
)
_SOURCE_OF_EVENT = {"birth": 551, "marriage": 552, "death": 553, "baptism": 548, "banns": 549, "burial": 526}
_VITAL_EVENTS = {"divorce": ((), r"scheiding\b(?<!boedelscheiding)(?<!erfscheiding)|divorce")} | EVENTS
_LIFE_EVENTS = {"baptism": "75", "burial": "76", "marriage": "83", "banns": "99", "divorce": "echtscheiding"}
_SUBJECTS = {"birth": ["child"], "baptism": ["child"], "death": ["deceased"], "burial": ["deceased"]}
_IN_THE_THESAURUS = re.compile(
    r"(?i)BS (geboorte|huwelijk|overlijden)|DTB (dopen|trouwen|begraven|lidmaten)|bevolkingsregister|notari.le "
    r"archieven"
)
_LANGUAGE = "nl"
_person, _record, _kind = terms.iri("iri"), terms.iri("record"), pl.col("kind")


def as_pico(mentions: pl.DataFrame, scans: pl.DataFrame | None = None, kin: pl.DataFrame | None = None) -> bytes:
    """`scans` has the columns of SCAN, and `kin` rows of iri, kin and relative beside those that follow from roles."""
    if mentions.is_empty():
        return b""
    rows = _with_own_events(with_roles(_with_kinds(_completed(mentions))))
    kin = pl.concat([stated_kin(rows), *([] if kin is None else [with_inverses(kin)])])
    is_linked = pl.col("kin").is_in(["sdo:parent", "sdo:spouse"]) & pl.col("iri").is_in(kin["relative"].implode())
    rows = _with_names(rows.with_columns(role=pl.when(~is_linked.fill_null(False)).then("role")))
    rows = _with_dates(rows, "birth_date", "death_date", *(f"{kind}_date" for kind in _LIFE_EVENTS))
    predicate = "<" + pl.col("kin").str.replace_many({f"{name}:": PREFIXES[name] for name in ("sdo", "picom")}) + ">"
    parts = [
        triples(_sources(rows), _source_statements()),
        triples(rows, _person_statements()),
        triples(kin, [(_person, predicate, terms.iri("relative"))]),
    ]
    if scans is not None and scans.height:
        parts.append(_scan_triples(scans))
    found = pl.concat(parts)
    return join_lines(found if rows["iri"].is_unique().all() else found.unique(maintain_order=True))


def web_address(text: str) -> str | None:
    """The text as an IRI, if it is an http or https address."""
    found = re.fullmatch(r"(https?://[\w.-]+(?::\d+)?)((?:[/?][^#]*)?)(?:#(.*))?", text.strip(), re.ASCII | re.I)
    if not found:
        return None
    rest, fragment = (
        quote(re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", part or ""), "/?:@!$&'()*+,;=%") for part in found.groups()[1:]
    )
    return found[1] + rest + ("#" + fragment if fragment else "")


def _address(column: str) -> pl.Expr:
    """Most addresses need no escaping, and the others go through Python."""
    text = pl.col(column)
    is_clean = text.str.contains(r"^https?://[A-Za-z0-9.-]+([/?][A-Za-z0-9/?:@!$&()*+,;=._~-]*)?$")
    escaped = (
        pl.when(~is_clean).then(text).map_batches(lambda odd: map_distinct(odd, web_address, pl.String), pl.String)
    )
    return "<" + pl.when(is_clean).then(text).otherwise(escaped) + ">"


def _completed(mentions: pl.DataFrame) -> pl.DataFrame:
    """Every column, without empty text, and with what any row says of its event and source."""
    stated = [name for name in MENTION if name in mentions.columns]
    rows = mentions.select(pl.col(stated).cast(pl.String).str.strip_chars().replace("", None))
    rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in MENTION if name not in stated)
    shared = [name for name in (*EVENT_COLUMNS, *SOURCE_COLUMNS) if 0 < rows[name].null_count() < rows.height]
    rows = rows.with_columns(pl.col("event").fill_null(""))
    rows = rows.with_columns(pl.col(name).fill_null(pl.col(name).min().over("record", "event")) for name in shared)
    return rows.drop_nulls("iri").with_columns(
        pl.col("role", "source_type").str.replace(r"^other:\s*", "").replace("", None)
    )


def _with_kinds(rows: pl.DataFrame) -> pl.DataFrame:
    of_event, of_source = (
        meanings(*pair).cast(pl.String)
        for pair in ((_VITAL_EVENTS, rows["event_type"]), (SOURCE_KINDS, rows["source_type"]))
    )
    rows = rows.with_columns(of_event=of_event, of_source=of_source)
    source = pl.col("of_source")
    return rows.with_columns(
        kind=pl.when(source.ne_missing("notarial")).then(
            pl.coalesce("of_event", pl.when(source.is_in(list(_SOURCE_OF_EVENT))).then(source))
        ),
        is_untyped=pl.col("event_type").is_null() & pl.col("source_type").is_null(),
    )


def _with_own_events(rows: pl.DataFrame) -> pl.DataFrame:
    """The date and place of the record's event become those of its subjects."""
    columns = {}
    for kind in (*_SUBJECTS, "marriage", "banns", "divorce"):
        is_theirs = (_kind == kind) & pl.col("subject").is_in(_SUBJECTS.get(kind, ["bride", "groom", "spouse"]))
        for name, of_event in ((f"{kind}_date", "date"), (f"{kind}_place", "place")):
            own = pl.col(name) if name in rows.columns else pl.lit(None, pl.String)
            columns[name] = pl.coalesce(own, pl.when(is_theirs).then(of_event))
    rows = rows.with_columns(**columns)
    own_date = pl.coalesce(pl.when(_kind == kind).then(f"{kind}_date") for kind in (*_SUBJECTS, "marriage"))
    return rows.with_columns(pl.col("date").fill_null(pl.when(pl.col("subject").is_not_null()).then(own_date)))


def _with_names(rows: pl.DataFrame) -> pl.DataFrame:
    def joined(*columns: str) -> pl.Expr:
        return pl.concat_str(*columns, separator=" ", ignore_nulls=True).replace("", None)

    rows = rows.with_columns(surname=pl.col("surname").str.strip_prefix((pl.col("prefix") + " ").fill_null("")))
    rows = rows.with_columns(
        family=pl.when(pl.col("surname").is_not_null()).then(joined("prefix", "surname")),
        first=pl.coalesce("given", "initials"),
    )
    sex = pl.col("sex").str.to_lowercase().str.extract(r"(\w+)\W*$").replace_strict(_SEXES, default=None)
    return rows.with_columns(
        name=pl.coalesce("name", joined("first", "patronym", "family")),
        sex=pl.coalesce(sex, "implied_sex").min().over("iri"),
    )


def _with_dates(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Each as a term: typed if it can be read, else as it was written."""
    read = rows.with_columns(map_distinct(rows[name], parse_date, pl.Int32).alias(f"read_{name}") for name in columns)
    return read.with_columns(
        pl.coalesce(terms.date(f"read_{name}"), terms.string(name)).alias(name) for name in columns
    )


def _text(column: str) -> pl.Expr:
    return terms.string(column, _LANGUAGE)


def _part(fragment: str, is_there: pl.Expr) -> pl.Expr:
    own = pl.col("iri") + pl.when(pl.col("iri").str.contains("#", literal=True)).then(pl.lit("-")).otherwise(
        pl.lit("#")
    )
    return pl.when(is_there).then("<" + own + f"{fragment}>")


def _person_statements() -> list[Statement]:
    name = _part("name", pl.any_horizontal(pl.col("initials", "patronym", "prefix").is_not_null()))
    flat = {"sdo:name": "name", "sdo:givenName": "given", "sdo:familyName": "family", "sdo:address": "residence"}
    flat |= {"sdo:birthPlace": "birth_place", "sdo:deathPlace": "death_place", "sdo:hasOccupation": "occupation"}
    flat |= {"picom:hasReligion": "religion", "sdo:description": "remark"}
    parts = {
        "givenName": "given",
        "initials": "initials",
        "patronym": "patronym",
        "surnamePrefix": "prefix",
        "baseSurname": "surname",
    }
    statements: list[Statement] = [
        (_person, "rdf:type", "picom:PersonObservation"),
        (_person, "prov:hadPrimarySource", _record),
        *((_person, predicate, _text(column)) for predicate, column in flat.items()),
        (_person, "sdo:additionalName", name),
        (name, "rdf:type", "pnv:PersonName"),
        *((name, f"pnv:{part}", _text(column)) for part, column in parts.items()),
        (_person, "sdo:gender", f"<{PREFIXES['sdo']}" + pl.col("sex") + ">"),
        (_person, "picom:hasAge", terms.string("age")),
        (
            _person,
            "picom:hasRole",
            pl.coalesce(f"<{TERMS}roles/" + pl.col("term").cast(pl.String) + ">", _text("role")),
        ),
        (_person, "sdo:birthDate", pl.col("birth_date")),
        (_person, "sdo:deathDate", pl.col("death_date")),
    ]
    for kind, number in _LIFE_EVENTS.items():
        event = _part(kind, pl.col(f"{kind}_date").is_not_null() | pl.col(f"{kind}_place").is_not_null())
        statements += [
            (_person, "picom:hasLifeEvent", event),
            (event, "rdf:type", "picom:LifeEvent"),
            (event, "picom:eventType", pl.lit(f"<{TERMS}eventtypes/{number}>")),
            (event, "picom:eventDate", pl.col(f"{kind}_date")),
            (event, "picom:eventPlace", terms.string(f"{kind}_place")),
        ]
    return statements


def _sources(rows: pl.DataFrame) -> pl.DataFrame:
    """A row per record. Its date is its own, else its event's; a period that is wider than a year outranks a year."""
    columns = (*EVENT_COLUMNS, *SOURCE_COLUMNS, "period", "identifier", "modified", "kind", "of_source")
    sources = rows.group_by("record", maintain_order=True).agg(pl.col(columns).min())
    sources = sources.with_columns(
        written=pl.coalesce("source_date", "date"), place=pl.coalesce("source_place", "place")
    )
    written, period = (map_distinct(sources[name], parse_period, pl.List(pl.Int32)) for name in ("written", "period"))
    sources = sources.with_columns(written_period=written, period=period)
    own, index = pl.col("written_period"), pl.col("period")
    is_wider = (
        (precision(own.list.first()) == 1)
        & (index.list.last() // 10000 > index.list.first() // 10000)
        & _kind.is_null()
    )
    span = pl.when(is_wider).then(index).otherwise(pl.coalesce(own, index))
    return sources.with_columns(
        first=span.list.first(),
        last=span.list.last(),
        source_term=map_distinct(sources["source_type"], _source_term, pl.Int32),
    )


def _source_term(label: str) -> int | None:
    """Only for the labels that the thesaurus has. Any other stays text, from which the matcher reads the kind."""
    kind = meaning(SOURCE_KINDS, label) if _IN_THE_THESAURUS.fullmatch(label) else None
    return SOURCE_KINDS[kind][0][0] if kind else None


def _source_statements() -> list[Statement]:
    first, last = pl.col("first"), pl.col("last")
    is_created = (first == last) & (precision(first) != 2)
    coverage = pl.when(first == last).then(iso(first)).otherwise(iso(first) + "/" + iso(last))
    of_event = pl.when(pl.col("of_source").is_null()).then(_kind.replace_strict(_SOURCE_OF_EVENT, default=None))
    term = f"<{TERMS}sourcetypes/" + pl.coalesce("source_term", of_event).cast(pl.String) + ">"
    label = pl.concat_str(
        pl.coalesce("source_type", "event_type", pl.lit("Vermelding")),
        "place",
        iso(first),
        separator=", ",
        ignore_nulls=True,
    )
    return [
        (_record, "rdf:type", "sdo:ArchiveComponent"),
        (_record, "sdo:name", terms.string(pl.coalesce("title", label), _LANGUAGE)),
        (_record, "sdo:additionalType", term),
        (_record, "sdo:additionalType", pl.when(pl.col("source_term").is_null()).then(_text("source_type"))),
        (_record, "sdo:genre", pl.when(_kind.is_null()).then(_text("event_type"))),
        (_record, "sdo:dateCreated", pl.when(is_created).then(terms.date("first"))),
        (
            _record,
            "sdo:temporalCoverage",
            terms.string(pl.when(~is_created.fill_null(False)).then(pl.coalesce(coverage, "written"))),
        ),
        (_record, "sdo:locationCreated", _text("place")),
        (_record, "sdo:url", _address("url")),
        (_record, "sdo:identifier", terms.string("identifier")),
        (_record, "dcterms:modified", terms.string("modified")),
        # Not sdo:description, in which recon would take a range of years for the record's period.
        (_record, "rdfs:comment", _text("source_remark")),
    ]


def _scan_triples(scans: pl.DataFrame) -> pl.DataFrame:
    scan = "<" + pl.col("record") + "#scan-" + pl.col("number") + ">"
    numbered = scans.unique(maintain_order=True).with_columns(
        number=(pl.int_range(pl.len()).over("record") + 1).cast(pl.String)
    )
    addresses = {"sdo:contentUrl": "image", "sdo:embedUrl": "viewer", "sdo:thumbnailUrl": "preview"}
    statements: list[Statement] = [
        (_record, "sdo:associatedMedia", scan),
        (scan, "rdf:type", "sdo:ImageObject"),
        (scan, "sdo:position", terms.typed(pl.col("position").cast(pl.Int64, strict=False), "xsd:integer")),
        *((scan, predicate, _address(column)) for predicate, column in addresses.items()),
    ]
    return triples(numbered, statements)
