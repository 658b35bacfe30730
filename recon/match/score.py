"""The score of two pools: a sum of named features, written on a sheet with a row per feature."""

from typing import cast

import numpy as np

from recon.match import compare_family as family
from recon.match import compare_life as life
from recon.match import compare_names as names
from recon.match import compare_places as places
from recon.match import layout as at
from recon.match.compare_pairs import score_pair
from recon.match.kernel import inner, kernel
from recon.match.layout import Array, World
from recon.match.lookup import cell, widened, worth
from recon.match.outcomes import POOL_FEATURE_COUNT, Outcome, Setting
from recon.match.sheet import OUTCOME, POINTS, clear, note

# No pair is this hopeless. It is a numpy integer, as numba compiles a function anew for each Python constant.
THOROUGH = cast(int, np.int64(20 * at.REJECTED))


@kernel
def compare(w: World, a: int, b: int, sheet: Array, hopeless: int) -> int:
    """The score, or REJECTED. It also gives up, with REJECTED, once the first features sum to below `hopeless`."""
    clear(sheet)
    if w.settings[Setting.SCORES_PAIRS.value]:
        return score_pair(w, a, b, sheet)
    points, born = w.points, life.birth(w, a, b)
    against = note(points, sheet, names.sex(w, a, b)) + note(points, sheet, life.era(w, a, b))
    against += note(points, sheet, life.lifespan(w, a, b)) + note(points, sheet, life.death(w, a, b))
    if against + worth(points, born) < hopeless:
        return at.REJECTED
    given, middle = names.best_names(w, a, b, at.GIVEN)
    is_same_name = Outcome.GIVEN__EXACT.value <= given[0].value <= Outcome.GIVEN__NEAR.value
    may_be_twin = given[0].value >= Outcome.GIVEN__CONFLICT.value or middle[0] == Outcome.MIDDLE_NAME__CONFLICT
    if may_be_twin and born[0] == Outcome.BIRTH__SAME_DAY:
        born = (Outcome.BIRTH__SAME_DAY_AS_TWINS, 0)
    against += note(points, sheet, given) + note(points, sheet, middle) + note(points, sheet, born)
    against += note(points, sheet, life.birth_records(w, a, b, is_same_name and not may_be_twin))
    against += note(points, sheet, places.record(w, a, b))
    if against < hopeless:
        return at.REJECTED
    _note_family(w, a, b, sheet)
    places.note_surroundings(w, a, b, sheet)
    note(points, sheet, places.region(w, a, b))
    return _total(w, sheet, max(cell(w.pools, a, at.PRIOR), cell(w.pools, b, at.PRIOR)))


@inner
def _note_family(w: World, a: int, b: int, sheet: Array) -> None:
    """Each relative counts once: a patronym only without fathers, and the circle only without agreeing kin."""
    points = w.points
    father, spouse = family.parent(w, a, b, at.FATHER, at.FATHER), family.spouse(w, a, b)
    mother = family.parent(w, a, b, at.MOTHER, at.MOTHER)
    surname = names.best_names(w, a, b, at.SURNAME)[0]
    is_conflict = surname[0].value >= Outcome.SURNAME__CONFLICT.value
    patronym, is_surname = family.patronym(w, a, b, not is_conflict)
    if is_conflict and is_surname:
        surname = (Outcome.SURNAME__PATRONYM, 0)
    elif is_conflict and family.bears_married_name(w, a, b):
        surname = (Outcome.SURNAME__MARRIED_NAME, 0)
    elif names.has_one_name(w, a) and names.has_one_name(w, b):
        surname = (Outcome.SURNAME__NEITHER, 0)
    note(points, sheet, names.suffix(w, a, b))
    if note(points, sheet, surname) > 0:
        note(points, sheet, names.prefix(w, a, b))
    if father[0] == Outcome.MISSING:
        note(points, sheet, patronym)
    of_spouse = note(points, sheet, spouse)
    of_parents = max(note(points, sheet, father), note(points, sheet, mother))
    if father[0] == Outcome.MISSING and mother[0] == Outcome.MISSING:
        of_parents = note(points, sheet, family.unsexed_parent(w, a, b))
    if max(of_spouse, of_parents, note(points, sheet, family.child(w, a, b))) <= 0:
        note(points, sheet, family.circle(w, a, b))
    note(points, sheet, family.childbirth(w, a, b))
    note(points, sheet, family.wedding(w, a, b, of_spouse > 0))
    note(points, sheet, family.generation(w, a, b))


@inner
def _lost(w: World, excess: int) -> int:
    """A little of what is above a ceiling still counts, so that more evidence outranks less."""
    counted = excess * w.settings[Setting.ABOVE_CEILING_PERCENT.value] // 100
    return max(0, excess - widened(min(counted, w.settings[Setting.MOST_ABOVE_CEILING_BITS.value])))


@inner
def _total(w: World, sheet: Array, persons: int) -> int:
    """Siblings share an origin and cousins a name, so such evidence is capped near the number of persons."""
    origin = given = union = total = 0
    for feature in range(1, POOL_FEATURE_COUNT):
        found, group = cell(sheet, feature, POINTS), w.points[sheet[feature, OUTCOME], at.GROUP]
        if found == at.REJECTED:
            total = 2 * at.REJECTED
        total += found
        origin += max(found, 0) * (group == at.ORIGIN_GROUP)
        given += max(found, 0) * (group == at.GIVEN_GROUP)
        union += max(found, 0) * (group == at.UNION_GROUP)
    kept = min(origin, persons + w.settings[Setting.ORIGIN_CEILING_BITS.value])
    kept = min(kept + given, persons + w.settings[Setting.NAME_CEILING_BITS.value])
    excess = _lost(w, origin + given - kept) + _lost(w, union - persons - w.settings[Setting.UNION_CEILING_BITS.value])
    total += note(w.points, sheet, (Outcome.PRIOR__PERSONS, persons))
    if excess:
        total += note(w.points, sheet, (Outcome.CEILING__SHARED_WITH_FAMILY, excess))
    return max(total, at.REJECTED)
