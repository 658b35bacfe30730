"""What a verdict does to the next run."""

import shutil
import sqlite3

import pytest

from recon import InputError, NotFound, Project
from tests.archive import who
from tests.families import FATHER, MOTHER, two_aaltjes
from tests.results import Linked, clusters

both_profiles = pytest.mark.parametrize("profile", ["default", "gouda"])


def effects(project):
    return [verdict.effect for verdict in project.verdicts()]


@both_profiles
def test_same_joins_two_who_were_never_compared(archive, link, project, profile):
    a = archive.listing(1860, who("Jan Smit", born="1820-01-01"))
    b = archive.listing(1890, "Johannes Faber")
    assert link(archive, profile).are_apart(a, b)
    project.decide("same", a, b, who="reviewer one", note="he latinised his name")
    assert project.status().stale == ["the verdicts changed"]
    result = link(archive, profile)
    assert result.are_one(a, b)
    assert result.report.verdicts == {"honoured": 1}
    assert result.values(a, "gtm:humanVerified") == ["true"]
    assert result.values(a, "prov:qualifiedDerivation/gtm:confidence") == ["0.999", "0.999"]
    assert project.explain(a, b).is_verdict
    everything = project.query("SELECT ?o { ?s ?p ?o }")["o"]
    assert "honoured" in everything
    assert not everything.str.contains("reviewer one|latinised").any()


def test_same_brings_both_persons_along_whole(archive, link, project):
    one = [archive.birth(f"185{n}-01-01", f"Kind{'abc'[n]} Kuijper", FATHER, MOTHER).father for n in range(3)]
    other = [
        archive.birth(f"186{n}-01-01", "Klaas Tonnema", "Sjoerd Tonnema", "Ymkje Bijlsma").father for n in range(3)
    ]
    before = link(archive)
    assert before.are_one(*one) and before.are_one(*other) and before.are_apart(one[0], other[0])
    project.decide("same", before.person_of[one[0]], before.person_of[other[0]])
    assert link(archive).are_one(*one, *other)


def test_the_matchers_own_link_gives_way_to_a_verdict(archive, link, project):
    elder = archive.birth("1849-03-02", "Aaltje Kuijper", FATHER, MOTHER).child
    younger = archive.birth("1851-06-21", "Aleida Maria Kuijper", FATHER, MOTHER).child
    bride = archive.marriage("1875-09-15", "Teunis Overeem", who("Aaltje Kuijper", age=26), hers=(FATHER, MOTHER)).bride
    assert link(archive).are_one(elder, bride)
    project.decide("same", bride, younger)
    result = link(archive)
    assert result.are_one(bride, younger) and result.are_apart(bride, elder)


@both_profiles
def test_a_hard_contradiction_holds_and_is_reported(archive, link, project, recon, profile):
    family = two_aaltjes(archive)
    link(archive, profile)
    project.decide("same", family.first.child, family.second.child)
    project.decide("same", family.wedding.groom, family.wedding.her_father)
    result = link(archive, profile)
    assert result.are_apart(family.first.child, family.second.child)
    assert result.are_apart(family.wedding.groom, family.wedding.her_father)
    assert effects(project) == ["contradicted"] * 2
    assert "birth" in project.verdicts()[0].rule
    assert "verdict 1 is contradicted" in recon("status").output
    assert not result.values(family.first.child, "gtm:humanVerified")


@both_profiles
def test_different_holds_through_a_third_and_wins_a_conflict(archive, link, project, profile):
    a, b, c = (archive.listing(1860 + n, who("Wolter Zwartsenberg", born="1820-01-02")) for n in (0, 5, 10))
    assert link(archive, profile).are_one(a, b, c)
    project.decide("same", a, b)
    project.decide("same", b, c)
    project.decide("different", a, c)
    project.decide("same", a, c)
    result = link(archive, profile)
    assert result.are_one(a, b) and result.are_apart(a, c)
    assert effects(project) == ["honoured", "overruled", "honoured", "overruled"]
    assert project.explain(a, c).reason == "A reviewer's verdict keeps them apart."


