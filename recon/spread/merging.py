"""A round's merges over shards. Each connected group of edges goes whole to one task, with its rivals."""

from collections import Counter
from functools import partial

import numpy as np
import polars as pl

from recon.cluster.components import components_of
from recon.cluster.merge import merge_round, weakest_rival
from recon.cluster.round_log import RoundLog
from recon.match.candidates import Edges
from recon.match.layout import Array
from recon.match.roster import is_first_of_its_label
from recon.spread.crew import Crew
from recon.spread.shards import Shards
from recon.spread.shelf import Shelf

_score = pl.col("score")


def merge_in_parts(shards: Shards, edges: Shelf, threshold: int, task_of: Array, crew: Crew) -> RoundLog:
    """A group goes to the task of its first pool."""
    work, tasks = edges.beside(), len(edges.parts("edges"))
    tried = (edges.get("edges", part).filter(_score >= threshold) for part in range(tasks))
    group = components_of(len(task_of), ((table["a"].to_numpy(), table["b"].to_numpy()) for table in tried))
    task_of_group = task_of[is_first_of_its_label(group)]
    work.put_array("task_of", np.where(np.bincount(group) > 1, task_of_group, -1)[group])
    crew.each(partial(_send_edges, shards, edges, work, threshold), tasks)
    shards.deliver(work, crew)
    refused = crew.each(partial(_merge, shards, work, threshold), tasks)
    merges, rivalled = (work.scan(name).collect() for name in ("merges", "rivalled"))
    work.drop()
    return RoundLog(
        merges[np.argsort(group[merges["kept"].to_numpy()], kind="stable")], rivalled, sum(refused, Counter())
    )


def _send_edges(shards: Shards, edges: Shelf, work: Shelf, threshold: int, part: int) -> None:
    known = edges.get("edges", part).filter(_score >= weakest_rival(shards.profile.settings(), threshold))
    task_of = work.array("task_of")
    sent = pl.concat(known.with_columns(to=task_of[known[end].to_numpy()]) for end in "ab").filter(pl.col("to") >= 0)
    work.send("edges", part, sent := sent.unique())
    shards.ask(work, part, pl.concat(sent.select(task="to", pool=end) for end in "ab"))


def _merge(shards: Shards, work: Shelf, threshold: int, task: int) -> Counter[str]:
    world, numbers = shards.excerpt(work, task)
    known = Edges.of(work.receive("edges", task).unique().sort("a", "b")).among(numbers)
    board = merge_round(world, len(numbers), known.where(known.score >= threshold), known, threshold, shards.threads)
    merges, rivalled, refused = RoundLog.of(board).renumbered(numbers)
    work.put("merges", task, merges)
    work.put("rivalled", task, rivalled)
    return refused
