import pytest

from recon import SettingsError
from recon.match.outcomes import Outcome
from recon.match.profile import read_profile
from tests.results import ROOT


def test_a_profile_states_only_what_differs(family):
    (family.folder / "strict.toml").write_text("[features.given]\nexact = -100\nvariant = -100\nnear = -100\n")
    before = family.status()
    report = family.link(profile="strict.toml", dry_run=True)
    assert report.reconstructions == report.observations
    assert family.status() == before


def test_all_errors_are_reported_at_once(tmp_path):
    (tmp_path / "bad.toml").write_text('rounds = []\n[features.given]\nexcat = 1\nnear = "many"\n[blocking]\ncap = 0\n')
    with pytest.raises(SettingsError, match=r"rounds.*excat.*given\.near.*blocking\.cap"):
        read_profile(str(tmp_path / "bad.toml"))


def test_every_outcome_has_its_points_in_a_shipped_profile_and_its_feature_in_the_docs():
    features, manual = read_profile("gouda").values["features"], (ROOT / "docs/matching.md").read_text()
    for outcome in list(Outcome)[2:]:
        assert outcome.level in features[outcome.feature]
        assert f"`{outcome.feature}`" in manual
