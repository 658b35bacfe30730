"""Signing in and out, and the choice of language."""

from typing import Literal

from fastapi import APIRouter, Response

from recon.ledger.reviewers import reviewer_of
from recon.web import language
from recon.web.pages.verdicts import Field
from recon.web.visit import TOKEN_COOKIE, Anyone

router = APIRouter()
_DAY = 24 * 3600


@router.get("/sign-in")
def sign_in_form(visit: Anyone) -> Response:
    return visit.page("sign_in", next=visit.url("/review"))


@router.post("/sign-in")
def sign_in(visit: Anyone, token: Field, next: Field = "/") -> Response:
    if not reviewer_of(visit.site.ledger, token.strip()):
        return visit.page("sign_in", 403, next=next, is_wrong=True)
    response, is_secure = visit.go(next), visit.request.url.scheme == "https"
    response.set_cookie(TOKEN_COOKIE, token.strip(), 30 * _DAY, secure=is_secure, httponly=True, samesite="lax")
    return response


@router.post("/sign-out")
def sign_out(visit: Anyone) -> Response:
    response = visit.go(visit.url("/"))
    response.delete_cookie(TOKEN_COOKIE)
    return response


@router.get("/language/{code}")
def choose_language(visit: Anyone, code: Literal["en", "nl"], next: str = "/") -> Response:
    response = visit.go(next)
    response.set_cookie(language.COOKIE, code, 365 * _DAY, httponly=True)
    return response
