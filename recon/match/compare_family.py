"""The features of relatives, who are read as they were when the round began."""

from recon.match import layout as at
from recon.match.compare_life import cannot_be_one
from recon.match.compare_names import agrees, best_first_words, best_names
from recon.match.kernel import inner
from recon.match.layout import World
from recon.match.lookup import Finding, both_have, cell, has, overlaps, shared, span, worth
from recon.match.outcomes import Outcome, Setting

_FATHER = (Outcome.FATHER__SAME_PERSON, Outcome.FATHER__ALIKE, Outcome.FATHER__CONFLICT, Outcome.FATHER__FIRM_CONFLICT)
_MOTHER = (Outcome.MOTHER__SAME_PERSON, Outcome.MOTHER__ALIKE, Outcome.MOTHER__CONFLICT, Outcome.MOTHER__FIRM_CONFLICT)
_PARENT = (Outcome.PARENT__SAME_PERSON, Outcome.PARENT__ALIKE, Outcome.PARENT__CONFLICT, Outcome.PARENT__FIRM_CONFLICT)
# Pools of many unmerged relatives are rare, and would make a comparison quadratic.
_MOST_PAIRS = 64


@inner
def _bears_surname_of(w: World, relative: int, pool: int) -> bool:
    return overlaps(w.pools, w.facts, relative, pool, at.SURNAME)


@inner
def _relative_points(w: World, a: int, b: int, one: int, other: int, kind: int) -> int:
    """What two relatives' names are worth. A surname that they share with the pools is not counted again."""
    given, middle = best_names(w, one, other, at.GIVEN)
    points = worth(w.points, given) + worth(w.points, middle)
    if kind != at.FATHER and kind != at.CHILD:
        surname = worth(w.points, best_names(w, one, other, at.SURNAME)[0])
        is_own_a, is_own_b = _bears_surname_of(w, one, a), _bears_surname_of(w, other, b)
        is_wife = w.pools[one, at.SEX] < 0
        if not ((is_own_a and is_own_b) if surname > 0 else is_wife and is_own_a != is_own_b):
            points += surname
    if points > w.settings[Setting.RELATIVE_CONFLICT_BITS.value] and one != other and cannot_be_one(w, one, other):
        return w.settings[Setting.RELATIVE_CONFLICT_BITS.value]  # type: ignore[no-any-return]
    return points


@inner
def best_relatives(w: World, a: int, b: int, kind: int, other_kind: int) -> tuple[bool, int, int]:
    """Whether the pools share a relative, what the best pair's names are worth, and how often both are attested."""
    is_shared = shared(w.pools, w.facts, a, kind, b, other_kind)[0] > 0
    best, pairs, mentions = at.REJECTED, 0, 0
    for i in span(w.pools, a, kind):
        for j in span(w.pools, b, other_kind):
            one, other = cell(w.facts, i, at.VALUE), cell(w.facts, j, at.VALUE)
            if one == other or not is_shared:
                best = max(best, _relative_points(w, a, b, one, other, kind))
                mentions = max(mentions, min(cell(w.facts, i, at.COUNT), cell(w.facts, j, at.COUNT)))
                pairs += 1
        if pairs > _MOST_PAIRS:
            break
    return is_shared, best, mentions


@inner
def parent(w: World, a: int, b: int, kind: int, other_kind: int) -> Finding:
    if not (has(w.pools, a, kind) and has(w.pools, b, other_kind)):
        return Outcome.MISSING, 0
    same, alike, conflict, firm_conflict = _FATHER if kind == at.FATHER else _MOTHER if kind == at.MOTHER else _PARENT
    is_shared, points, mentions = best_relatives(w, a, b, kind, other_kind)
    if is_shared or points > w.settings[Setting.RELATIVE_CONFLICT_BITS.value]:
        return same if is_shared else alike, points
    return firm_conflict if mentions > 1 else conflict, 0


