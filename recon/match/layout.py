"""The arrays that kernels read. Points are hundredths of a bit, and time is in day numbers."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]


class World(NamedTuple):
    """`pools` has a row per pool, and `facts` a row per distinct fact of a pool, sorted by kind and value."""

    pools: Array
    facts: Array
    forms: Array
    words: Array
    alike: Array
    points: Array
    settings: Array


UNKNOWN = -2_000_000
BIT = 100

# Pool columns that `summarise` derives. An era is the birth estimate, or else the usual window of birth.
SEX, ERA_FIRST, ERA_LAST, BORN_FIRST, BORN_LAST, BORN_SUPPORT, TOP_GIVEN, TOP_SURNAME = range(8)

# Pool columns that keep the greatest value in a merge. A window is its first day, then its last day negated.
FIRST_LIMIT = 8
POSSIBLE_BIRTH, USUAL_BIRTH, BIRTH_RECORD, DEATH_RECORD, STATED_DEATH, ATTESTED, STATED_BIRTH = range(8, 22, 2)
ALIVE_AT, NEGATED_DEAD_BY, LIKELY_ALIVE_AT, LISTED_AT, IS_ADULT, PRIOR = range(22, 28)

# Pool columns that add up in a merge.
FIRST_TOTAL = 28
SIZE, MALE_VOTES, FEMALE_VOTES, RECORDED_SEXES, WIDOWS, JUNIORS, SENIORS = range(28, 35)

# Kinds of fact. The pool column of that number says where they start, and the next one where they end.
FIRST_KIND = 35
(
    GIVEN,  # a form; LOW holds its words' rarity, HIGH what it loses for being unusual in its pool
    SURNAME,  # likewise
    APART,  # a deed or a stated kinship: two pools that share one are two persons
    FATHER,  # a pool, as are the next five
    MOTHER,
    PARENT,  # of unknown sex
    SPOUSE,  # LOW and HIGH bound the days on which the union is known to have lasted
    CHILD,
    CIRCLE,  # kin, housemates and witnesses
    CIRCLE_NAME,
    PREFIX,
    PATRONYM,  # a form
    SURNAME_PATRONYM,  # the given name in a surname that may be a patronym
    BORN,  # the middle of an estimate from LOW to HIGH, counted by how far it is trusted
    BIRTH_DAY,
    DEATH_DAY,
    WEDDING,
    CHILDBIRTH,
    BIRTHPLACE,
    BIRTHPLACE_IRI,
    REGION,
    HOUSE,
    STREET,
    BUILDING,
    OCCUPATION,
    ENUMERATION,  # one census or tax roll
    LIST,  # a household or a page
    VERDICT_SIDE,  # of a "different" verdict: twice its number for the one side, and one more for the other
    END_OF_KINDS,
) = range(FIRST_KIND, FIRST_KIND + 29)
POOL_COLUMNS = END_OF_KINDS + 1

# Fact columns. In a merge counts add up, LOW keeps the least and HIGH the greatest.
VALUE, COUNT, LOW, HIGH = range(4)

# A form is a name of up to three words, and their number. Rarity packs ten bits a word, in steps of 1/32 bit.
FORM_WORDS = LENGTH = 3
RARITY_BITS, RARITY_STEPS = 10, 32

# Word columns: where its rows in `alike` start, its first letter, and whether it is only that letter.
ALIKE_START, LETTER, IS_INITIAL = range(3)
# `alike` has a row of word and likeness for each word that another resembles.
EXACT, VARIANT, NEAR, FAR, UNLIKE, INITIAL, CONFLICT = range(7)

# Columns of `points`, which has a row per outcome.
POINTS, RARITY_SHARE, MOST_RARITY, SLIP, REJECTS, FEATURE, GROUP = range(7)
GROUPS = ("other", "origin", "given", "union")
OTHER_GROUP, ORIGIN_GROUP, GIVEN_GROUP, UNION_GROUP = range(4)
REJECTED = -30_000
