"""The method of pairs, which is the Gouda paper's: score once, cluster under guards, then split cohorts."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from recon.cluster import merge, verdicts
from recon.cluster.bridges import AnchorFinder, find_bridges, with_bridges
from recon.cluster.clusters import Clusters, save_world
from recon.cluster.cohorts import split_cohorts
from recon.cluster.components import components
from recon.cluster.round_log import count_refusals
from recon.match import layout as at
from recon.match.candidates import Edges, outcomes_of, sheets_of
from recon.match.layout import Array
from recon.match.matcher import Matcher
from recon.match.outcomes import FEATURE_COUNT, Outcome, Setting
from recon.match.tables import fact_table, top_forms
from recon.normalise.dates import YEAR

_a, _b, _score = pl.col("a"), pl.col("b"), pl.col("score")


def cluster_pairs(
    new_matcher: Callable[[], Matcher],
    same: pl.DataFrame,
    find_anchors: AnchorFinder | None,
    report: Callable[[str, float], None],
) -> Clusters:
    """A "same" verdict is an edge that goes before all others."""
    matcher, tables = new_matcher(), {}
    profile, world, count = matcher.profile, matcher.world, matcher.count
    threshold, highest = profile.rounds[-1].threshold, int(world.settings[Setting.HIGHEST_POINTS])
    report("scoring pairs", 0)
    scored, compared = matcher.score(matcher.blocks(profile.passes))
    edges = _with_second_order(matcher, scored.table(), threshold).with_columns(bonus=pl.lit(0, pl.Int32))
    if find_anchors:
        report("family trees", 0.5)
        bridges = find_bridges(matcher, find_anchors(matcher.pool_of[:count]), edges.drop("bonus"))
        tables["bridges"] = bridges = bridges.with_columns(_score.clip(upper_bound=highest))
        edges = with_bridges(edges.drop("bonus"), bridges).with_columns(pl.col("is_second_order").fill_null(False))
    edges = _with_ambiguity(matcher, edges, threshold)
    forced = verdicts.forced_edges(same, matcher.pool_of, highest + 1)
    confirmed = forced.table().unique(maintain_order=True).with_columns(bonus=pl.lit(0, pl.Int32))
    unjudged = edges.filter(_score >= threshold).join(confirmed, on=["a", "b"], how="anti", maintain_order="left")
    accepted = pl.concat([confirmed, unjudged.select(confirmed.columns)])
    report(f"clustering {accepted.height:,} edges", 0.7)
    archival = Edges.of(accepted.filter(_score - pl.col("bonus") >= threshold))
    board = merge.merge_round(
        world, count, Edges.of(accepted), archival, threshold, matcher.threads, accepted["bonus"].to_numpy()
    )
    joined = merge.labels_after(board, count)
    pools = world.pools[:count]
    years = np.where(
        pools[:, at.BORN_SUPPORT] > 0, (pools[:, at.BORN_FIRST] + pools[:, at.BORN_LAST]) // (2 * YEAR), -1
    )
    accepted = accepted.with_columns(_score.clip(upper_bound=highest))
    cohort = split_cohorts(joined, years, accepted, profile.values["pairs"])
    kept = forced.where(joined[forced.a] == joined[forced.b])
    person = components(int(cohort.max()) + 1, cohort[kept.a], cohort[kept.b])[cohort]
    doubts = edges.filter(_score >= profile.thresholds["grey_zone"], _score < threshold)
    persons = int(person.max()) + 1
    statistics = {
        "rounds": [
            {"threshold": threshold / at.BIT, "compared": compared, "merged": count - persons, "pools": persons}
        ],
        "blocks": dict(matcher.block_tally),
        "refused": dict(
            (count_refusals(board) + Counter({"cohorts split off": persons - int(joined.max()) - 1})).most_common()
        ),
    }
    merges = verdicts.confirm(_merges(matcher, board, person, highest), same, person)
    best_doubts = _between_persons(doubts.with_columns(one="a", other="b"), person).sort(
        "a", "b", -_score, "one", "other"
    )
    grey_zone = best_doubts.group_by("a", "b", maintain_order=True).agg(
        pl.col("score", "one", "other").first(), pl.col("is_ambiguous").any(), chance=_score.first() / highest
    )
    tables |= {
        "merges": matcher.as_observations(merges, "absorbed", "kept").sort("person", maintain_order=True),
        "grey_zone": matcher.as_observations(grey_zone, "one", "other"),
        "adjusted": edges.filter(pl.col("is_second_order") | pl.col("is_ambiguous")),
        "refused": _between_persons(merge.refused_edges(board), person).group_by("a", "b").agg(pl.col("rule").min()),
    }
    members = _confidences(accepted, person, highest).with_columns(
        observation=matcher.observations, person=person, pool=np.arange(count, dtype=np.int32)
    )
    return Clusters(
        members,
        tables,
        partial(save_world, world, len(matcher.first_member)),
        statistics,
        verdicts.refusals(same, forced, board),
    )


def _merges(matcher: Matcher, board: merge.Board, person: Array, highest: int) -> pl.DataFrame:
    """The edges that hold each person together, in the columns that the method of pools has."""
    is_kept = (board.log[:, merge.FATE] == merge.MERGED) & (person[board.edges[:, 0]] == person[board.edges[:, 1]])
    (a, b, score, _), log = board.edges[is_kept].T, board.log[is_kept]
    sheets = sheets_of(matcher.world, a, b, range(FEATURE_COUNT), matcher.threads).reshape(len(a), 2 * FEATURE_COUNT)
    sizes = {"kept_size": log[:, merge.KEPT_SIZE], "absorbed_size": log[:, merge.ABSORBED_SIZE]}
    merges = pl.DataFrame({"kept": a, "absorbed": b, "score": np.minimum(score, highest), "sheet": sheets} | sizes)
    return merges.with_columns(person=person[a], round=1, chance=_score / highest)


def _with_second_order(matcher: Matcher, edges: pl.DataFrame, threshold: int) -> pl.DataFrame:
    """A bonus where the partners, parents or children of a pair are an accepted pair. It lifts the namesake penalty."""
    world, accepted, supported = matcher.world, edges.filter(_score >= threshold), []
    for kinds in ((at.SPOUSE,), (at.CHILD,), (at.FATHER, at.MOTHER, at.PARENT)):
        kin = pl.concat(fact_table(world, matcher.count, kind) for kind in kinds).select("pool", "value").lazy()
        pairs = accepted.lazy().join(kin, left_on="a", right_on="value").join(kin, left_on="b", right_on="value")
        supported.append(
            pairs.select(a=pl.min_horizontal("pool", "pool_right"), b=pl.max_horizontal("pool", "pool_right"))
        )
    marks = pl.concat(supported).unique().with_columns(is_second_order=True).collect()
    edges = edges.join(marks, on=["a", "b"], how="left", maintain_order="left").with_columns(
        pl.col("is_second_order").fill_null(False)
    )
    lifted = edges["is_second_order"].arg_true().to_numpy()
    scores, penalty = edges["score"].to_numpy(writable=True), Outcome.NAMESAKE__SOURCES_FAR_APART
    is_penalised = (
        outcomes_of(world, edges["a"].to_numpy()[lifted], edges["b"].to_numpy()[lifted], penalty, matcher.threads)
        == penalty
    )
    scores[lifted] += (
        world.points[Outcome.SECOND_ORDER__RELATIVES_ACCEPTED, at.POINTS]
        - is_penalised * world.points[penalty, at.POINTS]
    )
    return edges.with_columns(score=np.minimum(scores, world.settings[Setting.HIGHEST_POINTS]).astype(np.int32))


def _with_ambiguity(matcher: Matcher, edges: pl.DataFrame, threshold: int) -> pl.DataFrame:
    """Where too many written-out names compete for one surname's initials, all those pairs go to the grey zone."""
    world = matcher.world
    given, surname = (top_forms(world, matcher.count, column) for column in (at.TOP_GIVEN, at.TOP_SURNAME))
    is_short = (given >= 0) & (world.words[world.forms[given, 0], at.IS_INITIAL] > 0)
    a, b = edges["a"].to_numpy(), edges["b"].to_numpy()
    rows = np.flatnonzero((is_short[a] != is_short[b]) & (edges["score"].to_numpy() >= threshold))
    short, full = np.where(is_short[a[rows]], a[rows], b[rows]), np.where(is_short[a[rows]], b[rows], a[rows])
    contest = pl.DataFrame({"initials": given[short], "surname": surname[short], "name": given[full]})
    names = contest.select(pl.col("name").n_unique().over("initials", "surname")).to_series().to_numpy()
    is_ambiguous = np.zeros(edges.height, bool)
    is_ambiguous[rows[names > matcher.profile.values["pairs"]["most_names_for_initials"]]] = True
    return edges.with_columns(is_ambiguous=is_ambiguous).with_columns(
        score=pl.when("is_ambiguous").then(threshold - at.BIT).otherwise(_score)
    )


def _between_persons(edges: pl.DataFrame, person: Array) -> pl.DataFrame:
    a, b = person[edges["a"].to_numpy()], person[edges["b"].to_numpy()]
    return edges.with_columns(a=np.minimum(a, b), b=np.maximum(a, b)).filter(_a != _b)


def _confidences(accepted: pl.DataFrame, person: Array, highest: int) -> pl.DataFrame:
    """Each member's mean and weakest edge to its fellow members."""
    inside = accepted.filter(person[accepted["a"].to_numpy()] == person[accepted["b"].to_numpy()])
    ends = pl.concat(inside.select("score", member=end) for end in ("a", "b"))
    scores = ends.group_by("member").agg(confidence=_score.mean() / highest, weakest=_score.min() / highest)
    members = pl.DataFrame({"member": np.arange(len(person), dtype=np.int32)})
    return members.join(scores, on="member", how="left", maintain_order="left").drop("member")
