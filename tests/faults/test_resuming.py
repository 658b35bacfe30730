"""An interrupted run goes on where it was."""

import pytest

from recon import Project, StoreError
from tests.archive import BASE
from tests.results import memberships, tables

# What a run says as it begins each stage, and then the validation.
BEGINNINGS = ("Normalising", "Blocking", "Assigning", "Writing the reconstructions", "Validating")


def interrupt(project, beginning):
    def progress(message, share):
        if message.startswith(beginning):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Project(project.folder, progress=progress).link(force=True)


def stages_of_the_next_run(project, **options):
    told = []
    Project(project.folder, progress=lambda message, share: told.append(message)).link(**{"force": True} | options)
    return [beginning for beginning in BEGINNINGS if any(message.startswith(beginning) for message in told)]


@pytest.mark.parametrize("finished", range(1, 5))
def test_only_the_unfinished_stages_run_again(family, finished):
    before = memberships(family), tables(family)
    interrupt(family, BEGINNINGS[finished])
    assert stages_of_the_next_run(family) == list(BEGINNINGS[finished:])
    assert (memberships(family), tables(family)) == before and family.status().run.number == 2
    assert not list((family.settings.store / "checkpoints").iterdir())


def test_the_user_names_an_earlier_stage_but_not_a_later_one(family):
    interrupt(family, "Writing the reconstructions")
    assert stages_of_the_next_run(family, from_stage="match", force=False) == list(BEGINNINGS[1:])
    with pytest.raises(StoreError, match="finished `reconstruct`"):
        family.link(from_stage="write")


def test_a_verdict_since_then_undoes_the_stages_that_it_bears_on(family):
    pair = f"{BASE}m1875-bride", f"{BASE}b1851-child"
    interrupt(family, "Validating")
    family.decide("different", *pair)
    assert stages_of_the_next_run(family) == list(BEGINNINGS[1:])
    assert len({memberships(family)[iri] for iri in pair}) == 2


def test_a_withdrawal_since_then_holds(family):
    interrupt(family, "Validating")
    family.withdraw(f"{BASE}m1875-groom")
    assert stages_of_the_next_run(family) == list(BEGINNINGS[2:])
    assert f"{BASE}m1875-groom" not in memberships(family)


def test_unloading_leaves_nothing_of_a_source_in_the_checkpoints(family):
    interrupt(family, "Assigning")
    family.unload("examples/family.ttl")
    assert not list((family.settings.store / "checkpoints").iterdir())
