"""The columns of a mention: a person's `iri`, the IRI of the `record`, and whichever others are known, all as text."""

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
