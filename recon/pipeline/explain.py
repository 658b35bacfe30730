"""`explain`: why two observations, or two persons, are or are not one person."""

from dataclasses import replace
from inspect import unwrap

import numpy as np
import polars as pl

from recon.cluster.clusters import load_world
from recon.config import Settings
from recon.errors import InputError
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.match import layout as at
from recon.match.layout import Array, World
from recon.match.outcomes import Outcome, Setting
from recon.match.score import THOROUGH, compare
from recon.match.sheet import new_sheet
from recon.pipeline.lookup import describe_members, locate
from recon.reports import Explanation, Row
from recon.vocab import Minter


def explain(settings: Settings, a: str, b: str) -> Explanation:
    with StoreFolder(settings.store).reading() as generation:
        one, other = _side(generation, a), _side(generation, b)
        if one["observation"] == other["observation"]:
            raise InputError("Both name the same observation or person. Give two, or use `recon show`.")
        world = load_world(generation.folder)
        is_pairwise, is_same = bool(world.settings[Setting.SCORES_PAIRS]), one["person"] == other["person"]
        sides = [side["described"] for side in (one, other)]
        blank = Explanation(
            sides[0], sides[1], is_same, "", None, generation.run["rounds"][-1]["threshold"], [], None, None
        )
        if is_same and not is_pairwise:
            return _merged(generation, one, other, blank)
        found = _scored(world, one["pool"], other["pool"], blank)
        if is_pairwise:
            found = _adjusted(generation, world, one["pool"], other["pool"], found)
        return (
            _joined_as_pairs(found)
            if is_same
            else _kept_apart(generation, one["person"], other["person"], found, is_pairwise)
        )


def _side(generation: Generation, iri: str) -> Row:
    """A person is represented by their first observation."""
    person, _ = locate(generation, iri)
    members = generation.table("observations").filter(person=person).collect()
    named = members.filter(iri=iri.strip().strip("<>"))
    row = (named if named.height else members).head(1)
    described = describe_members(row.lazy())[0] | {"person": _person_iri(generation, person), "members": members.height}
    return row.select("observation", "person", "pool").row(0, named=True) | {"described": described}


def _person_iri(generation: Generation, person: int) -> str:
    found = generation.table("persons").filter(person=person).select("id").collect()
    return f"{Minter(generation.run['base_iri']).persons}{found.item()}"


def _feature(outcome: Outcome, points: int) -> Row:
    return {
        "feature": outcome.feature,
        "outcome": outcome.level,
        "points": None if points == at.REJECTED else points / at.BIT,
    }


def _features(sheet: Array) -> list[Row]:
    return [_feature(Outcome(outcome), points) for outcome, points in sheet.tolist() if outcome]


def _scored(world: World, a: int, b: int, blank: Explanation) -> Explanation:
    sheet = new_sheet()
    score = int(unwrap(compare)(world, min(a, b), max(a, b), sheet, THOROUGH))
    features = _features(sheet)
    rule = next(
        (f"{row['feature']}: {row['outcome']}".replace("_", " ") for row in features if row["points"] is None), None
    )
    return replace(blank, score=None if rule else score / at.BIT, features=features, rule=rule)


def _merged(generation: Generation, one: Row, other: Row, blank: Explanation) -> Explanation:
    """Replays the person's merges up to the one that brought the two together."""
    pools: dict[int, set[int]] = {}
    for merge in generation.table("merges").filter(person=one["person"]).collect().iter_rows(named=True):
        kept, absorbed = (pools.setdefault(merge[side], {merge[side]}) for side in ("kept", "absorbed"))
        kept |= absorbed
        pools |= dict.fromkeys(absorbed, kept)
        if {one["observation"], other["observation"]} <= kept:
            break
    threshold = generation.run["rounds"][merge["round"] - 1]["threshold"]
    reason = (
        f"They came together in round {merge['round']}, when a pool of {merge['kept_size']} and a pool of "
        f"{merge['absorbed_size']} scored {merge['score'] / at.BIT:g} against a threshold of {threshold:g}."
    )
    features = _features(np.reshape(merge["sheet"], (-1, 2)))
    return replace(blank, reason=reason, score=merge["score"] / at.BIT, threshold=threshold, features=features)


def _adjusted(generation: Generation, world: World, a: int, b: int, found: Explanation) -> Explanation:
    """What the method of pairs did to a score after the first round."""
    rows = generation.table("adjusted").filter(a=min(a, b), b=max(a, b)).collect()
    if rows.is_empty():
        return found
    features, bonus = found.features, Outcome.SECOND_ORDER__RELATIVES_ACCEPTED
    if rows["is_second_order"].item():
        features = [row for row in features if row["feature"] != "namesake"] + [
            _feature(bonus, int(world.points[bonus, at.POINTS]))
        ]
    rule = "initials: too many names fit them" if rows["is_ambiguous"].item() else None
    return replace(found, score=rows["score"].item() / at.BIT, features=features, rule=rule)


def _joined_as_pairs(found: Explanation) -> Explanation:
    is_edge = found.score is not None and found.score >= found.threshold
    reason = (
        f"They score {found.score:g} against a threshold of {found.threshold:g}."
        if is_edge
        else "They are joined through other members."
    )
    return replace(found, reason=reason)


def _kept_apart(generation: Generation, a: int, b: int, found: Explanation, is_pairwise: bool) -> Explanation:
    noted = generation.table("refused" if is_pairwise else "grey_zone").filter(a=min(a, b), b=max(a, b)).collect()
    if is_pairwise and noted.height and not found.rule and (found.score or 0) >= found.threshold:
        found = replace(found, rule=f"guard: {Outcome(noted['guard'].item()).level}".replace("_", " "))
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
