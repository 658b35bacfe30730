"""The `gouda` profile against the sums, rules and splits of its paper."""

import pytest

from tests.archive import who

VREUMINGEN = who("Dirk Gijsbertus van Vreumingen", born="1842-05-02", died="1907-01-05")


@pytest.fixture
def gouda(archive, link):
    return lambda: link(archive, "gouda")


@pytest.fixture
def explain(archive, gouda):
    """Explains two persons, each of whom is in a record of their own."""

    def explain_pair(one, other, years=(None, None), title="Stuk"):
        a, b = (archive.listing(year, person, title) for year, person in zip(years, (one, other), strict=True))
        return gouda().project.explain(a, b)

    return explain_pair


def test_initials_and_a_surname_score_40(explain):
    found = explain("Dirk Gijsbertus van Vreumingen", "D. G. van Vreumingen")
    assert (found.score, found.same_person) == (40, False)


def test_initials_within_the_lifespan_score_58(archive, gouda):
    full, short = archive.listing(None, VREUMINGEN, "Stuk"), archive.listing(1885, "D. G. van Vreumingen")
    result = gouda()
    assert result.project.explain(full, short).score == 58
    assert result.values(short, "prov:qualifiedDerivation/gtm:confidence") == ["0.58", "0.58"]


def test_two_widows_of_one_man_score_57(explain):
    found = explain("wed. L. C. Kint", "Kint, wed. L. C.")
    assert (found.score, found.same_person) == (57, True)


@pytest.mark.parametrize(("maiden", "score"), [("van Dam", 72), ("Roos", 37)])
def test_a_maiden_name_confirms_or_denies_a_widow(explain, maiden, score):
    assert explain("wed. L. C. Kint geb. van Dam", f"wed. L. C. Kint geb. {maiden}").score == score


def test_the_maiden_name_bridge_scores_30(explain):
    assert explain("wed. L. C. Kint geb. van Dam", "Maria van Dam").score == 30


@pytest.mark.parametrize(("year", "score"), [(1850, 70), (1875, 50)])
def test_undated_namesakes_fall_from_70_to_50(archive, gouda, year, score):
    one, other = archive.couple(1840, "Jan Spruijt", "Maria Roos"), archive.couple(year, "Jan Spruijt", "Maria Kool")
    assert gouda().project.explain(one.husband, other.husband).score == score


def test_accepted_spouses_add_15_and_lift_the_namesake_penalty(archive, gouda):
    wife = who("Maria Roos", born="1815-02-02")
    one, other = (archive.couple(year, "Jan Spruijt", wife) for year in (1840, 1875))
    assert gouda().project.explain(one.husband, other.husband).score == 85


@pytest.mark.parametrize(
    ("one", "other", "score"),
    [
        ({}, {}, 50),
        ({}, {"name": "Johannes Wiezer"}, 47),
        ({}, {"name": "Willem Wiezer"}, 0),
        ({"name": "Jan Pieter Wiezer"}, {"name": "Jan Willem Wiezer"}, 40),
        ({"name": "J. P. Wiezer"}, {"name": "J. P. Wiezer"}, 37),
        ({"name": "J. P. Wiezer"}, {"name": "J. Wiezer"}, 31),
        ({}, {"name": "W. Wiezer"}, 10),
        ({}, {"name": "Jan Wiezer van Dam"}, 43),
        ({"name": "Jan Pietersz Wiezer"}, {"name": "Jan Pieters Wiezer"}, 62),
        ({"name": "Jan Pietersz Wiezer"}, {"name": "Jan Dirksz Wiezer"}, 42),
        ({"born": "1840-03-02"}, {"born": "1840-03-02"}, 80),
        ({"born": "1840"}, {"born": "1840-03-02"}, 62),
        ({"born": "1840"}, {"born": "1841"}, 56),
        ({"born": "1840"}, {"born": "1845"}, 10),
        ({"died": "1840-03-02"}, {"died": "1840-03-02"}, 70),
        ({"died": "1840"}, {"died": "1840-03-02"}, 58),
        ({"died": "1840"}, {"died": "1850"}, 20),
        ({"birthplace": "Gouda"}, {"birthplace": "Gouda"}, 56),
        ({"turtle": "sdo:birthPlace :Gouda"}, {"turtle": "sdo:birthPlace :Gouda"}, 60),
        ({"turtle": "sdo:birthPlace :Gouda"}, {"turtle": "sdo:birthPlace :Delft"}, 38),
        ({"address": "Peperstraat 12"}, {"address": "Peperstr. 12"}, 62),
        ({"address": "Peperstraat 12"}, {"address": "Peperstraat 14"}, 56),
        ({"turtle": "geo:hasGeometry :point"}, {"turtle": "geo:hasGeometry :point"}, 60),
        ({"occupation": "Bakker; herbergier"}, {"occupation": "bakker"}, 57),
        ({"occupation": "zonder"}, {"occupation": "zonder"}, 50),
    ],
)
def test_the_weights_of_table_2(explain, one, other, score):
    assert explain({"name": "Jan Wiezer"} | one, {"name": "Jan Wiezer"} | other).score == score


