"""However a run is divided, its result is that of one piece."""

import pytest

from recon import Project, SettingsError
from recon.normalise import statements
from recon.queries import read_queries
from recon.spread import budget, crew
from recon.spread.budget import Plan
from recon.spread.shards import Shards
from tests.match.test_trees import tree
from tests.results import memberships, tables


@pytest.fixture
def divide(monkeypatch):
    return lambda *plan: monkeypatch.setattr(crew, "plan_for_one_machine", lambda *_: Plan(*plan))


def test_in_files_every_table_is_the_same_and_no_task_has_all_pools(province, divide, monkeypatch):
    whole, before, shares, excerpt = tables(province), province.status().run, [], Shards.excerpt
    pair = [row[1] for row in whole["observations"][:2]]
    explained = province.explain(*pair)

    def watched(shards, orders, task):
        world, numbers = excerpt(shards, orders, task)
        shares.append(len(numbers) / shards.bounds[-1])
        return world, numbers

    monkeypatch.setattr(Shards, "excerpt", watched)
    divide(3, False)
    after = province.link(force=True)
    assert tables(province) == whole and province.explain(*pair) == explained
    assert (after.blocks, after.refused, after.verdicts) == (before.blocks, before.refused, before.verdicts)
    assert before.blocks.keys() == {"salted", "windowed"} and before.institutions and before.nameless
    assert 0 < max(shares) < 0.9
    assert not (province.settings.store / "scratch").exists()


def test_a_load_in_pieces_and_pools_in_memory_give_the_same(province, divide, monkeypatch):
    whole, before = tables(province), province.status().sources
    evaluation = province.evaluate("truth.csv.gz")
    province.unload("odd.ttl")
    monkeypatch.setattr(statements, "ROWS_PER_PIECE", 1)
    monkeypatch.setattr("recon.rdf.ntriples._CHUNK_BYTES", 2000)
    divide(4, True)
    source = province.load("odd.ttl").sources[0]
    assert (source.observations, source.understood, source.ignored) == (30, before[1].understood, before[1].ignored)
    province.link(force=True)
    assert tables(province) == whole
    assert province.evaluate("truth.csv.gz").blocking_recall == evaluation.blocking_recall


@pytest.mark.parametrize("profile", ["default", "gouda"])
def test_trees_need_the_pools_in_memory_and_then_give_the_same(archive, link, load, project, divide, profile):
    archive.birth("1820-03-04", "Jan de Jong", "Pieter de Jong", "Anna Visser")
    archive.death("1881-07-09", {"name": "Johannes de Jong", "age": 60}, partner="Maria Bakker")
    archive.listing(1890, "wed. J. de Jong")
    load("a.ged", tree())
    assert link(archive, profile).report.trees["anchored profiles"]
    whole = tables(project)
    divide(2, False)
    with pytest.raises(SettingsError, match=r"Family trees need all pools in one process.*--no-trees"):
        Project(project.folder, memory="3GB").link(force=True)
    project.link(force=True, profile=profile)
    assert tables(project) == whole


def test_a_smaller_budget_divides_more_and_too_small_a_one_is_refused():
    plans = [budget.plan_for_one_machine(5_500_000, size * 10**9) for size in (30, 12, 7)]
    assert [(plan.is_whole, plan.holds_pools) for plan in plans] == [(True, True), (False, True), (False, False)]
    with pytest.raises(SettingsError, match=r"5,500,000 observations need at least [\d.]+GB"):
        budget.plan_for_one_machine(5_500_000, 10**9)


@pytest.mark.parametrize(("size", "number"), [("12GB", 12e9), ("1.5 g", 1.5e9), ("512MiB", 1 << 29)])
def test_sizes_of_memory(tmp_path, size, number):
    assert Project(tmp_path, memory=size).settings.memory == number


def test_a_budget_on_the_command_line(family, recon):
    assert "a size with its unit" in recon("link", "--memory", "12", status=1).output
    assert "need at least" in recon("--memory", "100MB", "link", "--force", status=1).output


def test_on_many_cores_the_store_is_filled_in_several_loads(family, monkeypatch):
    before = memberships(family)
    monkeypatch.setattr(budget.os, "process_cpu_count", lambda: 64)
    assert budget.triples_at_once(5_500_000, 12 * 10**9) < 12_000_000 and not budget.triples_at_once(0, 10**11)
    monkeypatch.setattr(budget, "_BATCH_TRIPLES", 1)
    assert Project(family.folder, memory="3GB").link(force=True).validation.conforms and memberships(family) == before


def test_the_simulated_people_move_between_towns(province):
    stayed = province.query(read_queries("examples")["migration"])["share_stayed"].cast(float)
    assert stayed.min() < 1 and stayed.max() > 0
