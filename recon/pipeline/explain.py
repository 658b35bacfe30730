"""`explain`: why two observations, or two persons, are or are not one person."""

from dataclasses import replace
from inspect import unwrap

import polars as pl

from recon.cluster.clusters import load_world
from recon.cluster.replay import replay
from recon.errors import InputError
from recon.ledger.generation import Generation
from recon.match import layout as at
from recon.match.explanation import feature_row, feature_rows
from recon.match.layout import World
from recon.match.outcomes import Outcome, Setting
from recon.match.score import THOROUGH, compare
from recon.match.sheet import new_sheet
from recon.pipeline.lookup import bare, describe_members, locate, members_of, persons_by_number
from recon.reports import Explanation, Row

_JOINED_BY_VERDICT = "A reviewer's verdict joins them."


def explain(generation: Generation, a: str, b: str) -> Explanation:
    one, other = side(generation, a), side(generation, b)
    if one["observation"] == other["observation"]:
        raise InputError("Both name the same observation or person. Give two, or use `recon show`.")
    world = load_world(generation.folder)
    is_pairwise, is_same = bool(world.settings[Setting.SCORES_PAIRS]), one["person"] == other["person"]
    threshold = generation.run["rounds"][-1]["threshold"]
    found = Explanation(
        _described(generation, one), _described(generation, other), is_same, "", None, threshold, [], None, None, False
    )
    if is_pairwise or not is_same:
        found = _scored(world, one["pool"], other["pool"], found)
    if is_pairwise:
        found = _adjusted(generation, world, one["pool"], other["pool"], found)
    if generation.has_table("bridges") and (is_pairwise or not is_same):
        found = _bridged(generation, world, one["pool"], other["pool"], found)
    if generation.run["closure"]:
        return replace(found, reason=f"{'Supplied links join' if is_same else 'No link that was followed joins'} them.")
    if not is_same:
        return _kept_apart(generation, one["person"], other["person"], found, is_pairwise)
    merge = meeting(generation, one, other)[0]
    found = _joined_as_pairs(found) if is_pairwise else _merged(generation, merge, found)
    return replace(found, reason=_JOINED_BY_VERDICT, is_verdict=True) if merge.get("is_verdict") else found


def side(generation: Generation, iri: str) -> Row:
    """An observation's numbers, its `row`, and its person's `members`. A person is represented by their first."""
    members = members_of(generation, locate(generation, iri)[0])
    named = members.filter(iri=bare(iri))
    row = (named if named.height else members).head(1)
    return row.select("observation", "person", "pool").row(0, named=True) | {"row": row, "members": members}


def meeting(generation: Generation, one: Row, other: Row) -> tuple[Row, set[int], set[int]]:
    """The merge that brought two members of a person together, and the pool of each just before it.

    A cohort split can cut the chain of merges. Then there is no merge, and each stands alone.
    """
    a, b = one["observation"], other["observation"]
    for merge, kept, absorbed in replay(generation.rows("merges", "person", [one["person"]])):
        for own, theirs in ((kept, absorbed), (absorbed, kept)):
            if a in own and b in theirs:
                return merge, own, theirs
    return {}, {a}, {b}


def _of_pair(generation: Generation, table: str, a: int, b: int) -> pl.DataFrame:
    return generation.rows(table, "a", [min(a, b)]).filter(b=max(a, b))


def _described(generation: Generation, found: Row) -> Row:
    person = {"person": _person_iri(generation, found["person"]), "members": found["members"].height}
    return describe_members(generation, found["row"])[0] | person


def _person_iri(generation: Generation, person: int) -> str:
    return str(persons_by_number(generation, [person])[person]["iri"])


def _scored(world: World, a: int, b: int, blank: Explanation) -> Explanation:
    sheet = new_sheet()
    score = int(unwrap(compare)(world, min(a, b), max(a, b), sheet, THOROUGH))
    rule = next((Outcome(outcome).label for outcome, points in sheet.tolist() if points == at.REJECTED), None)
    return replace(
        blank, score=None if rule else score / at.BIT, features=feature_rows(sheet.ravel().tolist()), rule=rule
    )


