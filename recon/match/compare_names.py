"""The features of names. Words are looked up in the table of likeness, and never compared as text."""

from recon.match import layout as at
from recon.match.kernel import inner
from recon.match.layout import Array, World
from recon.match.lookup import Finding, both_have, cell, overlaps, span, worth
from recon.match.outcomes import Outcome, Setting

_GIVEN = (
    Outcome.GIVEN__EXACT,
    Outcome.GIVEN__VARIANT,
    Outcome.GIVEN__NEAR,
    Outcome.GIVEN__FAR,
    Outcome.GIVEN__UNLIKE,
    Outcome.GIVEN__INITIALS_FIT,
    Outcome.GIVEN__CONFLICT,
)
_SURNAME = (
    Outcome.SURNAME__EXACT,
    Outcome.SURNAME__VARIANT,
    Outcome.SURNAME__NEAR,
    Outcome.SURNAME__FAR,
    Outcome.SURNAME__UNLIKE,
    Outcome.SURNAME__CONFLICT,
    Outcome.SURNAME__CONFLICT,
)


@inner
def likeness(words: Array, alike: Array, one: int, other: int) -> int:
    if words[one, at.IS_INITIAL] or words[other, at.IS_INITIAL]:
        return at.INITIAL if words[one, at.LETTER] == words[other, at.LETTER] else at.CONFLICT
    if one == other:
        return at.EXACT
    low, end = cell(words, one, at.ALIKE_START), cell(words, one + 1, at.ALIKE_START)
    high = end
    while low < high:
        middle = (low + high) >> 1
        if alike[middle, 0] < other:
            low = middle + 1
        else:
            high = middle
    return cell(alike, low, 1) if low < end and alike[low, 0] == other else at.CONFLICT


@inner
def word_agreement(w: World, i: int, place: int, j: int, other_place: int, is_given: bool) -> Finding:
    """How a word of fact `i` agrees with one of fact `j`. A slip explains a rare word better than a common one."""
    one, other = cell(w.forms, w.facts[i, at.VALUE], place), cell(w.forms, w.facts[j, at.VALUE], other_place)
    level = likeness(w.words, w.alike, one, other)
    outcome = _GIVEN[level] if is_given else _SURNAME[level]
    rarity, other_rarity = _rarity(w.facts, i, place), _rarity(w.facts, j, other_place)
    return outcome, min(rarity, other_rarity, max(rarity, other_rarity) - cell(w.points, outcome.value, at.SLIP))


@inner
def _rarity(facts: Array, fact: int, place: int) -> int:
    steps = cell(facts, fact, at.LOW) >> (at.RARITY_BITS * place) & ((1 << at.RARITY_BITS) - 1)
    return steps * at.BIT // at.RARITY_STEPS


@inner
def agrees(outcome: Outcome) -> bool:
    """Whether two words, as `word_agreement` found them, may be one name."""
    return outcome not in (
        Outcome.GIVEN__CONFLICT,
        Outcome.GIVEN__UNLIKE,
        Outcome.SURNAME__CONFLICT,
        Outcome.SURNAME__UNLIKE,
    )


@inner
def _length(w: World, fact: int) -> int:
    return cell(w.forms, w.facts[fact, at.VALUE], at.LENGTH)


@inner
def is_initials(w: World, fact: int) -> bool:
    return bool(w.words[w.forms[w.facts[fact, at.VALUE], 0], at.IS_INITIAL])


@inner
def _pair_words(w: World, i: int, j: int, start: int, is_given: bool) -> tuple[int, int]:
    """Pairs off the words of two forms from `start` on: how many agree, and the sum of their rarity."""
    taken = count = total = 0
    for place in range(start, _length(w, i)):
        for other_place in range(start, _length(w, j)):
            outcome, rarity = word_agreement(w, i, place, j, other_place, is_given)
            if agrees(outcome) and not taken >> other_place & 1:
                taken |= 1 << other_place
                count += 1
                total += rarity
                break
    return count, total


@inner
def _given_forms(w: World, i: int, j: int, is_firm: bool) -> tuple[Finding, Finding]:
    first, rarity = word_agreement(w, i, 0, j, 0, True)
    shortest, longest = min(_length(w, i), _length(w, j)), max(_length(w, i), _length(w, j))
    initials = int(is_initials(w, i)) + int(is_initials(w, j))
    is_first_alike = agrees(first)
    count, total = _pair_words(w, i, j, int(is_first_alike), True) if longest > 1 else (0, 0)
    if initials and not (is_first_alike and count == shortest - 1):
        return (Outcome.GIVEN__INITIALS_CONFLICT, 0), (Outcome.MISSING, 0)
    if not is_first_alike:
        if count == shortest:
            return (Outcome.GIVEN__OTHER_ORDER, total), (Outcome.MISSING, 0)
        first = Outcome.GIVEN__FIRM_CONFLICT if is_firm and first == Outcome.GIVEN__CONFLICT else first
        return (first, 0), (Outcome.MISSING, 0)
    if initials == 2:
        first = Outcome.GIVEN__INITIALS_EQUAL if shortest == longest else Outcome.GIVEN__INITIALS_PREFIX
    if longest == 1:
        middle = Outcome.MIDDLE_NAME__NEITHER
    elif count < shortest - 1:
        middle = Outcome.MIDDLE_NAME__CONFLICT
    elif shortest == longest:
        middle = Outcome.MIDDLE_NAME__AGREES
    else:
        middle = Outcome.MIDDLE_NAME__FIRMLY_ONE_MORE if is_firm else Outcome.MIDDLE_NAME__ONE_MORE
    return (first, rarity), (middle, total)