@inner
def unsexed_parent(w: World, a: int, b: int) -> Finding:
    """A parent of unknown sex, against whichever parent of the other fits best."""
    best = (Outcome.MISSING, 0)
    for one, other in ((a, b), (b, a)):
        for kind in range(at.FATHER, at.SPOUSE):
            finding = parent(w, one, other, at.PARENT, kind)
            if finding[0] != Outcome.MISSING and (
                best[0] == Outcome.MISSING or worth(w.points, finding) > worth(w.points, best)
            ):
                best = finding
    return best


@inner
def spouse(w: World, a: int, b: int) -> Finding:
    """Another spouse counts against, unless the first had died; two at once count heavily."""
    if not both_have(w.pools, a, b, at.SPOUSE):
        return Outcome.MISSING, 0
    is_shared, points, _ = best_relatives(w, a, b, at.SPOUSE, at.SPOUSE)
    if is_shared or points > w.settings[Setting.RELATIVE_CONFLICT_BITS.value]:
        return Outcome.SPOUSE__SAME_PERSON if is_shared else Outcome.SPOUSE__ALIKE, points
    outcome = Outcome.SPOUSE__OTHER
    for i in span(w.pools, a, at.SPOUSE):
        for j in span(w.pools, b, at.SPOUSE):
            if w.facts[i, at.HIGH] == at.UNKNOWN or w.facts[j, at.HIGH] == at.UNKNOWN:
                continue
            earlier, later = (i, j) if w.facts[i, at.LOW] < w.facts[j, at.LOW] else (j, i)
            first_spouse, began = w.facts[earlier, at.VALUE], w.facts[later, at.LOW]
            if max(w.facts[earlier, at.HIGH], w.pools[first_spouse, at.ALIVE_AT]) >= began:
                return Outcome.SPOUSE__TWO_AT_ONCE, 0
            if -w.pools[first_spouse, at.NEGATED_DEAD_BY] <= began:
                outcome = Outcome.SPOUSE__AFTER_WIDOWHOOD
    return outcome, 0


@inner
def child(w: World, a: int, b: int) -> Finding:
    """Children who differ say nothing, so only agreement counts."""
    if not both_have(w.pools, a, b, at.CHILD):
        return Outcome.MISSING, 0
    if overlaps(w.pools, w.facts, a, b, at.CHILD):
        return Outcome.CHILD__SAME_PERSON, 0
    if len(span(w.pools, a, at.CHILD)) * len(span(w.pools, b, at.CHILD)) > 2 or both_have(w.pools, a, b, at.SPOUSE):
        return Outcome.MISSING, 0
    points = best_relatives(w, a, b, at.CHILD, at.CHILD)[1]
    return Outcome.CHILD__ALIKE if points > 0 else Outcome.MISSING, points


@inner
def _nearest(w: World, a: int, b: int, kind: int, beyond: int) -> int:
    """The least distance over `beyond` between the days of two pools."""
    nearest = -at.UNKNOWN
    for i in span(w.pools, a, kind):
        for j in span(w.pools, b, kind):
            apart = abs(cell(w.facts, i, at.VALUE) - cell(w.facts, j, at.VALUE))
            nearest = min(nearest, apart) if apart > beyond else nearest
    return nearest


@inner
def childbirth(w: World, a: int, b: int) -> Finding:
    """No two births within a pregnancy, unless of twins."""
    nearest = _nearest(w, a, b, at.CHILDBIRTH, w.settings[Setting.SAME_EVENT_DAYS.value])
    return Outcome.CHILDBIRTH__TOO_CLOSE if nearest < w.settings[Setting.PREGNANCY_DAYS.value] else Outcome.MISSING, 0


@inner
def wedding(w: World, a: int, b: int, is_same_spouse: bool) -> Finding:
    if not (both_have(w.pools, a, b, at.WEDDING) and is_same_spouse):
        return Outcome.MISSING, 0
    if _nearest(w, a, b, at.WEDDING, -1) <= w.settings[Setting.ONE_WEDDING_DAYS.value]:
        return Outcome.WEDDING__SAME, 0
    is_only_spouse = len(span(w.pools, a, at.SPOUSE)) == len(span(w.pools, b, at.SPOUSE)) == 1
    return Outcome.WEDDING__SAME_SPOUSE_TWICE if is_only_spouse else Outcome.MISSING, 0


