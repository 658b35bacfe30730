"""The cases that make record linkage hard, under the default profile."""

from tests.archive import who

PARENTS = ("Gerrit Spaargaren", "Neeltje Verhoef")


def test_twins_stay_two(archive, link):
    first, second = (archive.birth("1840-03-02", f"{name} Spaargaren", *PARENTS) for name in ("Johannes", "Jacobus"))
    weddings = [
        archive.marriage(date, who(f"{name} Spaargaren", born="1840-03-02"), bride, PARENTS)
        for date, name, bride in (("1865-05-01", "Johannes", "Anna Roos"), ("1867-06-01", "Jacobus", "Trijntje Kool"))
    ]
    result = link(archive)
    assert result.are_apart(first.child, second.child)
    assert result.are_one(first.child, weddings[0].groom)
    assert result.are_one(second.child, weddings[1].groom)
    assert result.are_one(first.mother, second.mother)


def test_twins_with_one_first_name_stay_two(archive, link):
    births = [archive.birth("1840-03-02", f"Maria {name} Spaargaren", *PARENTS) for name in ("Anna", "Elisabeth")]
    assert link(archive).are_apart(*(birth.child for birth in births))


def test_the_marriage_goes_to_the_living_namesake_of_a_dead_infant(archive, link):
    infant = archive.birth("1840-03-02", "Pieter Spaargaren", *PARENTS)
    death = archive.death("1840-09-10", who("Pieter Spaargaren", age="6 maanden"), *PARENTS)
    sibling = archive.birth("1841-08-20", "Pieter Spaargaren", *PARENTS)
    wedding = archive.marriage("1866-01-10", who("Pieter Spaargaren", age=25), "Anna Roos", PARENTS)
    result = link(archive)
    assert result.are_one(infant.child, death.deceased)
    assert result.are_one(sibling.child, wedding.groom)
    assert result.are_apart(infant.child, sibling.child)


def test_namesake_cousins_stay_two(archive, link):
    uncle_and_aunt = ("Willem Spaargaren", "Johanna de Graaf")
    one = archive.birth("1840-03-02", "Pieter Spaargaren", *PARENTS)
    cousin = archive.birth("1840-07-11", "Pieter Spaargaren", *uncle_and_aunt)
    wedding = archive.marriage("1866-09-10", who("Pieter Spaargaren", age=26), "Anna Roos", uncle_and_aunt)
    result = link(archive)
    assert result.are_one(cousin.child, wedding.groom)
    assert result.are_apart(one.child, cousin.child)


def test_father_and_son_with_wives_of_one_name_stay_two(archive, link):
    wedding = archive.marriage("1815-05-01", who("Gerrit Spaargaren", age=25), who("Maria Verhoef", age=22))
    birth = archive.birth("1817-02-03", "Gerrit Spaargaren", "Gerrit Spaargaren", "Maria Verhoef")
    parents = ("Gerrit Spaargaren", "Maria Verhoef")
    sons = archive.marriage("1842-05-01", who("Gerrit Spaargaren", age=25), who("Maria Kool", age=21), parents)
    grandchild = archive.birth("1844-01-01", "Anna Spaargaren", "Gerrit Spaargaren", "Maria Kool")
    result = link(archive)
    assert result.are_one(wedding.groom, birth.father, sons.his_father)
    assert result.are_one(birth.child, sons.groom, grandchild.father)
    assert result.are_apart(wedding.groom, sons.groom)
    assert result.are_apart(wedding.bride, sons.bride)


def test_a_common_name_with_two_marias_is_two_men(archive, link):
    bakker = [archive.birth(f"{year}-03-02", "Anna de Jong", "Jan de Jong", "Maria Bakker") for year in (1840, 1844)]
    visser = [archive.birth(f"{year}-05-09", "Dirk de Jong", "Jan de Jong", "Maria Visser") for year in (1841, 1846)]
    result = link(archive)
    assert result.are_one(*(birth.father for birth in bakker))
    assert result.are_one(*(birth.father for birth in visser))
    assert result.are_apart(bakker[0].father, visser[0].father)


