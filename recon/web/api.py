"""The JSON API. Its OpenAPI description is made from these functions."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from recon.ledger.verdicts import read_log
from recon.pipeline import decide
from recon.pipeline.search import Search, find
from recon.reports import Found, Life, Verdict
from recon.web.pages.person import life_with_links
from recon.web.visit import Anyone, Reviewer

router = APIRouter(prefix="/api")
_TOKEN = [Depends(HTTPBearer(auto_error=False, description="A reviewer's token. A private server needs none."))]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Year = Annotated[int | None, Query(ge=0, le=9999)]


class Remark(BaseModel):
    note: str = ""


class NewVerdict(Remark):
    verdict: Literal["same", "different", "unsure"]
    a: str | list[str] = Field(description="The IRI of an observation or a person, or several.")
    b: str | list[str]


@router.get("/search")
def search(
    visit: Anyone,
    q: str = "",
    place: str = "",
    first_year: Year = None,
    last_year: Year = None,
    sort: Literal["match", "confidence", "name", "birth"] = "match",
    offset: Offset = 0,
    limit: Limit = 20,
) -> Found:
    """Persons by name in any spelling, by place, and by the years in which they lived."""
    return find(visit.edition, visit.site.lexicon, Search(q, place, first_year, last_year, sort), offset, limit)


@router.get("/persons/{id}")
def person(visit: Anyone, id: str) -> Life:
    """A life, by the last part of the person's IRI. A retired id gives its successor."""
    return life_with_links(visit, id)


@router.get("/verdicts", dependencies=_TOKEN)
def verdicts(visit: Reviewer, offset: Offset = 0, limit: Limit = 100) -> list[Verdict]:
    """The log of verdicts, oldest first."""
    return decide.as_verdicts(decide.with_effects(visit.edition, read_log(visit.site.ledger).slice(offset, limit)))


@router.post("/verdicts", status_code=201, dependencies=_TOKEN)
def add_verdict(visit: Reviewer, new: NewVerdict) -> Verdict:
    """Records a verdict. It is on disk when the answer comes, and the next `recon link` applies it."""
    a, b = ([side] if isinstance(side, str) else side for side in (new.a, new.b))
    return decide.decide(visit.edition, visit.site.ledger, new.verdict, a, b, visit.reviewer, new.note)


@router.post("/verdicts/{number}/undo", status_code=201, dependencies=_TOKEN)
def undo_verdict(visit: Reviewer, number: int, remark: Remark | None = None) -> Verdict:
    """Withdraws a verdict, by adding an entry that says so."""
    return decide.undo(visit.edition, visit.site.ledger, number, visit.reviewer, remark.note if remark else "")
