"""Giving, listing, undoing and downloading verdicts."""

import io
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Form, Response

from recon.export.verdict_files import write_annotations, write_verdict_table
from recon.ledger.verdicts import UNDO, read_log
from recon.pipeline import decide
from recon.pipeline.lookup import persons_by_number
from recon.pipeline.review import with_persons
from recon.reconstruct.columns import STATED_NAME
from recon.reports import Row, Verdict
from recon.web.pages.search import PER_PAGE, PageNumber
from recon.web.visit import Reviewer, Visit

router = APIRouter()
Field = Annotated[str, Form()]


def described(visit: Visit, log: pl.DataFrame) -> list[Row]:
    """Entries with their effects, and as `sides` the name of each side and its person."""
    if log.is_empty():
        return []
    log = with_persons(visit.edition, decide.with_effects(visit.edition, log))
    persons = persons_by_number(visit.edition, pl.concat([log["person_a"], log["person_b"]]).drop_nulls().to_list())
    firsts = visit.edition.table("observations").filter(
        pl.col("iri").is_in([side[0] for end in "ab" for side in log[end]])
    )
    names = dict(firsts.select("iri", name=STATED_NAME).collect().iter_rows())
    return [
        row
        | {
            "sides": [
                {
                    "name": names.get(row[end][0], row[end][0]),
                    "size": len(row[end]),
                    "person": persons.get(row[f"person_{end}"]),
                }
                for end in "ab"
            ]
        }
        for row in log.to_dicts()
    ]


def just_given(visit: Visit) -> Row | None:
    """The entry that the form before this page added."""
    if not (visit.reviewer and (number := visit.request.query_params.get("given"))):
        return None
    found = read_log(visit.site.ledger).filter(pl.col("number").cast(pl.String) == number, ~pl.col("is_undone"))
    return next(iter(found.to_dicts()), None)


def _back(visit: Visit, address: str, given: Verdict) -> Response:
    return visit.go(f"{address or visit.url('/verdicts')}{'&' if '?' in address else '?'}given={given.number}")


@router.get("/verdicts")
def overview(visit: Reviewer, effect: str = "", page: PageNumber = 1) -> Response:
    log = read_log(visit.site.ledger).filter(pl.col("verdict") != UNDO).reverse()
    effects = decide.with_effects(visit.edition, log)["effect"]
    chosen = log.filter(effects == effect) if effect else log
    return visit.page(
        "verdicts",
        verdicts=described(visit, chosen.slice((page - 1) * PER_PAGE, PER_PAGE)),
        counts=dict(sorted(effects.value_counts().iter_rows())),
        effect=effect,
        total=chosen.height,
        page=page,
        per_page=PER_PAGE,
        given=just_given(visit),
    )


@router.post("/verdicts")
def give(visit: Reviewer, verdict: Field, a: Field, b: Field, note: Field = "", next: Field = "") -> Response:
    return _back(
        visit,
        next,
        decide.decide(visit.edition, visit.site.ledger, verdict, a.split(" "), b.split(" "), visit.reviewer, note),
    )


@router.post("/verdicts/{number}/undo")
def undo(visit: Reviewer, number: int, next: Field = "") -> Response:
    return _back(visit, next, decide.undo(visit.edition, visit.site.ledger, number, visit.reviewer, ""))


@router.get("/verdicts.{extension}")
def download(visit: Reviewer, extension: Literal["csv", "jsonld"]) -> Response:
    write, kind = (
        (write_verdict_table, "text/csv") if extension == "csv" else (write_annotations, "application/ld+json")
    )
    write(read_log(visit.site.ledger), output := io.BytesIO())
    return Response(
        output.getvalue(), 200, {"Content-Disposition": f'attachment; filename="verdicts.{extension}"'}, kind
    )