@inner
def _surname_forms(w: World, i: int, j: int, is_firm: bool) -> Finding:
    finding = word_agreement(w, i, 0, j, 0, False)
    if max(_length(w, i), _length(w, j)) > 1:
        count, total = _pair_words(w, i, j, 0, False)
        if count:
            is_equal = w.facts[i, at.VALUE] == w.facts[j, at.VALUE]
            return Outcome.SURNAME__EXACT if is_equal else Outcome.SURNAME__PART, total
    return (Outcome.SURNAME__FIRM_CONFLICT, 0) if is_firm and finding[0] == Outcome.SURNAME__CONFLICT else finding


@inner
def best_names(w: World, a: int, b: int, kind: int) -> tuple[Finding, Finding]:
    """The best agreement of any two given names or surnames, in which a form loses for being unusual in its pool."""
    best, best_middle, most = (Outcome.MISSING, 0), (Outcome.MISSING, 0), at.REJECTED
    if not both_have(w.pools, a, b, kind):
        return best, best_middle
    top = at.TOP_GIVEN if kind == at.GIVEN else at.TOP_SURNAME
    top_a, top_b = cell(w.pools, a, top), cell(w.pools, b, top)
    is_firm = min(w.facts[top_a, at.COUNT], w.facts[top_b, at.COUNT]) >= w.settings[Setting.FIRM_MENTIONS.value]
    is_equal = w.facts[top_a, at.VALUE] == w.facts[top_b, at.VALUE]
    for i in range(top_a, top_a + 1) if is_equal else span(w.pools, a, kind):
        for j in range(top_b, top_b + 1) if is_equal else span(w.pools, b, kind):
            loss = cell(w.facts, i, at.HIGH) + cell(w.facts, j, at.HIGH)
            if loss > w.settings[Setting.IGNORED_FORM_BITS.value]:
                continue
            if kind == at.SURNAME:
                finding, middle = _surname_forms(w, i, j, is_firm), (Outcome.MISSING, 0)
            elif _hides_a_name(w, i, top_a, j) or _hides_a_name(w, j, top_b, i):
                continue
            else:
                finding, middle = _given_forms(w, i, j, is_firm)
            finding = (finding[0], min(finding[1], cell(w.points, finding[0].value, at.MOST_RARITY)) - loss)
            points = worth(w.points, finding) + worth(w.points, middle)
            if points > most:
                best, best_middle, most = finding, middle, points
    return best, best_middle


@inner
def _hides_a_name(w: World, fact: int, top: int, other: int) -> bool:
    """A pool of Jan Pieter that was once written Jan must not meet Jan Willem through that short form."""
    return _length(w, fact) < min(_length(w, top), _length(w, other))


@inner
def best_first_words(w: World, a: int, kind: int, b: int, other_kind: int) -> Finding:
    """The best agreement between patronyms, or between a patronym and a given name."""
    best = (Outcome.MISSING, 0)
    for i in span(w.pools, a, kind):
        for j in span(w.pools, b, other_kind):
            outcome, rarity = word_agreement(w, i, 0, j, 0, True)
            if agrees(outcome) and (best[0] != Outcome.PATRONYM__AGREES or rarity > best[1]):
                best = (Outcome.PATRONYM__AGREES, rarity)
            elif best[0] == Outcome.MISSING:
                best = (Outcome.PATRONYM__CONFLICT, 0)
    return best


@inner
def prefix(w: World, a: int, b: int) -> Finding:
    """De Vos and Vos, or Van Veen and Veen."""
    differs = both_have(w.pools, a, b, at.PREFIX) and not overlaps(w.pools, w.facts, a, b, at.PREFIX)
    return Outcome.PREFIX__DIFFERS if differs else Outcome.MISSING, 0


@inner
def suffix(w: World, a: int, b: int) -> Finding:
    """A junior drops the suffix in time, but is never the senior of the same years."""
    if (w.pools[a, at.JUNIORS] > 0) == (w.pools[b, at.JUNIORS] > 0):
        return Outcome.MISSING, 0
    is_senior = w.pools[b if w.pools[a, at.JUNIORS] else a, at.SENIORS] > 0
    return Outcome.SUFFIX__JUNIOR_AND_SENIOR if is_senior else Outcome.SUFFIX__ONE_JUNIOR, 0


@inner
def has_one_name(w: World, pool: int) -> bool:
    """An adult with no surname is known by one name. A child without one was just written so."""
    is_born_here = w.pools[pool, at.BIRTH_RECORD] > at.UNKNOWN
    return bool(w.pools[pool, at.TOP_SURNAME] < 0 and not is_born_here and w.pools[pool, at.WIDOWS] == 0)


@inner
def sex(w: World, a: int, b: int) -> Finding:
    if w.pools[a, at.SEX] * w.pools[b, at.SEX] >= 0:
        return Outcome.MISSING, 0
    is_recorded = w.pools[a, at.RECORDED_SEXES] > 0 and w.pools[b, at.RECORDED_SEXES] > 0
    return Outcome.SEX__RECORDED_CONFLICT if is_recorded else Outcome.SEX__CONFLICT, 0
