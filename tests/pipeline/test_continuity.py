import shutil

import pytest

from recon import ConfirmationNeeded, InputError, Project, StoreError
from recon.simulate import write_town
from tests.archive import HEADER
from tests.families import two_aaltjes
from tests.publishing import BASE, ready
from tests.results import memberships, tombstones

THEIRS = "http://Old.example.org/id/reconstructie-"


@pytest.mark.parametrize(("kind", "base"), [("qlever", BASE), ("bagit", "https://new.example.org/")])
def test_a_rebuilt_store_keeps_every_uri(tmp_path, kind, base):
    """The first run has fewer links, so the ids are not those that a fresh run would mint."""
    for name in ("lost", "new"):
        observations = write_town(tmp_path / name, 30, 11)
    lost, new = ready(tmp_path / "lost"), ready(tmp_path / "new", base)
    lost.load("observations.nt.gz")
    lost.link(profile="gouda")
    lost.link(yes=True)
    lost.export(tmp_path / "published", kind, include_living=True)
    new.load("observations.nt.gz")
    report = new.import_ids(tmp_path / "published")
    new.link()
    assert memberships(new) == memberships(lost) and report.loaded > 0.99 * observations
    assert tombstones(new) == tombstones(lost) != {}
    fresh = Project(new.folder, store="fresh", base_iri=BASE)
    fresh.load("observations.nt.gz")
    fresh.link()
    assert memberships(fresh) != memberships(lost)


def test_anothers_uris_win_as_spelled_and_chains_of_tombstones_end_at_a_person(archive, link, project):
    family = two_aaltjes(archive)
    ours = link(archive).person_of[family.second.child]
    (project.folder / "theirs.ttl").write_text(f"""{HEADER}
        <{THEIRS}%C3%a9> a picom:PersonReconstruction ; prov:wasDerivedFrom <{family.second.child}> .
        <{THEIRS}1> dcterms:isReplacedBy <{THEIRS}2> . <{THEIRS}2> dcterms:isReplacedBy <{THEIRS}%C3%a9> .
        <{THEIRS}3> dcterms:isReplacedBy <{THEIRS}4> . <{THEIRS}4> dcterms:isReplacedBy <{THEIRS}3> .""")
    project.import_ids("theirs.ttl")
    assert project.status().stale == ["the imported ids changed"]
    project.link()
    assert project.show(family.old.deceased).iri == (kept := f"{THEIRS}%C3%a9")
    assert tombstones(project) == {
        ours: kept,
        f"{THEIRS}1": kept,
        f"{THEIRS}2": kept,
        f"{THEIRS}3": None,
        f"{THEIRS}4": None,
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("person,observation\nhttps://a.example/1,https://a.example/o\n", "None of the 1 observations"),
        ("person,observation\n1,2\n", "line 2"),
        ("a,b\n1,2\n", "holds no URIs"),
    ],
)
def test_a_publication_that_does_not_fit_changes_nothing(family, content, message):
    (family.folder / "ids.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        family.import_ids("ids.csv")
    assert family.link().status == "unchanged"


@pytest.mark.parametrize("loss", ["store", "ledger", "damage"])
def test_the_ledger_comes_back_from_one_file(archive, link, project, loss):
    family = two_aaltjes(archive)
    link(archive, "gouda")
    project.decide("different", family.second.child, family.old.deceased)
    project.link(yes=True)
    project.withdraw(family.wedding.groom)
    before, ledger = (memberships(project), tombstones(project)), project.settings.store / "ledger.sqlite"
    assert project.back_up_ledger("backup.sqlite")["withdrawals"] == 1
    {
        "store": lambda: shutil.rmtree(ledger.parent),
        "ledger": ledger.unlink,
        "damage": lambda: ledger.write_text("x" * 999),
    }[loss]()
    project.restore_ledger("backup.sqlite")
    project.load("records.ttl")
    assert project.link().status == ("published" if loss == "store" else "unchanged")
    assert (memberships(project), tombstones(project)) == before and len(project.verdicts()) == 1


def test_a_restore_asks_before_it_loses_a_verdict_and_never_undoes_a_withdrawal(archive, link, project):
    family = two_aaltjes(archive)
    link(archive)
    project.back_up_ledger("backup.sqlite")
    project.decide("unsure", family.first.child, family.second.child)
    project.withdraw(family.wedding.groom)
    with pytest.raises(ConfirmationNeeded, match="verdicts: 1"):
        project.restore_ledger("backup.sqlite")
    project.restore_ledger("backup.sqlite", yes=True)
    with pytest.raises(StoreError, match="recon link"):
        project.export("lives.nt")
    project.link()
    assert not project.find("Teunis") and not project.verdicts()
    with pytest.raises(InputError, match="no whole backup"):
        Project(project.folder, store="other").restore_ledger("records.ttl")
    (project.folder / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="no backup"):
        project.back_up_ledger("notes.txt")