@pytest.mark.parametrize(
    ("one", "other", "years", "rule"),
    [
        ({"born": "1840-03-02"}, {"born": "1840-08-21"}, (None, None), "incompatible days"),
        ({"died": "1840-03-02"}, {"died": "1840-08-21"}, (None, None), "date conflict"),
        ({"died": "1840-03-02"}, {}, (None, 1860), "listed after death"),
        ({"born": "1840-03-02"}, {}, (None, 1830), "attested before birth"),
        ({"born": "1840-03-02"}, {"died": "1839"}, (None, None), "died before born"),
        ({"sex": "Male"}, {"sex": "Female"}, (None, None), "recorded conflict"),
    ],
)
def test_the_rejections_of_table_3(explain, one, other, years, rule):
    assert rule in explain(who("Jan Wiezer", **one), who("Jan Wiezer", **other), years, "Adresboek").rule


def test_a_generation_between_namesakes_rejects(archive, gouda):
    one, other = (archive.couple(1870, who("Jan Wiezer", born=year), "Maria Roos") for year in (1810, 1840))
    assert gouda().project.explain(one.husband, other.husband).rule == "namesake: generation gap"


def test_a_miscopied_day_is_no_rejection(explain):
    assert explain(who("Jan Wiezer", born="1840-03-02"), who("Jan Wiezer", born="1840-02-03")).same_person


def test_initials_that_fit_four_names_are_ambiguous(archive, gouda):
    lives = [who(f"{name} Wiezer", born="1842", died="1907") for name in ("Dirk", "Daniel", "David", "Douwe")]
    full = [archive.listing(None, life, "Stuk") for life in lives]
    short = archive.listing(1885, "D. Wiezer")
    result = gouda()
    assert result.are_apart(short, *full)
    assert "too many names" in result.project.explain(short, full[0]).rule


@pytest.mark.parametrize(
    ("one", "other", "guard"),
    [
        ({"born": "1840-03-02"}, {"born": "1840-08-21"}, "birth days"),
        ({"died": "1880-03-02"}, {"died": "1880-08-21"}, "death days"),
        ({"born": "1810"}, {"born": "1840"}, "birth years"),
        ({"died": "1830"}, {"born": "1840"}, "born after death"),
        ({"turtle": "sdo:birthPlace :Gouda"}, {"turtle": "sdo:birthPlace :Delft"}, "birthplaces"),
        ({"sex": "Male"}, {"sex": "Female"}, "sex"),
    ],
)
def test_the_guards_of_table_4_break_a_chain(archive, gouda, one, other, guard):
    a = archive.listing(None, who("Xylo Wiezer", occupation="bakker", **one), "Stuk")
    b = archive.listing(None, who("Xylo Wiezer", address="Markt 1", **other), "Stuk")
    archive.listing(None, who("Xylo Wiezer", occupation="bakker", address="Markt 1"), "Stuk")
    result = gouda()
    assert result.are_apart(a, b)
    assert list(result.report.refused) == [guard]


def test_two_members_of_one_certificate_break_a_chain(archive, gouda):
    baker = who("Jan Wiezer", occupation="bakker")
    deed = archive.record("Akte", 1850, 572, one=baker, other=baker)
    archive.listing(1850, baker)
    result = gouda()
    assert result.are_apart(deed.one, deed.other)
    assert "same record" in result.report.refused


def test_no_cluster_grows_past_80(archive, gouda):
    for _ in range(90):
        archive.listing(None, who("Jan Wiezer", born="1840-03-02"), "Stuk")
    result = gouda()
    assert result.project.find("Wiezer")[0]["members"] == 80


def test_large_clusters_do_not_merge_on_one_weak_edge(archive, gouda):
    ends = []
    for address in ("Markt 1", "Turfmarkt 9"):
        for extra in (None, None, None, "bakker"):
            last = archive.listing(None, who("Jan Wiezer", address=address, occupation=extra), "Stuk")
        ends.append(last)
    result = gouda()
    assert result.project.explain(*ends).rule == "guard: cohesion"


def _cohort(archive, name, occupation, born):
    """Two mentions with an age, which only an undated mention of the same trade ties to another cohort."""
    return [archive.listing(born + age, who(name, age=age, occupation=occupation), "Stuk") for age in (25, 31)]


def test_the_wiezer_split(archive, gouda):
    docker = _cohort(archive, "Johannes Wiezer", "sjouwer", 1807)
    pipe_maker = _cohort(archive, "Johannes Hendricus Wiezer", "pijpmaker", 1871)
    archive.listing(None, who("Johannes Wiezer", occupation="sjouwer; pijpmaker"), "Stuk")
    result = gouda()
    assert result.are_one(*docker)
    assert result.are_one(*pipe_maker)
    assert result.are_apart(docker[0], pipe_maker[0])
    assert result.report.refused["cohorts split off"] == 1


def test_the_spruijt_split(archive, gouda):
    lives = {"schippersknecht": 1798, "kleitrapper": 1818, "koperslager": 1829}
    cohorts = [_cohort(archive, "Johannes Petrus Spruijt", work, born) for work, born in lives.items()]
    archive.listing(None, who("Johannes Spruijt", occupation="; ".join(lives)), "Stuk")
    result = gouda()
    assert all(result.are_one(*cohort) for cohort in cohorts)
    assert result.are_apart(*(cohort[0] for cohort in cohorts))
    assert result.report.refused["cohorts split off"] == 2
