"""Dates as clerks and converters write them.

A date is the integer YYYYMMDD, with zeros for the parts that are unknown. For arithmetic it becomes a day number in
a calendar of twelve 31-day months, in which a mistyped month or year is still a round difference.
"""

import calendar
import re

import polars as pl

from recon.normalise.spelling import plain

MONTH = 31
YEAR = 12 * MONTH
FIRST_YEAR, LAST_YEAR = 1000, 2199

_MONTH_STARTS = (
    "jan|louw", "feb|fev|sprokkel", "maa|mar|mrt|mae|lente", "apr|avr|gras", "mei|mey|may|mai|maij|bloei",
    "jun|juin|zomer", "jul|juil|hooi", "aug|aou|oogst", "sep|7b|herfst", "okt|oct|8b|wijn", "nov|9b|slacht",
    "dec|dez|10b|xb|winter",
)  # fmt: skip
_MONTH_NAME = re.compile("|".join(rf"\b((?:{starts})[a-z]*)" for starts in _MONTH_STARTS))
_A_YEAR = r"(?<!\d)(1\d{3}|2[01]\d{2})(?!\d)"
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.](\d{1,2}|nan|[?x]+)(?:[-/.](\d{1,2}|nan|[?x]+))?)?(?:t.*|z|[+-]\d\d:\d\d| \d\d:.*)?"
)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(?:(\d{1,2})[-/. ]+)?(\d{1,2})[-/. ]+(\d{4})")
_OPEN_ENDED = re.compile(r"\b(voor|na|bef|before|aft|after)\b|[<>]")
_APPROXIMATE = re.compile(r"\b(ca|circa|abt|about|omstreeks|rond|est|cal)\b|[±~]")
_SHELF_MARK = re.compile(
    r"\b(?:toegang\w*|inv\w*|nr|no|\w*nummer|fol\w*|blad|scan|deel|p|pag\w*|akte)[.:\s]+(?:nr[.\s]*)?[\d-]+"
)
_RANGE = re.compile(rf"{_A_YEAR}(?:-\d\d-\d\d)?\s*(?:-|/|\u2013|tot|t/m)\s*{_A_YEAR}")


def parse_date(text: str) -> int | None:
    """The date that a text gives, as precisely as it is valid. Day comes before month, as in Dutch."""
    if "<" in text or ">" in text:
        return None
    is_approximate = "±" in text
    text = plain(text)
    if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return _valid(*(int(part) if part and part.isdecimal() else 0 for part in found.groups()))
    if found := _YEAR_LAST.fullmatch(text):
        day, month, year = (int(part or 0) for part in found.groups())
        return _valid(year, month, day)
    years = re.findall(_A_YEAR, text)
    if len(years) != 1 or _OPEN_ENDED.search(text):
        return None
    if is_approximate or _APPROXIMATE.search(text) or not (named := _MONTH_NAME.search(text)):
        return _valid(int(years[0]), 0, 0)
    days = re.findall(r"(?<!\d)\d{1,2}(?!\d)", text.replace(named[0], " "))
    return _valid(int(years[0]), named.lastindex or 0, int(days[0]) if len(days) == 1 else 0)


def parse_period(text: str) -> tuple[int, int] | None:
    """The first and last date of a date or a range of years."""
    if found := _RANGE.search(text):
        first, last = int(found[1]), int(found[2])
        return (first * 10000, last * 10000) if first <= last else None
    date = parse_date(text)
    return (date, date) if date else None


def period_in_title(title: str) -> tuple[int, int] | None:
    """The period that a title names, passing over shelf marks that look like years."""
    text = _SHELF_MARK.sub(" ", title.lower())
    for part in (*re.findall(r"periode:?([^,]*)", text), text):
        if _RANGE.search(part):
            return parse_period(part)
        if found := re.search(_A_YEAR, part):
            return int(found[1]) * 10000, int(found[1]) * 10000
    return None


def _valid(year: int, month: int, day: int) -> int | None:
    if not FIRST_YEAR <= year <= LAST_YEAR:
        return None
    if not 1 <= month <= 12:
        return year * 10000
    return year * 10000 + month * 100 + (day if day <= calendar.monthrange(year, month)[1] else 0)


def precision(date: pl.Expr) -> pl.Expr:
    """1 for a year, 2 for a month, 3 for a day."""
    return 1 + (date % 10000 > 0).cast(pl.Int8) + (date % 100 > 0).cast(pl.Int8)


def first_day(date: pl.Expr) -> pl.Expr:
    return date // 10000 * YEAR + ((date // 100 % 100).clip(1) - 1) * MONTH + (date % 100).clip(1) - 1


def last_day(date: pl.Expr) -> pl.Expr:
    unknown = pl.when(date % 10000 == 0).then(YEAR - 1).when(date % 100 == 0).then(MONTH - 1).otherwise(0)
    return first_day(date) + unknown


def date_of(day: pl.Expr) -> pl.Expr:
    return day // YEAR * 10000 + (day % YEAR // MONTH + 1) * 100 + day % MONTH + 1


def iso(date: pl.Expr) -> pl.Expr:
    """`1858-06-21`, `1858-06` or `1858`."""
    digits = date.cast(pl.String)
    whole = pl.concat_str(digits.str.slice(0, 4), digits.str.slice(4, 2), digits.str.slice(6, 2), separator="-")
    return whole.str.slice(0, 1 + 3 * precision(date))
