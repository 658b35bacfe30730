"""The queues, and two sides next to each other."""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from recon.errors import NotFound
from recon.ledger.feedback import count_open
from recon.ledger.verdicts import read_log
from recon.pipeline.decide import with_effects
from recon.pipeline.lookup import persons_by_number
from recon.pipeline.review import Comparison, ask, compare, open_questions
from recon.reconstruct.questions import QUEUES
from recon.reports import Row
from recon.web.pages.labelling import unlabelled
from recon.web.pages.person import with_links
from recon.web.pages.verdicts import just_given
from recon.web.visit import UNKNOWN_ADDRESS, Reviewer, Visit

router = APIRouter()
# Each row of a comparison: the fields that it shows, and the features that colour it.
ROWS = {
    "name": (("name",), ("given", "middle_name", "surname", "prefix", "suffix", "patronym", "widow", "maiden_name")),
    "sex": (("sex",), ("sex",)),
    "birth": (("birth", "baptism", "born_about"), ("birth", "birth_records", "birth_year")),
    "birth_place": (("birth_place",), ("birthplace",)),
    "death": (("death", "burial", "death_place"), ("death", "lifespan")),
    "address": (("address",), ("address", "building")),
    "occupation": (("occupation",), ("occupation",)),
    "father": ((), ("father", "father_name")),
    "mother": ((), ("mother", "mother_name")),
    "parent": ((), ("parent", "parent_name", "generation")),
    "spouse": ((), ("spouse", "wedding", "partner_name")),
    "child": ((), ("child", "childbirth", "child_names")),
    "circle": ((), ("circle",)),
    "sources": ((), ("record", "era", "region", "timeline", "namesake", "tree", "tree_family")),
}


def _rows(comparison: Comparison) -> list[Row]:
    rows = []
    for name, (fields, features) in ROWS.items():
        seen = [row for row in comparison.explanation.features if row["feature"] in features]
        points = None if any(row["points"] is None for row in seen) else sum(row["points"] for row in seen)
        cells = [
            {"values": [row for row in side.values if row["field"] in fields], "persons": side.family.get(name, [])}
            for side in comparison.sides
        ]
        if seen or name == "sources" or any(cell["values"] or cell["persons"] for cell in cells):
            rows.append({"name": name, "cells": cells, "seen": seen, "points": points})
    return rows


def _comparison_page(visit: Visit, comparison: Comparison, **context: Any) -> Response:
    sides = [replace(side, members=with_links(visit, side.members)) for side in comparison.sides]
    return visit.page(
        "compare", sides=sides, why=comparison.explanation, rows=_rows(comparison), given=just_given(visit), **context
    )


@router.get("/review")
def queues(visit: Reviewer) -> Response:
    log = read_log(visit.site.ledger)
    counts = Counter(dict(open_questions(visit.edition, log)["queue"].value_counts().iter_rows()))
    effects = Counter(with_effects(visit.edition, log)["effect"])
    return visit.page(
        "queues",
        counts=counts,
        effects=effects,
        reports=count_open(visit.site.ledger),
        unlabelled=len(unlabelled(visit)),
    )


@router.get("/review/{queue}")
def question(visit: Reviewer, queue: str, skip: Annotated[int, Query(ge=0, le=10**9)] = 0) -> Response:
    if queue not in QUEUES:
        raise NotFound(UNKNOWN_ADDRESS)
    waiting = open_questions(visit.edition, read_log(visit.site.ledger)).filter(queue=queue)
    if skip >= waiting.height:
        return visit.page("queue_done", queue=queue, waiting=waiting.height, given=just_given(visit))
    asked = waiting.row(skip, named=True)
    child = None if asked["child"] is None else persons_by_number(visit.edition, [asked["child"]])[asked["child"]]
    return _comparison_page(
        visit, ask(visit.edition, asked), queue=queue, skip=skip, waiting=waiting.height, child=child
    )


@router.get("/compare")
def any_pair(visit: Reviewer, a: str, b: str) -> Response:
    return _comparison_page(visit, compare(visit.edition, a, b), queue=None, child=None)