def test_different_holds_under_a_profile_without_rules(archive, link, project):
    a, b = (archive.listing(1860 + n, who("Wolter Zwartsenberg", born="1820-01-02")) for n in (0, 5))
    (project.folder / "lax.toml").write_text("[features.record]\nsame_deed_or_kin = 0\n")
    assert link(archive, "lax.toml").are_one(a, b)
    project.decide("different", a, b)
    assert link(archive, "lax.toml").are_apart(a, b)


def test_same_waives_the_size_guard(archive, link, project):
    mentions = [archive.listing(1860 + n, who("Wolter Zwartsenberg", born="1820-01-02")) for n in range(3)]
    (project.folder / "small.toml").write_text('extends = "gouda"\n[limits]\nlargest_cluster = 2\n')
    assert not link(archive, "small.toml").are_one(*mentions)
    project.decide("same", *mentions[:2])
    project.decide("same", *mentions[1:])
    assert link(archive, "small.toml").are_one(*mentions)


def test_a_member_is_split_off_and_returns_when_that_is_undone(archive, link, project):
    family = two_aaltjes(archive)
    before = link(archive)
    rest = family.second.child, family.wedding.bride
    verdict = project.decide("different", family.old.deceased, before.person_of[family.old.deceased])
    assert (verdict.a, sorted(verdict.b)) == ([family.old.deceased], sorted(rest))
    after = link(archive)
    assert after.are_one(*rest) and after.are_apart(family.old.deceased, rest[0])
    project.undo(verdict.number)
    assert link(archive).person_of == before.person_of
    assert effects(project) == ["undone", "noted"]


def test_a_verdict_outlives_its_source(archive, link, load, project):
    a = archive.listing(1860, "Jan Smit")
    link(archive)
    extra = type(archive)("x")
    b = extra.listing(1890, "Johannes Faber")
    load("extra.ttl", extra.turtle)
    project.link()
    project.decide("same", a, b)
    project.unload("extra.ttl")
    assert project.link(yes=True).verdicts == {"orphaned": 1}
    project.load("extra.ttl")
    assert Linked(project, project.link(yes=True)).are_one(a, b)


def test_a_verdict_given_during_a_run_waits_for_the_next(archive, link, project):
    a, b = archive.listing(1860, "Jan Smit"), archive.listing(1890, "Johannes Faber")
    link(archive)
    running = Project(
        project.folder, progress=lambda text, _: text == "Assigning URIs" and project.decide("same", a, b)
    )
    running.link(force=True)
    assert effects(project) == ["pending"]
    assert Linked(project, project.link(yes=True)).are_one(a, b)


def test_unsure_changes_nothing(family):
    family.decide("unsure", *(family.find(name)[0]["iri"] for name in ("Hendrik", "Teunis")))
    assert family.link().status == "unchanged"


def test_verdicts_leave_the_rest_of_a_town_alone(town, tmp_path):
    shutil.copytree(town.project.folder, tmp_path, dirs_exist_ok=True)
    project = Project(tmp_path)
    loners = sorted(min(group) for group in clusters(town.person_of) if len(group) == 1)
    project.decide("same", loners[0], loners[-1])
    largest = max(clusters(town.person_of), key=len)
    project.decide("different", min(largest), town.person_of[min(largest)])
    changed = clusters(town.person_of) - clusters(Linked(project, project.link()).person_of)
    assert largest in changed
    assert len(changed) <= 5


def test_the_log_cannot_be_edited(family):
    family.decide("same", *(family.find(name)[0]["iri"] for name in ("Hendrik", "Teunis")))
    ledger = sqlite3.connect(family.settings.store / "ledger.sqlite")
    for statement in ("DELETE FROM verdicts", "UPDATE verdicts SET verdict = 'different'"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            ledger.execute(statement)


def test_a_bad_verdict_is_refused(family):
    one, other = (family.find(name)[0]["iri"] for name in ("Hendrik", "Teunis"))
    with pytest.raises(NotFound, match="no person or observation"):
        family.decide("same", one, "https://example.org/nobody")
    with pytest.raises(InputError, match="two sides"):
        family.decide("same", one, one)
    with pytest.raises(InputError, match="same, different or unsure"):
        family.decide("maybe", one, other)
    with pytest.raises(InputError, match="2,000"):
        family.decide("same", one, other, note="x" * 2001)
    with pytest.raises(NotFound, match="no verdict 7"):
        family.undo(7)
    assert not family.verdicts()
