"""Before 1811 there are no ages, and often no surnames."""

import pytest

from tests.archive import Archive, who


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Claes Pietersz Kloeck", "Klaas Pieterszoon Clouck"),
        ("Claes Pietersz Kloeck", "Claes Kloeck Pietersz"),
        ("Claes Pietersz Kloeck", "Claes Pieters"),
        ("Claes Pietersz", "Klaas Pieters"),
        ("Pieter Brouwer", "Brouwer, Pieter"),
        ("Pieter van der Kloeck", "Kloeck, Pieter van der"),
        ("Pieter Brouwer", "PIETER BROUWER"),
        ("Pieter Jansz Brouwer", who(None, given="Pieter Jansz", family="Brouwer")),
        ("Pieter Brouwer", "Petrus Brouwer"),
    ],
)
def test_a_father_is_one_however_he_is_written(archive, link, one, other):
    first = archive.baptism("1690-03-05", "Aeltgen", one, "Weijntgen Huijbertsdr")
    second = archive.baptism("1692-06-01", "Huijbert", other, "Wijntje Huiberts")
    result = link(archive)
    assert result.are_one(first.father, second.father)
    assert result.are_one(first.mother, second.mother)


def test_other_patronyms_are_other_people(archive, link):
    first = archive.baptism("1690-03-05", "Aeltgen", "Claes Pietersz", "Marijtgen Huijbertsdr")
    second = archive.baptism("1692-06-01", "Huijbert", "Claes Willemsz", "Marijtgen Dircksdr")
    assert link(archive).are_apart(first.father, second.father, first.mother, second.mother)


def test_baptism_and_burial_stand_in_for_birth_and_death(archive, link):
    parents = ("Claes Kloeck", "Weijntgen Huijberts")
    baptism = archive.baptism("1690-03-05", "Aeltgen", *parents)
    burial = archive.death("1690-08-01", "Aaltie Kloeck", *parents, kind=526)
    wedding = archive.marriage("1715-05-01", "Joris Baak", "Aaltje Kloeck", hers=parents)
    result = link(archive)
    assert result.are_one(baptism.child, burial.deceased)
    assert result.are_apart(baptism.child, wedding.bride)
    assert result.values(baptism.child, "picom:hasLifeEvent/picom:eventDate") == ["1690-03-05", "1690-08-01"]


def test_a_shared_witness_is_evidence(archive, link):
    first = archive.baptism("1690-03-05", "Aeltgen", "Jan Smit", witness="Lysbeth Quackernaeck")
    second = archive.baptism("1692-06-01", "Huijbert", "Jan Smit", witness="Lijsbeth Quackernaeck")
    result = link(archive)
    assert result.are_one(first.father, second.father)
    assert result.outcomes(first.father, second.father)["circle"] in ("same_names", "one_person")


@pytest.mark.parametrize("name", ["N.N.", "NN", "levenloos", "Levenloos kind", "onbekend"])
def test_the_nameless_are_counted_and_left_out(link, name):
    archive = Archive()
    burial = archive.death("1690-08-01", name, "Claes Kloeck", kind=526)
    result = link(archive)
    assert result.report.nameless == 1
    assert set(result.person_of) == {burial.father}


def test_institutions_are_counted_and_left_out(archive, link):
    owners = [archive.listing(1832, name, "Kadaster") for name in ("Diaconie der Hervormde Kerk", "Jan van Kerk")]
    result = link(archive)
    assert result.report.institutions == 1
    assert set(result.person_of) == {owners[1]}
