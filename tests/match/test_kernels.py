from inspect import unwrap
from itertools import pairwise

import numpy as np
import pytest

from recon import Project
from recon.cluster.clusters import load_world
from recon.ledger.folder import StoreFolder
from recon.match import layout as at
from recon.match.score import THOROUGH, compare
from recon.match.sheet import new_sheet


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("profile", ["default", "gouda"])
def test_explain_scores_as_the_compiled_matcher_does(town, tmp_path, profile):
    project = Project(tmp_path)
    project.load(town.project.folder / "observations.nt.gz")
    project.link(profile=profile)
    with StoreFolder(project.settings.store).reading() as result:
        world = load_world(result.folder)
    by_surname = np.argsort(world.facts[world.pools[:, at.TOP_SURNAME], at.VALUE], kind="stable").tolist()
    for a, b in pairwise(by_surname[:1000]):
        sheets = new_sheet(), new_sheet()
        assert compare(world, a, b, sheets[0], THOROUGH) == unwrap(compare)(world, a, b, sheets[1], THOROUGH)
        assert (sheets[0] == sheets[1]).all()
