"""The stages `normalise` and `match`: from extracted statements to clusters."""

from functools import partial

from recon.cluster.clusters import Clusters
from recon.cluster.pairs import cluster_pairs
from recon.cluster.rounds import cluster_pools
from recon.ledger.generation import write_table
from recon.match.compiler import is_compiled
from recon.pipeline.material import Material, SpreadMaterial, WholeMaterial
from recon.pipeline.run import Run
from recon.spread.job import Job
from recon.spread.partitions import Partitions
from recon.spread.shelf import Shelf


def normalised(run: Run, job: Job) -> Material:
    """What the checkpoint has, if that is in as many parts as this job needs."""
    checkpoints, settings, parts = run.checkpoints, run.settings, job.plan.parts
    kept, in_parts = Partitions(Shelf(checkpoints.of("normalise"))), "" if parts == 1 else f", in {parts} parts"
    if checkpoints.notes("normalise") != {"parts": parts}:
        message = f"Normalising names, dates and places{in_parts}"
        with run.stages.timed("match", message, 0.02), checkpoints.doing("normalise") as (_, notes):
            notes["parts"] = parts
            if job.plan.is_whole:
                whole = WholeMaterial.read(run.loaded, settings, run.verdicts)
                if run.can_resume:
                    kept.write(0, whole.observations)
                return whole
            SpreadMaterial.normalise(run.loaded, settings, job, kept.shelf)
    if job.plan.is_whole:
        return WholeMaterial(kept.read(0), settings, run.verdicts)
    return SpreadMaterial(kept, job, settings, run.verdicts)


def match(run: Run, material: Material) -> Clusters:
    profile, same, trees = run.profile, material.pairs.filter("is_same"), dict[str, int]()
    note = "" if is_compiled() else " (compiling the matcher first, which takes 15 to 45 seconds, once)"

    def report(text: str, share: float) -> None:
        run.stages.tell(f"Matching: {text}", 0.13 + 0.17 * share)

    with run.stages.timed("match", f"Blocking {material.index['is_person'].sum():,} observations{note}", 0.08):
        find_anchors = material.anchor_finder(run.loaded, profile, trees) if run.uses_trees else None
        if profile.scores_pairs:
            clusters = cluster_pairs(partial(material.matcher, profile), same, find_anchors, report)
        else:
            clusters = cluster_pools(partial(material.contest, profile), same, find_anchors, report)
    clusters.statistics["trees"] = trees
    return clusters


def keep_clusters(run: Run, material: Material, clusters: Clusters, is_for_publishing: bool = True) -> None:
    """As the tables of a generation, so that the later stages need not hold them."""
    with run.stages.timed("write", "Writing the clusters", 0.3), run.checkpoints.doing("match") as (folder, notes):
        notes |= clusters.statistics
        for name, table in (
            clusters.tables | {"members": clusters.members, "effects": material.effects(clusters)}
        ).items():
            write_table(folder, name, table)
        if is_for_publishing:
            clusters.save_world(folder)
