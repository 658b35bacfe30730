"""The calibration sample as a queue. It is blind: no score, no colours, and no way to the persons."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Response

from recon.errors import NotFound
from recon.ledger.labels import PERSON, add_labels, all_labels, last_sample
from recon.pipeline.stages import now
from recon.web.pages.verdicts import Field
from recon.web.visit import Reviewer, Visit

router = APIRouter()


def _pairs(visit: Visit) -> list[dict[str, Any]]:
    return list((last_sample(visit.site.ledger) or {}).get("pairs", ()))


def unlabelled(visit: Visit) -> list[dict[str, Any]]:
    done = set(all_labels(visit.site.ledger).filter(kind=PERSON)["id"])
    return [pair for pair in _pairs(visit) if pair["id"] not in done]


@router.get("/review/sample")
def next_pair(visit: Reviewer, pair: str = "", last: str = "") -> Response:
    """`pair` asks one again, and `last` is the one that was just labelled."""
    waiting = unlabelled(visit)
    shown = next((each for each in _pairs(visit) if each["id"] == pair), None) if pair else next(iter(waiting), None)
    return visit.page(
        "labelling", pair=shown and {name: shown[name] for name in ("id", "a", "b")}, waiting=len(waiting), last=last
    )


@router.post("/review/sample")
def label_pair(
    visit: Reviewer, pair: Field, verdict: Annotated[Literal["same", "different", "unsure"], Form()]
) -> Response:
    if all(each["id"] != pair for each in _pairs(visit)):
        raise NotFound("That pair is not in the last sample.")
    add_labels(visit.site.ledger, {pair: verdict}, visit.reviewer or "", PERSON, now())
    return visit.go(visit.url("/review/sample", last=pair))
