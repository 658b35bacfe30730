"""The base IRIs that results were published under. Changing the base breaks links, so it must be meant."""

from contextlib import suppress

from recon.config import DEFAULT_BASE_IRI
from recon.errors import ConfirmationNeeded, StoreError
from recon.ledger.database import Ledger


def published_bases(ledger: Ledger) -> list[str]:
    """The current one is last."""
    return list(ledger.state().get("published", ()))


def check_base(ledger: Ledger, base: str, is_confirmed: bool) -> None:
    if (bases := published_bases(ledger)) and bases[-1] != base and not is_confirmed:
        raise ConfirmationNeeded(
            f"This store was published under {bases[-1]}, and `base_iri` is now {base}. That changes every URI that "
            "others link to. Nothing was done. If it is meant, pass --yes, and redirect the old URIs."
        )


def note_base(ledger: Ledger, base: str, only_if_published: bool = False) -> None:
    bases = published_bases(ledger)
    if base != DEFAULT_BASE_IRI and bases[-1:] != [base] and (bases or not only_if_published):
        # Someone who may only read a store can still export from it.
        with suppress(StoreError):
            ledger.commit({"published": [*(other for other in bases if other != base), base]})
