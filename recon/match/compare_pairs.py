"""The score of two single observations, by the features and rejections of the Gouda paper."""

from recon.match import compare_life as life
from recon.match import compare_names as names
from recon.match import compare_places as places
from recon.match import layout as at
from recon.match.kernel import inner
from recon.match.layout import Array, World
from recon.match.lookup import Finding, both_have, cell, has_window, interval_gap, span, widened, window_gap
from recon.match.outcomes import FEATURE_COUNT, Outcome, Setting
from recon.match.sheet import POINTS, note
from recon.normalise.dates import MONTH, YEAR


@inner
def score_pair(w: World, a: int, b: int, sheet: Array) -> int:
    has_initials = _note_names(w, a, b, sheet)
    died = life.death(w, a, b)
    patronym = names.best_first_words(w, a, at.PATRONYM, b, at.PATRONYM)
    for finding in (places.record(w, a, b), names.sex(w, a, b), patronym, birth_year(w, a, b), died):
        note(w.points, sheet, finding)
    note(w.points, sheet, timeline(w, a, b, has_initials))
    places.note_surroundings(w, a, b, sheet)
    if _note_family_names(w, a, b, sheet):
        note(w.points, sheet, namesake(w, a, b, died[0] != Outcome.MISSING))
    total = 0
    for feature in range(FEATURE_COUNT):
        if sheet[feature, POINTS] == at.REJECTED:
            return at.REJECTED
        total += sheet[feature, POINTS]
    return max(0, min(total, widened(w.settings[Setting.HIGHEST_POINTS.value])))


@inner
def _bearer(w: World, pool: int) -> int:
    """Whose name a mention is written under: a widow's is her husband's, who is the last of her spouses."""
    return cell(w.facts, w.pools[pool, at.SPOUSE + 1] - 1, at.VALUE) if w.pools[pool, at.WIDOWS] else pool


@inner
def _is_same_surname(outcome: Outcome) -> bool:
    return Outcome.SURNAME__EXACT.value <= outcome.value <= Outcome.SURNAME__NEAR.value


@inner
def _note_names(w: World, a: int, b: int, sheet: Array) -> bool:
    """Returns whether initials were found to fit a name that is written out."""
    widows = int(w.pools[a, at.WIDOWS] + w.pools[b, at.WIDOWS])
    surname = names.best_names(w, _bearer(w, a), _bearer(w, b), at.SURNAME)[0]
    own = names.best_names(w, a, b, at.SURNAME)[0][0] if widows else Outcome.MISSING
    given, middle = names.best_names(w, a, b, at.GIVEN)
    if widows == 1 and _is_same_surname(own):
        surname = (Outcome.MAIDEN_NAME__IS_THE_SURNAME, 0)
    elif widows == 2:
        given, middle = names.best_names(w, _bearer(w, a), _bearer(w, b), at.GIVEN)
        if surname[0] == Outcome.SURNAME__EXACT and given[0] in (Outcome.GIVEN__INITIALS_EQUAL, Outcome.GIVEN__EXACT):
            note(w.points, sheet, (Outcome.WIDOW__SAME_HUSBAND, 0))
        if own != Outcome.MISSING:
            note(
                w.points,
                sheet,
                (Outcome.MAIDEN_NAME__EQUAL if _is_same_surname(own) else Outcome.MAIDEN_NAME__CONFLICT, 0),
            )
    for finding in (given, middle, surname):
        note(w.points, sheet, finding)
    return not widows and given[0] == Outcome.GIVEN__INITIALS_FIT


@inner
def days_clash(w: World, a: int, b: int, kind: int) -> bool:
    """Whether two exact dates differ by more than a slip: a day or a month off by one, or the two swapped."""
    for i in span(w.pools, a, kind):
        for j in span(w.pools, b, kind):
            one, other = cell(w.facts, i, at.VALUE), cell(w.facts, j, at.VALUE)
            is_swapped = one % MONTH == other % YEAR // MONTH and other % MONTH == one % YEAR // MONTH
            if one // YEAR != other // YEAR or not (abs(one - other) <= 1 or abs(one - other) == MONTH or is_swapped):
                return True
    return False


