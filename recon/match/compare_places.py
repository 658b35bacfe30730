"""The features of records, places and work."""

from recon.match import layout as at
from recon.match.kernel import inner
from recon.match.layout import Array, World
from recon.match.lookup import Finding, both_have, overlaps, shared, span
from recon.match.outcomes import Outcome, Setting
from recon.match.sheet import note


@inner
def are_judged_different(w: World, a: int, b: int) -> bool:
    for i in span(w.pools, a, at.VERDICT_SIDE):
        for j in span(w.pools, b, at.VERDICT_SIDE):
            if w.facts[i, at.VALUE] ^ w.facts[j, at.VALUE] == 1:
                return True
    return False


@inner
def record(w: World, a: int, b: int) -> Finding:
    """Two roles in one deed are two persons, and so, usually, are two lines of a list."""
    if are_judged_different(w, a, b):
        return Outcome.RECORD__JUDGED_DIFFERENT, 0
    if overlaps(w.pools, w.facts, a, b, at.APART):
        return Outcome.RECORD__SAME_DEED_OR_KIN, 0
    if overlaps(w.pools, w.facts, a, b, at.LIST):
        is_census = both_have(w.pools, a, b, at.ENUMERATION)
        return Outcome.RECORD__SAME_CENSUS_PAGE if is_census else Outcome.RECORD__SAME_LIST, 0
    if not both_have(w.pools, a, b, at.ENUMERATION):
        return Outcome.MISSING, 0
    if overlaps(w.pools, w.facts, a, b, at.ENUMERATION):
        return Outcome.RECORD__SAME_ENUMERATION, 0
    # A yearly roll lists everyone, so whoever is in one is to be expected in the next.
    for i in span(w.pools, a, at.ENUMERATION):
        for j in span(w.pools, b, at.ENUMERATION):
            if abs(w.facts[i, at.LOW] - w.facts[j, at.LOW]) <= w.settings[Setting.NEXT_ENUMERATION_YEARS.value]:
                return Outcome.RECORD__NEXT_ENUMERATION, 0
    return Outcome.MISSING, 0


@inner
def _same_or_other(w: World, a: int, b: int, kind: int, same: Outcome, other: Outcome) -> Finding:
    if not both_have(w.pools, a, b, kind):
        return Outcome.MISSING, 0
    count, rarity = shared(w.pools, w.facts, a, kind, b, kind)
    return same if count else other, rarity


@inner
def birthplace(w: World, a: int, b: int) -> Finding:
    by_name = _same_or_other(w, a, b, at.BIRTHPLACE, Outcome.BIRTHPLACE__SAME, Outcome.BIRTHPLACE__CONFLICT)
    by_iri = _same_or_other(w, a, b, at.BIRTHPLACE_IRI, Outcome.BIRTHPLACE__SAME_IRI, Outcome.BIRTHPLACE__OTHER_IRI)
    is_same_by_name_only = by_iri[0] == Outcome.BIRTHPLACE__OTHER_IRI and by_name[0] == Outcome.BIRTHPLACE__SAME
    return by_name if by_iri[0] == Outcome.MISSING or is_same_by_name_only else (by_iri[0], by_name[1])


@inner
def address(w: World, a: int, b: int) -> Finding:
    house = _same_or_other(w, a, b, at.HOUSE, Outcome.ADDRESS__SAME_HOUSE, Outcome.ADDRESS__OTHER)
    if house[0] == Outcome.ADDRESS__SAME_HOUSE:
        return house
    return _same_or_other(w, a, b, at.STREET, Outcome.ADDRESS__SAME_STREET, Outcome.ADDRESS__OTHER)


@inner
def building(w: World, a: int, b: int) -> Finding:
    return _same_or_other(w, a, b, at.BUILDING, Outcome.BUILDING__SAME, Outcome.MISSING)


@inner
def occupation(w: World, a: int, b: int) -> Finding:
    return _same_or_other(w, a, b, at.OCCUPATION, Outcome.OCCUPATION__SAME, Outcome.OCCUPATION__OTHER)


@inner
def region(w: World, a: int, b: int) -> Finding:
    """Records of two places are seldom of one person, unless one says that the person was born in the other."""
    if not both_have(w.pools, a, b, at.REGION) or overlaps(w.pools, w.facts, a, b, at.REGION):
        return Outcome.MISSING, 0
    for one, other in ((a, b), (b, a)):
        if shared(w.pools, w.facts, one, at.BIRTHPLACE, other, at.REGION)[0]:
            return Outcome.REGION__BORN_THERE, 0
    return Outcome.REGION__OTHER, 0


@inner
def note_surroundings(w: World, a: int, b: int, sheet: Array) -> None:
    for finding in (birthplace(w, a, b), address(w, a, b), building(w, a, b), occupation(w, a, b)):
        note(w.points, sheet, finding)
