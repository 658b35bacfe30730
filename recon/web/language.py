"""English and Dutch. The English text is the key to the Dutch."""

import re
import tomllib
from pathlib import Path

from starlette.requests import Request

LANGUAGES = {"en": "English", "nl": "Nederlands"}
COOKIE = "recon_language"
DUTCH: dict[str, str] = tomllib.loads((Path(__file__).parent / "nl.toml").read_text("utf-8"))
_LABELS = {
    "sdo:children": "child",
    "picom:isWidOf": "late spouse",
    "picom:isLegitimizedChildOf": "legitimised by",
    "given": "given name",
    "prior": "starting odds",
    "persons": "among contemporaries",
    "part": "in part",
}


def english_label(code: str) -> str:
    words = re.sub(r"^\w+:(has)?", "", _LABELS.get(code, code))
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", re.sub(r"_(?=[A-Z])", " or ", words)).lower()


def language_of(request: Request) -> str:
    """The one that was chosen, else the first that the browser asks for."""
    asked = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", "").lower())
    return next((code for code in (request.cookies.get(COOKIE), *asked) if code in LANGUAGES), "en")


class Wording:
    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, text: str, **values: object) -> str:
        worded = DUTCH.get(text, text) if self.language == "nl" else text
        numbers = {name: self.number(value) for name, value in values.items() if isinstance(value, int)}
        return worded.format(**values | numbers) if values else worded

    def label(self, code: str) -> str:
        """For a feature, an outcome, a field, a relation such as `picom:hasUncle_Aunt`, or a rule: `guard: size`."""
        return ": ".join(self(english_label(part)) for part in code.split(": "))

    def number(self, value: float, form: str = ",") -> str:
        text = format(value, form).replace("-", "\N{MINUS SIGN}")
        return text.translate(str.maketrans(",.", ".,")) if self.language == "nl" else text
