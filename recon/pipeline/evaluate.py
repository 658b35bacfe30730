"""`evaluate`: the last result against known identities. The matcher never sees them."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from recon.config import Settings
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.loaders.truth import read_truth
from recon.match.blocking import share_a_block
from recon.match.matcher import Matcher
from recon.match.profile import Profile, profile_of
from recon.pipeline.material import SpreadMaterial, WholeMaterial
from recon.pipeline.stages import Stages
from recon.reconstruct import accuracy
from recon.reconstruct.columns import STATED_NAME
from recon.reports import Evaluation, Row
from recon.spread.crew import OneByOne
from recon.spread.job import Job
from recon.spread.shelf import Shelf

_MOST_ERRORS = 10


def evaluate(settings: Settings, truth_file: Path, stages: Stages) -> Evaluation:
    with StoreFolder(settings.store).reading() as generation:
        rows = (
            generation.table("observations")
            .select("observation", "iri", "person", "pool", "confidence", name=STATED_NAME)
            .collect()
        )
        truth = read_truth(truth_file, rows["iri"])
        judged = rows.join(truth, on="iri").with_columns(
            pl.col("person").fill_null(-1 - pl.col("observation").cast(pl.Int32))
        )
        cells = accuracy.cells_of(judged)

        def worst(shared: str) -> list[Row]:
            errors = accuracy.worst_errors(cells, shared, _MOST_ERRORS)
            names = dict(
                judged.filter(pl.col("iri").is_in([error[end] for error in errors for end in "ab"]))
                .select("iri", "name")
                .rows()
            )
            return [error | {f"{end}_name": names[error[end]] for end in "ab"} for error in errors]

        right, _, true = accuracy.pair_counts(cells)
        reached = right + _blocked_pairs(generation, rows["pool"], judged, settings, stages)
        return Evaluation(
            observations=judged.height,
            unknown=truth.height - judged.height,
            **accuracy.figures(cells),
            blocking_recall=round(reached / max(true, 1), 4),
            calibration=accuracy.calibration(judged, cells),
            false_merges=worst("person"),
            missed_links=worst("truth"),
        )


def _blocked_pairs(
    generation: Generation, pools: pl.Series, judged: pl.DataFrame, settings: Settings, stages: Stages
) -> int:
    """The missed true pairs whose pools share a block. The blocks are built again, since a run does not keep them."""
    groups = judged.drop_nulls("pool").group_by("truth", "person", "pool").agg(size=pl.len().cast(pl.Int64))
    groups = groups.filter(pl.col("person").n_unique().over("truth") > 1)
    missed = groups.join(groups, on="truth").filter(pl.col("person") < pl.col("person_right"))
    if missed.is_empty():
        return 0
    profile = profile_of(generation.run)
    stages.tell("Building the blocks again", 0.1)
    matcher = _matcher(generation, settings, profile)
    matcher.regroup_observations(pools.gather(matcher.observations).to_numpy())
    stages.tell("Looking up the missed links in the blocks", 0.7)
    ends = missed.select(a="pool", b="pool_right")
    is_blocked = np.any([share_a_block(matcher.blocks([name])[0], ends) for name in profile.passes], axis=0)
    return int(missed.filter(is_blocked).select((pl.col("size") * pl.col("size_right")).sum()).item())


def _matcher(generation: Generation, settings: Settings, profile: Profile) -> Matcher:
    crew = OneByOne(settings.threads, settings.memory)
    if (plan := crew.plan(generation.run["observations"])).is_whole:
        return WholeMaterial.read(generation, settings).matcher(profile)
    with TemporaryDirectory(prefix="recon-") as folder:
        job = Job(crew, plan, Shelf(Path(folder, "partitions")))
        return SpreadMaterial(SpreadMaterial.normalise(generation, settings, job, job.scratch), job, settings).matcher(
            profile
        )
