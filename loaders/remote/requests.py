"""Requests that are tried again, with longer and longer pauses."""

import re
import time
from collections.abc import Callable, Mapping
from http.client import HTTPException, HTTPResponse
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from recon import __version__
from recon.errors import InputError

AGENT, TIMEOUT = f"recon/{__version__}", 120
HOST = r"([\w.-]+|\[[0-9a-fA-F:]+\])"
MAX_REPLY_BYTES = 1 << 28
PAUSES = [1.0, 2.0, 4.0, 8.0, 16.0]
_LONGEST_PAUSE = 300
_USUAL_HINT = "For a SPARQL endpoint, pass --place or --query."
_RESUMES = "What came in is kept, so the same command resumes."
_PASSING = (408, 429, 500, 502, 503, 504)


class Incomplete(Exception):
    """The server gave less than it should."""


def check_address(url: str) -> None:
    if not re.fullmatch(rf"(?i)https?://{HOST}(:\d{{1,5}})?([/?][!-~]*)?", url, re.ASCII):
        shown = re.sub(r"//[^/]*@", "//", url)
        raise InputError(
            f"{shown} is no address that recon can fetch. Leave out a name and password, and escape spaces."
        )


def get(url: str, headers: Mapping[str, str] | None = None, posted: bytes | None = None) -> HTTPResponse:
    response: HTTPResponse = urlopen(Request(url, posted, {"User-Agent": AGENT, **(headers or {})}), timeout=TIMEOUT)
    return response


def body(response: HTTPResponse) -> bytes:
    with response:
        content = response.read(MAX_REPLY_BYTES + 1)
    if len(content) > MAX_REPLY_BYTES:
        raise InputError(f"A reply of {response.url.partition('?')[0]} is over the limit of 256 MB.")
    if response.length:
        raise Incomplete("the reply was cut short")
    return content


def persistently[Reply](
    url: str,
    attempt: Callable[[], Reply],
    tell: Callable[[str], None],
    hint: str = _USUAL_HINT,
    outcome: str = _RESUMES,
) -> Reply:
    place, pauses = url.partition("?")[0], iter(PAUSES)
    while True:
        asked = 0
        try:
            return attempt()
        except HTTPError as error:
            reason, wish = f"status {error.code}, {error.reason}", error.headers.get("Retry-After", "")
            if error.code not in _PASSING:
                raise InputError(f"{place} answered with {reason}. {hint}") from error
            asked = min(int(wish), _LONGEST_PAUSE) if wish.isdecimal() else 0
        except (URLError, HTTPException, ConnectionError, TimeoutError, Incomplete) as error:
            reason = str(getattr(error, "reason", error))
        if (pause := next(pauses, None)) is None:
            raise InputError(f"Cannot fetch {place}: {reason}. {outcome}")
        tell(f"{place}: {reason}; trying again in {max(pause, asked):g} s")
        time.sleep(max(pause, asked))
