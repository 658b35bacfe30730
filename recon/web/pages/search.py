"""The front page: search and browse."""

import re
from typing import Annotated

from fastapi import APIRouter, Query, Response

from recon.errors import InputError
from recon.pipeline.lookup import locate, persons_by_number
from recon.pipeline.search import SORTS, Search, find
from recon.reports import Row
from recon.web.visit import Anyone, Visit

router = APIRouter()
PER_PAGE = 25
PageNumber = Annotated[int, Query(ge=1, le=10**7)]


def _person(visit: Visit, iri: str) -> Row:
    number = locate(visit.edition, iri)[0]
    return persons_by_number(visit.edition, [number])[number]


def _year(text: str) -> int | None:
    if not re.fullmatch(r"\s*[0-9]{0,4}\s*", text):
        raise InputError("A year is a number of up to four digits.")
    return int(text) if text.strip() else None


@router.get("/")
def search(
    visit: Anyone,
    q: str = "",
    place: str = "",
    first_year: str = "",
    last_year: str = "",
    sort: str = "match",
    page: PageNumber = 1,
    compare: str = "",
) -> Response:
    """With `compare`, each result leads to a comparison with that person."""
    other = _person(visit, compare) if compare and visit.reviewer else None
    if re.match(r"\s*<?(https?|urn):\S+\s*$", q):
        found = _person(visit, q)["id"]
        return visit.go(visit.url("/compare", a=compare, b=found) if other else visit.url(f"/doc/person/{found}"))
    context = {"sorts": SORTS, "other": other, "page": page, "per_page": PER_PAGE, "form": visit.request.query_params}
    try:
        asked = Search(q, place, _year(first_year), _year(last_year), sort)
        results = find(visit.edition, visit.site.lexicon, asked, (page - 1) * PER_PAGE, PER_PAGE)
    except InputError as error:
        return visit.page("search", 400, found=None, error=str(error), **context)
    return visit.page("search", found=results, error=None, **context)
