"""Family trees as bounded evidence."""

import pytest

from tests.archive import HEADER, who
from tests.gedcom import gedcom
from tests.results import Linked, clusters

BORN, DIED = "4 MAR 1820", "9 JUL 1881"
PROFILES = pytest.mark.parametrize("profile", ["default", "gouda"])


def tree(born=BORN, died=DIED, author=None):
    persons = {
        "I": ("Jan /de Jong/", {"sex": "M", "born": born, "died": died}),
        "F": ("Pieter /de Jong/", {"sex": "M"}),
        "M": ("Anna /Visser/", {"sex": "F"}),
        "W": ("Maria /Bakker/", {"sex": "F"}),
        "L": ("Geheimpje /Levendig/", {"born": "1 JAN 2001"}),
    }
    return gedcom(persons, [("F", "M", "I"), ("I", "W")], author)


@pytest.fixture
def ends(archive):
    """A birth and a death that share only a common name and roughly a year of birth."""
    birth = archive.birth("1820-03-04", "Jan de Jong", "Pieter de Jong", "Anna Visser")
    death = archive.death("1881-07-09", who("Johannes de Jong", age=60), partner="Maria Bakker")
    return birth.child, death.deceased


def tree_points(result, ends):
    return {
        row["feature"]: row["outcome"] for row in result.project.explain(*ends).features if "tree" in row["feature"]
    }


@PROFILES
def test_a_tree_confirms_a_link_and_off_is_as_without(archive, ends, link, load, project, profile):
    without = link(archive, profile)
    assert without.are_apart(*ends)
    load("a.ged", tree())
    result = link(archive, profile)
    assert result.are_one(*ends)
    assert result.person_of.keys() == without.person_of.keys()
    assert tree_points(result, ends).keys() == {"tree", "tree_family"}
    off = Linked(project, project.link(profile=profile, trees=False, yes=True))
    assert clusters(off.person_of) == clusters(without.person_of)


@PROFILES
def test_a_name_and_a_tree_alone_link_nothing(archive, link, load, profile):
    one = archive.birth("1820-03-04", "Jan de Jong", "Pieter de Jong", "Anna Visser").child
    other = archive.death("1881-07-09", "Jan de Jong", partner="Maria Bakker").deceased
    load("a.ged", tree())
    assert link(archive, profile).are_apart(one, other)


@PROFILES
def test_a_tree_neither_overrules_a_rejection_nor_denies_a_link(archive, ends, link, load, profile):
    infant = archive.death("1820-09-01", who("Jan de Jong", age="6 maanden"), "Pieter de Jong", "Anna Visser")
    load("a.ged", tree())
    result = link(archive, profile)
    assert result.are_one(ends[0], infant.deceased)
    assert result.are_apart(*ends)


def test_a_profile_that_fits_too_many_observations_is_no_bridge(archive, ends, link, load, project):
    load("a.ged", tree())
    (project.folder / "few.toml").write_text("[trees]\nmost_anchors = 1\n")
    assert link(archive, "few.toml").are_apart(*ends)


def test_twenty_copies_weigh_as_one(archive, ends, link, load):
    load("trees/0.ged", tree("ABT 1820", author="author 0"))
    one = link(archive)
    points = tree_points(one, ends)
    for number in range(1, 20):
        load(f"trees/{number}.ged", tree("ABT 1820", author=f"author {number}"))
    twenty = link(archive)
    assert (twenty.report.trees["trees"], twenty.report.trees["independent trees"]) == (20, 1)
    assert tree_points(twenty, ends) == points != {}
    assert clusters(twenty.person_of) == clusters(one.person_of)


@pytest.mark.parametrize(("authors", "independent"), [(("A", "a"), 1), (("A", "B"), 2)])
def test_the_trees_of_one_author_count_once(archive, ends, link, load, authors, independent):
    load("a.ged", tree(author=authors[0]))
    load("b.ged", gedcom({"I": ("Klaas /Mulder/", {"born": "1800"})}, author=authors[1]))
    assert link(archive).report.trees["independent trees"] == independent


@pytest.mark.parametrize(("name", "wrap"), [("tree.ttl", "{}"), ("trees.trig", ":tree1 {{ {} }}")])
def test_a_pico_tree(archive, ends, link, load, name, wrap):
    person = """:t a picom:PersonObservation ; sdo:name "Jan de Jong" ;
        sdo:birthDate "1820-03-04" ; sdo:deathDate "1881-07-09" ; sdo:spouse :w ; sdo:parent :f, :m .
        :w a picom:PersonObservation ; sdo:name "Maria Bakker" .
        :f a picom:PersonObservation ; sdo:name "Pieter de Jong" ; sdo:gender sdo:Male .
        :m a picom:PersonObservation ; sdo:name "Anna Visser" ; sdo:gender sdo:Female ."""
    load(name, HEADER + wrap.format(person), tree=True)
    result = link(archive)
    assert result.are_one(*ends)
    assert len(result.person_of) == 5


def test_nothing_of_a_tree_is_exported(archive, ends, link, load, project):
    load("a.ged", tree())
    link(archive)
    project.export("all.nq", with_sources=True, include_living=True)
    text = (project.folder / "all.nq").read_text()
    assert "Maria" in text
    assert "Geheimpje" not in text
    assert "a.ged" not in text
