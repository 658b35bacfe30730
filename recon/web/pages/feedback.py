"""Visitors' reports of errors and requests for removal, and their queue."""

import time
from collections import deque
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Path, Response

from recon.errors import InputError
from recon.ledger.feedback import add_feedback, count_open, mark_handled, read_feedback
from recon.pipeline.decide import LONGEST_NAME, checked_note
from recon.pipeline.lookup import locate, persons_by_number
from recon.pipeline.stages import now
from recon.pipeline.withdraw import withdraw
from recon.web.pages.search import PER_PAGE, PageNumber
from recon.web.pages.verdicts import Field
from recon.web.visit import Anyone, Reviewer

router = APIRouter()
MOST_PER_HOUR = 20


class Senders:
    """The addresses of the latest reports. They are never stored."""

    def __init__(self) -> None:
        self._latest: deque[tuple[float, str]] = deque(maxlen=10_000)

    def admit(self, address: str) -> None:
        since = time.monotonic() - 3600
        if sum(sender == address and when > since for when, sender in list(self._latest)) >= MOST_PER_HOUR:
            raise HTTPException(429, "You have sent many reports. Try again in an hour.", {"Retry-After": "3600"})
        self._latest.append((time.monotonic(), address))


@router.post("/reports")
def send(
    visit: Anyone,
    person: Field,
    kind: Annotated[Literal["error", "removal"], Form()],
    message: Field = "",
    contact: Field = "",
) -> Response:
    number = locate(visit.edition, person)[0]
    about, message = persons_by_number(visit.edition, [number])[number], checked_note(message)
    if not message or len(contact) > LONGEST_NAME:
        raise InputError("A report needs a message, and a contact has at most 200 characters.")
    if not visit.reviewer:
        visit.request.app.state.senders.admit(visit.request.client.host if visit.request.client else "")
    add_feedback(visit.site.ledger, kind, about["id"], about["name"], message, checked_note(contact), now())
    return visit.go(visit.url(f"/doc/person/{about['id']}", sent=1))


@router.get("/reports")
def queue(visit: Reviewer, page: PageNumber = 1) -> Response:
    rows = read_feedback(visit.site.ledger, (page - 1) * PER_PAGE, PER_PAGE + 1)
    total = (page - 1) * PER_PAGE + len(rows)
    return visit.page(
        "reports",
        reports=rows[:PER_PAGE],
        waiting=count_open(visit.site.ledger),
        total=total,
        page=page,
        per_page=PER_PAGE,
    )


@router.post("/reports/{number}/handled")
def handled(visit: Reviewer, number: Annotated[int, Path(ge=1, le=10**12)]) -> Response:
    mark_handled(visit.site.ledger, number, visit.reviewer or "", now())
    return visit.go(visit.url("/reports"))


@router.post("/reports/{number}/withdraw")
def withdrawn(visit: Reviewer, number: Annotated[int, Path(ge=1, le=10**12)], person: Field) -> Response:
    withdraw(visit.site.settings, [person], visit.reviewer, f"report {number}")
    return handled(visit, number)
