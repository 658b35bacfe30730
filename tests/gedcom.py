"""Writes small GEDCOM files."""

_EVENTS = {"born": "BIRT", "died": "DEAT"}


def gedcom(persons, families=(), author=None, head="1 CHAR UTF-8"):
    """`persons` maps an id to a name and its facts. A family is a husband, a wife and their children."""
    lines = ["0 HEAD", head, *(["0 @U@ SUBM", f"1 NAME {author}"] if author else [])]
    for key, (name, facts) in persons.items():
        lines += [f"0 @{key}@ INDI", f"1 NAME {name}"]
        for fact, value in facts.items():
            lines += [f"1 {_EVENTS[fact]}", f"2 DATE {value}"] if fact in _EVENTS else [f"1 {fact.upper()} {value}"]
    for number, (husband, wife, *children) in enumerate(families):
        lines += [f"0 @F{number}@ FAM", f"1 HUSB @{husband}@", f"1 WIFE @{wife}@"]
        lines += [f"1 CHIL @{child}@" for child in children]
    return "\n".join([*lines, "0 TRLR", ""])
