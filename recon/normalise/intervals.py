"""The qualified dates of family trees, such as ABT 1828 and BEF 1850, as intervals."""

import re

from recon.normalise.dates import parse_date
from recon.normalise.spelling import plain

_OPEN_YEARS = 40
# The years before and after the date that each qualifier allows.
_QUALIFIERS = {
    r"abt|about|ca|circa|cal|omstreeks|rond|int|@#djulian@|julian|~": (2, 2),
    r"est": (5, 5),
    r"bef|before|voor|to|<": (_OPEN_YEARS, 0),
    r"aft|after|na|from|>": (0, _OPEN_YEARS),
}
_BETWEEN = re.compile(r"(?:bet|between|from|tussen)\.? (.+) (?:and|to|en) (.+)")
_DUAL_YEAR = re.compile(r"(\d{4})/\d{1,4}\b")


def parse_interval(text: str) -> tuple[int, int] | None:
    """The first and last year, or None for a date without a qualifier."""
    text = plain(text[:200].replace("±", "~"))
    single = _DUAL_YEAR.sub(r"\1", text)
    if between := _BETWEEN.fullmatch(single):
        years = [date // 10000 for part in between.groups() if (date := parse_date(part))]
        return (min(years), max(years)) if years else None
    for words, (before, after) in _QUALIFIERS.items():
        if (found := re.fullmatch(rf"(?:{words})(?![a-z])[. ]*(.+)", single)) and (date := parse_date(found[1])):
            return date // 10000 - before, date // 10000 + after
    date = parse_date(single) if single != text else None
    return (date // 10000, date // 10000 + 1) if date else None