def _merged(generation: Generation, merge: Row, blank: Explanation) -> Explanation:
    threshold = generation.run["rounds"][merge["round"] - 1]["threshold"]
    reason = (
        f"They came together in round {merge['round']}, when a pool of {merge['kept_size']} and a pool of "
        f"{merge['absorbed_size']} scored {merge['score'] / at.BIT:g} against a threshold of {threshold:g}."
    )
    features = feature_rows(merge["sheet"])
    return replace(blank, reason=reason, score=merge["score"] / at.BIT, threshold=threshold, features=features)


def _adjusted(generation: Generation, world: World, a: int, b: int, found: Explanation) -> Explanation:
    """What the method of pairs did to a score after the first round."""
    rows = _of_pair(generation, "adjusted", a, b)
    if rows.is_empty():
        return found
    features, bonus = found.features, Outcome.SECOND_ORDER__RELATIVES_ACCEPTED
    if rows["is_second_order"].item():
        features = [row for row in features if row["feature"] != "namesake"] + [
            feature_row(bonus, int(world.points[bonus, at.POINTS]))
        ]
    rule = "initials: too many names fit them" if rows["is_ambiguous"].item() else None
    return replace(found, score=rows["score"].item() / at.BIT, features=features, rule=rule)


def _bridged(generation: Generation, world: World, a: int, b: int, found: Explanation) -> Explanation:
    rows = _of_pair(generation, "bridges", a, b)
    if rows.is_empty() or found.rule:
        return found
    bridge = rows.row(0, named=True)
    outcomes = [Outcome(bridge["bridge"]), *[Outcome.TREE_FAMILY__FILLS_A_GAP] * bridge["has_context"]]
    added = [feature_row(outcome, int(world.points[outcome, at.POINTS])) for outcome in outcomes]
    is_clamped = not bridge["is_supported"] and bridge["raw"] < found.threshold * at.BIT <= bridge["raw"] + sum(
        world.points[outcomes, at.POINTS]
    )
    rule = "tree: no date or relative supports it" if is_clamped else None
    return replace(found, score=bridge["score"] / at.BIT, features=found.features + added, rule=rule)


def _joined_as_pairs(found: Explanation) -> Explanation:
    is_edge = found.score is not None and found.score >= found.threshold
    reason = (
        f"They score {found.score:g} against a threshold of {found.threshold:g}."
        if is_edge
        else "They are joined through other members."
    )
    return replace(found, reason=reason)


def _kept_apart(generation: Generation, a: int, b: int, found: Explanation, is_pairwise: bool) -> Explanation:
    noted = _of_pair(generation, "refused" if is_pairwise else "grey_zone", a, b)
    if is_pairwise and noted.height and not found.rule and (found.score or 0) >= found.threshold:
        found = replace(found, rule=Outcome(noted["rule"].item()).label)
    if found.rule == Outcome.RECORD__JUDGED_DIFFERENT.label:
        return replace(found, reason="A reviewer's verdict keeps them apart.", is_verdict=True)
    if found.rule or found.score is None:
        return replace(found, reason=f"A rule keeps them apart ({found.rule}).")
    scores = f"{'They' if is_pairwise else 'Their two persons'} score {found.score:g}"
    if found.score < found.threshold:
        return replace(found, reason=f"{scores}, below the threshold of {found.threshold:g}.")
    if not is_pairwise and noted.select(pl.col("rival").is_not_null().any()).item():
        rival = _person_iri(generation, noted["rival"].item())
        return replace(
            found, rival=rival, reason=f"{scores}, but a rival fits about as well, and both cannot be right: {rival}"
        )
    if is_pairwise:
        return replace(found, reason=f"{scores}, but they share no block, or were split as cohorts.")
    why = "they reached that only with the last round's merges" if noted.height else "they shared no block"
    return replace(found, reason=f"{scores}, but {why}.")
