"""The Network of Terms of the Dutch Digital Heritage Network, a GraphQL service."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from recon.errors import InputError
from recon.loaders.remote.requests import body, check_address, get, persistently

_SOURCES = "{ sources { uri name } }"
_TERMS = """query ($sources: [ID]!, $text: String!) {
  terms(sources: $sources, query: $text, limit: 20) {
    result {
      __typename
      ... on Terms { terms { uri prefLabel altLabel } }
      ... on TimeoutError { message }
      ... on ServerError { message }
    }
  }
}"""


class SourceFailed(Exception):
    """One source did not answer, which the others still may."""


class Network:
    def __init__(self, url: str, cache: Path, tell: Callable[[str], None]) -> None:
        check_address(url)
        self._url, self._cache, self._tell = url, cache, tell

    def sources(self) -> dict[str, str]:
        """Their names by URI."""
        return self._ask(_SOURCES, {}, lambda data: {str(each["uri"]): str(each["name"]) for each in data["sources"]})

    def terms(self, source: str, text: str) -> list[tuple[str, list[str]]]:
        """Each term's URI and labels, the preferred one first. Answers are kept, and failures are not."""
        kept = self._cache / hashlib.sha256(json.dumps([self._url, source, text]).encode()).hexdigest()
        if not kept.exists():
            found = self._ask(_TERMS, {"sources": [source], "text": text}, _terms_in)
            self._cache.mkdir(parents=True, exist_ok=True)
            kept.with_suffix(".new").write_text(json.dumps(found), "utf-8")
            kept.with_suffix(".new").replace(kept)
        return list(map(tuple, json.loads(kept.read_text("utf-8"))))

    def _ask[Answer](self, query: str, variables: dict[str, Any], read: Callable[[Any], Answer]) -> Answer:
        posted, headers = (
            json.dumps({"query": query, "variables": variables}).encode(),
            {"Content-Type": "application/json"},
        )
        hint = "Is this the Network of Terms? `recon terms --sources` lists the sources that it knows."
        reply = persistently(self._url, lambda: body(get(self._url, headers, posted)), self._tell, hint)
        try:
            return read(json.loads(reply)["data"])
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise InputError(
                f"{self._url} gave no terms, but {reply[:200].decode(errors='replace')!r}. {hint}"
            ) from error


def _terms_in(data: Any) -> list[tuple[str, list[str]]]:
    result = data["terms"][0]["result"]
    if "message" in result:
        raise SourceFailed(str(result["message"])[:200])
    return [(str(each["uri"]), [*map(str, each["prefLabel"]), *map(str, each["altLabel"])]) for each in result["terms"]]
