"""The years of a life, in short."""

from collections.abc import Mapping
from typing import Any


def life_years(person: Mapping[str, Any], seen: str = "seen") -> str:
    """Such as `1858-1931` or `c. 1802-`, or else the years of the records."""
    born, died = (
        person[event] or person[stand_in] or "" for event, stand_in in (("birth", "baptism"), ("death", "burial"))
    )
    born = born[:4] or (f"c. {person['born_about']}" if person["born_about"] else "")
    if born or died:
        return f"{born}-{died[:4]}"
    return (
        f"{seen} " + "-".join(dict.fromkeys(str(person[end]) for end in ("first_year", "last_year")))
        if person["first_year"]
        else ""
    )
