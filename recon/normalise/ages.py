"""Ages as text: "27", "84 jaar", "9 maanden", "1 jaar en 3 maanden", "2½"."""

import re

from recon.normalise.dates import MONTH, YEAR

OLDEST = 120
_UNITS = (
    (r"uur|uren|hour|heure|min", 0),
    (r"d|jour", 1),
    (r"w|sem", 7),
    (r"m", MONTH),
    (r"j|y|an", YEAR),
)
_NUMBER_WORDS = "een twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien"
_WORDS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 1)} | {
    "anderhalf": "1.5",
    "half": ".5",
}
_FRACTION = re.compile(r"(?:(\d{1,3})\s+)?(\d{1,2})/([1-9]\d?)")
_AMOUNT = re.compile(r"(\d*[.,]?\d+)\s*([a-z]*)")


def parse_age(text: str) -> tuple[int, int] | None:
    """The least and the greatest age in days that a text allows. Ages count completed units."""
    text = text[:100].lower().replace("½", " 1/2").replace("een half", "half")
    if re.search(r"levenloos|doodgeb|stillborn", text):
        return 0, 0
    text = re.sub(r"[a-z]+", lambda word: _WORDS.get(word[0], word[0]), text)
    text = _FRACTION.sub(lambda found: f"{int(found[1] or 0) + int(found[2]) / int(found[3]):.3f}", text)
    amounts = [(float(number.replace(",", ".")), _unit(word)) for number, word in _AMOUNT.findall(text)]
    units = [unit for _, unit in amounts]
    if not amounts or len(set(units)) < len(units) or text.lstrip().startswith("-"):
        return None
    least = round(sum(number * unit for number, unit in amounts))
    step = min(unit if number.is_integer() else unit // 4 for number, unit in amounts)
    return (least, least + max(step - 1, 0)) if least <= OLDEST * YEAR else None


def _unit(word: str) -> int:
    return next((days for starts, days in _UNITS if re.match(starts, word)), YEAR)
