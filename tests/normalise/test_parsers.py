"""The parsers of dates, ages and names."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon.normalise.ages import parse_age
from recon.normalise.dates import MONTH, YEAR, parse_date, parse_period, period_in_title
from recon.normalise.lexicon import read_lexicon
from recon.normalise.name_parts import parse_family, parse_given, parse_patronym
from recon.normalise.name_text import NameSplitter
from recon.normalise.places import address_keys, place_keys
from recon.normalise.spelling import fold, fold_given, plain

SPLITTER = NameSplitter(read_lexicon())
MONTHS = "januari februari maart april mei juni juli augustus september oktober november december"
_PIECES = [*"0123456789 -/.,()½'²ß", "wed.", "geb.", "van ", "Jan ", "sz", "maanden", "mei", "N.N.", "1850"]
any_text = st.text(max_size=30) | st.lists(st.sampled_from(_PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1809-10-00", 18091000),
        ("1700-NaN-07", 17000000),
        ("1858-02-30", 18580200),
        ("21 Junij 1858", 18580621),
        ("den 3 9bris 1720", 17201103),
        ("02-03-1840", 18400302),
        ("00-00-1840", 18400000),
        ("ca. 1840", 18400000),
        ("voor 1840", None),
        ("onbekend", None),
        ("0000-00-00", None),
    ],
)
def test_dates(text, expected):
    assert parse_date(text) == expected


@given(st.dates(date(1400, 1, 1), date(2100, 1, 1)))
def test_a_date_reads_the_same_in_every_spelling(day):
    spellings = (
        day.isoformat(),
        f"{day:%d-%m-%Y}",
        f"{day:%Y%m%d}",
        f"{day.day} {MONTHS.split()[day.month - 1]} {day.year}",
    )
    assert set(map(parse_date, spellings)) == {int(f"{day:%Y%m%d}")}


def test_a_shelf_mark_is_no_year():
    assert period_in_title("Bevolkingsregister, inv.nr. 1234, 1860-1880") == (18600000, 18800000)


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("27", 27 * YEAR),
        ("84 jaar", 84 * YEAR),
        ("9 maanden", 9 * MONTH),
        ("4 months", 4 * MONTH),
        ("3 weken", 21),
        ("1 jaar en 3 maanden", YEAR + 3 * MONTH),
        ("2½", YEAR * 5 // 2),
        ("levenloos", 0),
    ],
)
def test_ages(text, least):
    assert parse_age(text)[0] == least


@pytest.mark.parametrize("text", ["meerderjarig", "1850", "-3", ""])
def test_what_is_no_age(text):
    assert parse_age(text) is None


@pytest.mark.parametrize("names", ["Kuijper Kuiper Cuyper", "Meijer Meyer", "Bosch Bos", "Dijk Dyck", "Kloek Cloeck"])
def test_dutch_spellings_fold_together(names):
    assert len({fold(plain(name)) for name in names.split()}) == 1


def test_diminutives_fold_together():
    assert len({fold_given(name) for name in ("maertgen", "maartie", "maartje")}) == 1


@pytest.mark.parametrize(
    ("whole", "parts"),
    [
        ("Dirk Gijsbertus van Vreumingen", ("Dirk Gijsbertus", None, "van Vreumingen")),
        ("Werf, Rinske Pieters van der", ("Rinske", "Pieters", "van der Werf")),
        ("Claes Kloeck Pietersz", ("Claes", "Pietersz", "Kloeck")),
        ("Mr. D. G. de Jong (koopman)", ("D. G.", None, "de Jong")),
        ("N.N.", (None, None, None)),
    ],
)
def test_a_whole_name_is_split(whole, parts):
    assert SPLITTER.split(whole, None, None, False)[:3] == parts


def test_a_widow_has_her_own_name_and_her_husbands():
    name = SPLITTER.split("wed. L. C. Kint geb. van Dam", None, None, False)
    assert (name.family, name.husband_given, name.husband_family) == ("van Dam", "L. C.", "Kint")


def test_a_surname_that_strayed_into_the_initials_is_put_back():
    assert parse_given(SPLITTER, "J. Bakhuizen").stray_surname == "bakhuizen"


@given(any_text)
def test_dates_and_ages_are_valid_or_absent(text):
    if found := parse_date(text):
        assert date(found // 10000, found // 100 % 100 or 1, found % 100 or 1).year >= 1000
    for interval in filter(None, (parse_age(text), parse_period(text), period_in_title(text))):
        assert 0 <= interval[0] <= interval[1]


@given(any_text, st.booleans())
def test_any_text_gives_plain_words_or_nothing(text, is_newborn):
    name = SPLITTER.split(text, None, None, is_newborn)
    for words in (parse_given(SPLITTER, name.given).given, parse_family(SPLITTER, name.family).surname):
        assert words is None or words.replace(" ", "").isalpha()
    assert "" not in (parse_patronym(SPLITTER, text), *place_keys(text), *address_keys(text))