def test_a_widower_who_remarries_stays_one(archive, link):
    first = archive.marriage("1840-05-01", who("Pieter Spaargaren", age=25), who("Anna Roos", age=23), PARENTS)
    death = archive.death("1845-02-01", who("Anna Roos", age=28), partner="Pieter Spaargaren")
    second = archive.marriage("1846-05-01", who("Pieter Spaargaren", age=31), who("Trijntje Kool", age=27), PARENTS)
    birth = archive.birth("1848-01-01", "Gerrit Spaargaren", "Pieter Spaargaren", "Trijntje Kool")
    result = link(archive)
    assert result.are_one(first.groom, death.partner, second.groom, birth.father)
    assert result.values(first.groom, "sdo:spouse/sdo:name") == ["Anna Roos", "Trijntje Kool"]


def test_a_baptism_entered_twice_is_one_child(archive, link):
    entries = [archive.baptism("1740-03-06", name, *PARENTS) for name in ("Maertgen", "Maartje")]
    later = archive.baptism("1742-01-14", "Maartje", *PARENTS)
    result = link(archive)
    assert result.are_one(*(entry.child for entry in entries))
    assert result.are_apart(entries[0].child, later.child)


def test_a_village_and_its_municipality_do_not_split_a_person(archive, link):
    birth = archive.birth("1840-03-02", who("Pieter Spaargaren", birthplace="Joure"), *PARENTS)
    groom = who("Pieter Spaargaren", age=25, birthplace="Haskerland")
    wedding = archive.marriage("1865-05-01", groom, "Anna Roos", PARENTS)
    assert link(archive).are_one(birth.child, wedding.groom)


def test_a_person_with_150_mentions_stays_whole(archive, link):
    wedding = archive.marriage("1840-05-01", who("Lodewijk Spaargaren", age=25), who("Anna Roos", age=23))
    deeds = [archive.couple(1841 + number // 4, "Lodewijk Spaargaren", "Anna Roos") for number in range(149)]
    assert link(archive).are_one(wedding.groom, *(deed.husband for deed in deeds))


def test_two_roles_in_one_record_are_two_persons(archive, link):
    birth = archive.birth("1840-03-02", "Gerrit Spaargaren", *PARENTS)
    result = link(archive)
    assert result.are_apart(birth.child, birth.father)
    assert result.project.explain(birth.child, birth.father).rule


def test_nobody_marries_after_death(archive, link):
    death = archive.death("1860-02-01", who("Pieter Spaargaren", born="1835-04-04"), *PARENTS)
    wedding = archive.marriage("1862-05-01", who("Pieter Spaargaren", born="1835-04-04"), "Anna Roos", PARENTS)
    result = link(archive)
    assert result.project.explain(death.deceased, wedding.groom).rule == "lifespan: acts after death"


def test_the_dead_are_still_named_as_parents(archive, link):
    death = archive.death("1850-02-01", who(PARENTS[0], age=45), partner=PARENTS[1])
    wedding = archive.marriage("1862-05-01", who("Pieter Spaargaren", age=27), "Anna Roos", PARENTS)
    assert link(archive).are_one(death.deceased, wedding.his_father)


def test_a_mention_that_fits_two_namesakes_joins_neither(archive, link):
    births = [
        archive.birth(date, "Lodewijk Spaargaren", *parents)
        for date, parents in (("1840-03-02", PARENTS), ("1840-07-11", ("Willem Spaargaren", "Johanna de Graaf")))
    ]
    listed = archive.listing(1870, who("Lodewijk Spaargaren", born="1840"), "Volkstelling")
    result = link(archive)
    assert result.are_apart(listed, *(birth.child for birth in births))
    explanation = result.project.explain(listed, births[0].child)
    assert explanation.rival == result.person_of[births[1].child]
    assert result.report.grey_zone == 2


def test_initials_join_the_one_name_that_fits(archive, link):
    grocer = {"occupation": "tabakskerver", "address": "Markt 12"}
    death = archive.death("1907-01-05", who("Dirk Gijsbertus van Vreumingen", born="1842-05-02", **grocer))
    listed = archive.listing(1885, who("D. G. van Vreumingen", **grocer))
    result = link(archive)
    assert result.are_one(death.deceased, listed)
    assert result.values(listed, "sdo:name") == ["Dirk Gijsbertus van Vreumingen"]


def test_a_widow_joins_the_wife_and_not_the_husband(archive, link):
    wedding = archive.marriage("1850-05-01", who("Leendert Cornelis Kint", age=27), who("Maria van Dam", age=24))
    widow = archive.listing(1885, "wed. L. C. Kint geb. van Dam")
    result = link(archive)
    assert result.are_one(wedding.bride, widow)
    assert result.are_apart(wedding.groom, widow)