@inner
def birth_year(w: World, a: int, b: int) -> Finding:
    """Recorded births by their date, and births that follow from an age as intervals."""
    if not (life.has_birth(w.pools, a) and life.has_birth(w.pools, b)):
        return Outcome.MISSING, 0
    if not (has_window(w.pools, a, at.STATED_BIRTH) and has_window(w.pools, b, at.STATED_BIRTH)):
        gap = interval_gap(w.pools, a, b, at.BORN_FIRST)
        if gap <= w.settings[Setting.AGE_FIT_YEARS.value]:
            return Outcome.BIRTH_YEAR__AGE_FITS, 0
        return Outcome.BIRTH_YEAR__AGE_CONFLICT if gap > w.settings[
            Setting.AGE_ERROR_YEARS.value
        ] else Outcome.MISSING, 0
    if days_clash(w, a, b, at.BIRTH_DAY):
        return Outcome.BIRTH_YEAR__INCOMPATIBLE_DAYS, 0
    if both_have(w.pools, a, b, at.BIRTH_DAY) and w.pools[a, at.BORN_FIRST] == w.pools[b, at.BORN_FIRST]:
        return Outcome.BIRTH_YEAR__SAME_DAY, 0
    years = abs(w.pools[a, at.BORN_FIRST] // YEAR - w.pools[b, at.BORN_FIRST] // YEAR)
    if years * YEAR > w.settings[Setting.BIRTH_CONFLICT_YEARS.value]:
        return Outcome.BIRTH_YEAR__CONFLICT, 0
    return Outcome.BIRTH_YEAR__EQUAL if years == 0 else Outcome.BIRTH_YEAR__NEXT if years == 1 else Outcome.MISSING, 0


@inner
def timeline(w: World, a: int, b: int, has_initials: bool) -> Finding:
    """One's dates against the other's attestation, both ways round."""
    outcome = Outcome.MISSING
    for person, mention in ((a, b), (b, a)):
        is_recorded = has_window(w.pools, person, at.STATED_BIRTH)
        margin = w.settings[Setting.RECORDED_MARGIN_YEARS.value if is_recorded else Setting.AGE_ERROR_YEARS.value]
        born, died = cell(w.pools, person, at.BORN_FIRST), -cell(w.pools, person, at.STATED_DEATH + 1)
        first, last = cell(w.pools, mention, at.ATTESTED), -cell(w.pools, mention, at.ATTESTED + 1)
        if born - margin > -w.pools[mention, at.STATED_DEATH + 1] or (
            is_recorded and born > -w.pools[mention, at.STATED_DEATH + 1]
        ):
            return Outcome.TIMELINE__DIED_BEFORE_BORN, 0
        if born - margin > last:
            return Outcome.TIMELINE__ATTESTED_BEFORE_BIRTH, 0
        if w.pools[mention, at.LISTED_AT] > died + w.settings[Setting.RECORDED_MARGIN_YEARS.value]:
            return Outcome.TIMELINE__LISTED_AFTER_DEATH, 0
        end = min(died, born + w.settings[Setting.LONGEST_LIFE_YEARS.value])
        is_alive = at.UNKNOWN < first <= end and born + w.settings[Setting.ADULT_YEARS.value] <= last
        if has_initials and is_alive and names.is_initials(w, cell(w.pools, mention, at.TOP_GIVEN)):
            outcome = Outcome.TIMELINE__INITIALS_IN_LIFESPAN
    return outcome, 0


@inner
def _shared_given_names(w: World, a: int, kind: int, b: int, other_kind: int) -> int:
    """How many of a's relatives have the first given name of one of b's."""
    count = 0
    for i in span(w.pools, a, kind):
        for j in span(w.pools, b, other_kind):
            one, other = w.pools[w.facts[i, at.VALUE], at.TOP_GIVEN], w.pools[w.facts[j, at.VALUE], at.TOP_GIVEN]
            if min(one, other) < 0 or names.is_initials(w, widened(one)):
                continue
            if w.forms[w.facts[one, at.VALUE], 0] == w.forms[w.facts[other, at.VALUE], 0]:
                count += 1
                break
    return count


@inner
def _note_family_names(w: World, a: int, b: int, sheet: Array) -> bool:
    """Returns whether any family context agrees."""
    children = _shared_given_names(w, a, at.CHILD, b, at.CHILD)
    all_children = len(span(w.pools, a, at.CHILD)) + len(span(w.pools, b, at.CHILD)) - children
    unsexed = 0
    for kind in range(at.FATHER, at.SPOUSE):
        unsexed += _shared_given_names(w, a, at.PARENT, b, kind) + _shared_given_names(w, b, at.PARENT, a, kind)
    agrees = False
    for outcome, count in (
        (Outcome.PARTNER_NAME__SHARED, _shared_given_names(w, a, at.SPOUSE, b, at.SPOUSE)),
        (Outcome.FATHER_NAME__SHARED, _shared_given_names(w, a, at.FATHER, b, at.FATHER)),
        (Outcome.MOTHER_NAME__SHARED, _shared_given_names(w, a, at.MOTHER, b, at.MOTHER)),
        (Outcome.PARENT_NAME__SHARED, unsexed),
        (
            Outcome.CHILD_NAMES__SHARED,
            children * (100 * children >= w.settings[Setting.CHILD_OVERLAP_PERCENT.value] * all_children),
        ),
    ):
        if count:
            note(w.points, sheet, (outcome, 0))
            agrees = True
    return agrees


@inner
def namesake(w: World, a: int, b: int, has_death_dates: bool) -> Finding:
    """A father and a son agree on name and family. Births tell them apart, or else the years of the sources."""
    if life.has_birth(w.pools, a) and life.has_birth(w.pools, b):
        is_generation = interval_gap(w.pools, a, b, at.BORN_FIRST) >= w.settings[Setting.GENERATION_YEARS.value]
        return Outcome.NAMESAKE__GENERATION_GAP if is_generation else Outcome.MISSING, 0
    years_apart = window_gap(w.pools, a, b, at.ATTESTED) + YEAR - 1
    is_far = years_apart >= w.settings[Setting.SOURCES_APART_YEARS.value] and not has_death_dates
    return Outcome.NAMESAKE__SOURCES_FAR_APART if is_far else Outcome.MISSING, 0
