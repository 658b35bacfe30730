"""Harvests the A2A records of an OAI-PMH endpoint, a page for each resumption token."""

from collections.abc import Callable
from itertools import count
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from lxml import etree

from recon.errors import InputError
from recon.loaders.a2a.documents import OAI, safe_parser
from recon.loaders.remote.cache import Cache
from recon.loaders.remote.requests import Incomplete, body, get, persistently

_OF_THE_PROTOCOL = ("verb", "metadataPrefix", "set", "from", "until", "resumptionToken")


class _Expired(InputError):
    """The server no longer knows a resumption token."""


def harvest(url: str, cache: Cache, tell: Callable[[str], None]) -> None:
    is_resumed = cache.has_files(".oai.xml")
    try:
        _harvest(url, cache, tell)
    except _Expired:
        cache.clear()
        if not is_resumed:
            raise
        _harvest(url, cache, tell)


def _harvest(url: str, cache: Cache, tell: Callable[[str], None]) -> None:
    base, given = url.partition("?")[0], dict(parse_qsl(urlsplit(url).query))
    own = {key: value for key, value in given.items() if key not in _OF_THE_PROTOCOL}

    def ask(**arguments: str) -> bytes:
        def attempt() -> bytes:
            content = body(get(f"{base}?{urlencode(own | arguments)}"))
            if (error := _parsed(content).find(OAI + "error")) is not None:
                failure = _Expired if error.get("code") == "badResumptionToken" else InputError
                raise failure(f"{base} answered with the OAI-PMH error {error.get('code')}: {error.text}")
            return content

        return persistently(url, attempt, tell)

    prefix = given.get("metadataPrefix") or _a2a_prefix(
        base, cache.get(".formats", lambda: ask(verb="ListMetadataFormats"))
    )
    arguments = {key: given[key] for key in ("set", "from", "until") if key in given} | {"metadataPrefix": prefix}
    records, promised, tokens = 0, 0, set()
    for page in count(1):
        tell(f"Harvesting {base}: {records:,} records")
        root = _parsed(cache.get(f"{page:07}.oai.xml", lambda asked=arguments: ask(verb="ListRecords", **asked)))  # type: ignore[misc]
        records += len(root.findall(f"{OAI}ListRecords/{OAI}record"))
        ending = root.find(f"{OAI}ListRecords/{OAI}resumptionToken")
        if ending is not None and (size := ending.get("completeListSize", "")).isdecimal():
            promised = int(size)
        if not (token := "" if ending is None else (ending.text or "").strip()):
            break
        if token in tokens:
            cache.clear()
            raise InputError(f"{base} gave the same resumption token twice, so its list never ends.")
        tokens.add(token)
        arguments = {"resumptionToken": token}
    if records < promised:
        (cache.folder / f"{page:07}.oai.xml").unlink()
        raise InputError(
            f"{base} promised {promised:,} records, and ended after {records:,}. Nothing was loaded. "
            "The same command asks for the rest."
        )


def _parsed(content: bytes) -> Any:
    parser = safe_parser(events=())
    try:
        parser.feed(content)
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise Incomplete(f"the reply is no whole XML document ({error.msg})") from error
    if root.tag != OAI + "OAI-PMH":
        raise Incomplete("the reply is no OAI-PMH")
    return root


def _a2a_prefix(base: str, formats: bytes) -> str:
    prefixes = [str(element.text) for element in _parsed(formats).iter(OAI + "metadataPrefix")]
    if found := next((prefix for prefix in prefixes if "a2a" in prefix.lower()), None):
        return found
    raise InputError(f"{base} offers no A2A, only {', '.join(prefixes)}.")