@inner
def generation(w: World, a: int, b: int) -> Finding:
    """One's parent is the other's spouse or child: a son named after his father."""
    for elder in range(at.FATHER, at.CHILD):
        for younger in range(max(elder + 1, at.SPOUSE), at.CHILD + 1):
            if shared(w.pools, w.facts, a, elder, b, younger)[0] or shared(w.pools, w.facts, b, elder, a, younger)[0]:
                return Outcome.GENERATION__CROSSED, 0
    return Outcome.MISSING, 0


@inner
def circle(w: World, a: int, b: int) -> Finding:
    """Housemates, witnesses and kin of any kind."""
    if not both_have(w.pools, a, b, at.CIRCLE):
        return Outcome.MISSING, 0
    persons = shared(w.pools, w.facts, a, at.CIRCLE, b, at.CIRCLE)[0]
    if persons:
        return Outcome.CIRCLE__SEVERAL_PERSONS if persons > 1 else Outcome.CIRCLE__ONE_PERSON, 0
    names, rarity = shared(w.pools, w.facts, a, at.CIRCLE_NAME, b, at.CIRCLE_NAME)
    if names:
        return Outcome.CIRCLE__SAME_NAMES, rarity * min(names, 2)
    is_elsewhere = _belongs_elsewhere(w, a, b) or _belongs_elsewhere(w, b, a)
    return Outcome.CIRCLE__OTHER_HOUSEHOLD if is_elsewhere else Outcome.CIRCLE__STRANGERS, 0


@inner
def _belongs_elsewhere(w: World, listed: int, other: int) -> bool:
    """Whether one is in a household at a time when the other would be living with parents or a spouse."""
    born = max(w.pools[listed, at.BORN_LAST], w.pools[other, at.BORN_LAST])
    for i in span(w.pools, listed, at.LIST):
        first, last = w.facts[i, at.LOW], w.facts[i, at.HIGH]
        if has(w.pools, other, at.MOTHER) and 0 < first < born + w.settings[Setting.LEAVING_HOME_YEARS.value]:
            return True
        for j in span(w.pools, other, at.SPOUSE):
            if w.facts[j, at.LOW] <= last and first <= w.facts[j, at.HIGH]:
                return True
    return False


@inner
def _patronym_against(w: World, a: int, kind: int, b: int) -> Finding:
    """A's patronym against b's, or else against b's father."""
    finding = best_first_words(w, a, kind, b, at.PATRONYM)
    for j in span(w.pools, b, at.FATHER):
        if finding[0] != Outcome.PATRONYM__AGREES:
            of_father = best_first_words(w, a, kind, cell(w.facts, j, at.VALUE), at.GIVEN)
            finding = finding if of_father[0] == Outcome.MISSING else of_father
    return finding


@inner
def patronym(w: World, a: int, b: int, surnames_agree: bool) -> tuple[Finding, bool]:
    """Also says whether one's surname is really the other's patronym: Jan Pieters is Jan Pietersz Kloeck."""
    best = (Outcome.MISSING, 0)
    for one, other in ((a, b), (b, a)):
        if not surnames_agree and has(w.pools, one, at.SURNAME_PATRONYM):
            finding = best_first_words(w, one, at.SURNAME_PATRONYM, other, at.PATRONYM)
            if finding[0] == Outcome.PATRONYM__AGREES:
                return finding, True
        if has(w.pools, one, at.PATRONYM) and best[0] != Outcome.PATRONYM__AGREES:
            finding = _patronym_against(w, one, at.PATRONYM, other)
            best = best if finding[0] == Outcome.MISSING else finding
    return best, False


@inner
def bears_married_name(w: World, a: int, b: int) -> bool:
    """Whether one of two women is written under the surname of a husband of either."""
    if min(w.pools[a, at.SEX], w.pools[b, at.SEX]) >= 0:
        return False
    for wife, other in ((a, b), (b, a)):
        for j in span(w.pools, other, at.SPOUSE):
            outcome = best_names(w, wife, cell(w.facts, j, at.VALUE), at.SURNAME)[0][0]
            if outcome != Outcome.MISSING and outcome != Outcome.SURNAME__FIRM_CONFLICT and agrees(outcome):
                return True
    return False
