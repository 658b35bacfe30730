"""A real Dask cluster of two worker processes on the loopback address."""

import gzip
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import LocalCluster

from recon import InputError, InvalidResult, SettingsError, StoreError
from recon.pipeline import shards
from recon.spread import dask_crew
from tests.results import tables
from tests.servers import sparql_server


def statements(*files):
    return sorted(line for file in files for line in gzip.decompress(file.read_bytes()).splitlines())


def kill_a_worker_at(cluster, task):
    """While it has such a task in hand."""
    while True:
        for worker in list(cluster.scheduler.workers.values()):
            if any(str(each.key).startswith(task) for each in list(worker.processing)):
                os.kill(worker.pid, signal.SIGKILL)
                return
        if not cluster.scheduler.workers:
            raise AssertionError(f"no task {task} was seen")
        time.sleep(0.002)


def test_from_an_endpoint_to_shards_with_a_worker_killed_gives_the_embedded_result(province, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(shards, "OBSERVATIONS_PER_SHARD", 1000)
    folder, embedded = province.folder, tables(province)
    warnings = province.status().run.validation.reconstructions.warnings
    (folder / "all.ttl").write_bytes(
        (folder / "odd.ttl").read_bytes() + gzip.decompress((folder / "observations.nt.gz").read_bytes())
    )
    province.unload("odd.ttl", "observations.nt.gz")
    with (
        ThreadPoolExecutor(1) as aside,
        sparql_server(folder / "all.ttl") as url,
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
    ):
        province.load(url, in_place=True, scheduler=cluster.scheduler_address)
        killed = aside.submit(kill_a_worker_at, cluster, "score")
        report = province.link(scheduler=cluster.scheduler_address, shards="shards")
        killed.result(0)
    assert tables(province) == embedded
    assert report.validation.conforms and report.validation.reconstructions.warnings <= warnings
    province.export("whole.nq.gz")
    files = list((folder / "shards").glob("*.nq.gz"))
    assert len(files) > 2 and statements(*files) == statements(folder / "whole.nq.gz")
    assert province.show(province.find("Wybe Bos")[0]["iri"]).members
    with pytest.raises(StoreError, match="Query them in QLever"):
        province.query("ASK {}")
    with pytest.raises(InputError, match="stay at their endpoint"):
        province.export("more.nq", with_sources=True)


def test_a_shard_that_breaks_the_shapes_is_not_published(family, monkeypatch):
    monkeypatch.setattr(shards, "_classes", lambda members: ())
    with pytest.raises(InvalidResult):
        family.link(shards="shards")
    assert not (family.folder / "shards").exists() and family.status().run.number == 1


def test_after_shards_a_plain_link_fills_the_store_again(family):
    family.withdraw(family.find("Hendrik")[0]["iri"])
    assert family.link(shards="shards").shards == str(family.folder / "shards")
    assert not any(b'"Hendrik' in line for line in statements(*family.folder.glob("shards/*.nq.gz")))
    assert family.link().status == "published" and family.validate().conforms


def test_a_missing_scheduler_or_worker_is_named(family, monkeypatch):
    monkeypatch.setattr(dask_crew, "PATIENCE_SECONDS", 0.3)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        with pytest.raises(SettingsError, match="has no workers"):
            family.link(force=True, scheduler=address)
    with pytest.raises(SettingsError, match="No Dask scheduler answers"):
        family.link(force=True, scheduler=address)
    with pytest.raises(SettingsError, match="no address of a Dask scheduler"):
        family.link(force=True, scheduler="http://head")
