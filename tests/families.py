"""Small archives with a known doubt in them."""

from types import SimpleNamespace

from tests.archive import who

FATHER, MOTHER = "Hendrik Kuijper", "Geertruida van Wijngaarden"


def two_aaltjes(archive):
    """Two daughters of one name. The first dies as a baby, and the second marries and dies."""
    return SimpleNamespace(
        first=archive.birth("1849-03-02", "Aaltje Kuijper", FATHER, MOTHER),
        infant=archive.death("1849-12-11", who("Aaltje Kuijper", age="9 maanden"), FATHER, MOTHER),
        second=archive.birth("1851-06-21", "Aaltje Kuijper", FATHER, MOTHER),
        wedding=archive.marriage("1875-09-15", "Teunis Overeem", who("Aaltje Kuijper", age=24), hers=(FATHER, MOTHER)),
        old=archive.death("1921-11-07", who("Aaltje Kuijper", age=70), partner="Teunis Overeem"),
    )


def with_a_living_child(archive):
    """A dead mother, whose record of 1995 also names a daughter who may be alive."""
    record = archive.record(
        "Overlijden van de moeder van Zwaantje Levend",
        "1995-02-01",
        553,
        mother=who("Wilhelmina Gestorven", died="1995-01-30", born="1930-04-04"),
        daughter=who("Zwaantje Levend", born="1961-07-08", occupation="apotheker"),
    )
    archive.relate(record.daughter, "sdo:parent", record.mother)
    return record
