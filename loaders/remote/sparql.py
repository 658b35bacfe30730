"""Harvests PiCo from a SPARQL endpoint: a selection, one hop of relatives, and all that describes them.

Every answer is held against the server's own count, because servers cap answers without saying so.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import urlsplit

from pyoxigraph import QueryResultsFormat
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException

from recon.config import SourceSpec
from recon.errors import InputError
from recon.loaders.remote.answers import count_in, counting, solutions
from recon.loaders.remote.cache import Cache
from recon.loaders.remote.requests import AGENT, TIMEOUT, Incomplete, body, persistently
from recon.queries import read_queries, split_prologue
from recon.rdf.terms import literal
from recon.vocab import QUERY_PREFIXES, term

PAGE_ROWS, BATCH_NODES = 10_000, 200
# From an observation to its source, the source's register or scan, and their places and dates.
_DEPTH = 4
_NOT_FOLLOWED = {
    term(name) for name in ("rdf:type", "owl:sameAs", "sdo:sameAs", "sdo:url", "sdo:hasPart", "dcterms:hasPart")
}
Rows = list[list[str]]


def selection(spec: SourceSpec) -> str | None:
    """The query whose first variable has the observations to harvest. None if this is no SPARQL source."""
    queries = read_queries("harvest")
    if spec.query:
        try:
            return spec.query.read_text("utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(f"{spec.query} is not UTF-8 text. Save it as UTF-8.") from error
    if spec.place:
        return queries["born_in"].replace('"place"', literal(spec.place))
    parts = urlsplit(spec.location)
    return (
        queries["everyone"]
        if re.search(r"/(sparql|query)/?$", parts.path) or parts.netloc.startswith("sparql.")
        else None
    )


def harvest(url: str, query: str, is_tree: bool, cache: Cache, tell: Callable[[str], None]) -> None:
    endpoint, queries = _Endpoint(url, cache, tell), read_queries("harvest")
    chosen = endpoint.selected(query)
    if not chosen:
        cache.clear()
        raise InputError(f"{url} has no observation that fits the selection.")
    relatives = endpoint.in_batches(queries["relatives"], chosen, "Finding relatives", ".relatives-{}")
    nodes = sorted({*chosen, *(row[0] for row in relatives if row[0].startswith("<"))})
    if is_tree:
        nodes += sorted({row[2] for row in endpoint.in_batches(queries["trees"], nodes, "Finding the trees", "{}.nt")})
    seen, describe = set(nodes), queries["describe"]
    for depth in range(_DEPTH):
        rows = endpoint.in_batches(describe, nodes, f"Fetching, step {depth + 1} of {_DEPTH}", "{}.nt")
        nodes = sorted(
            {value for _, predicate, value in rows if value.startswith("<") and predicate not in _NOT_FOLLOWED} - seen
        )
        seen.update(nodes)
        describe = queries["describe"].replace("# unless a person: ", "")


class _Endpoint:
    def __init__(self, url: str, cache: Cache, tell: Callable[[str], None]) -> None:
        self._url, self._cache, self._tell = url, cache, tell

    def selected(self, query: str) -> list[str]:
        """Pages by the last IRI, which also works where the server caps a page or refuses a large OFFSET."""
        prologue, select = split_prologue(query)
        if not (found := re.match(r"(?i)SELECT\s+(?:DISTINCT\s+|REDUCED\s+)?[?$](\w+)", select)):
            raise InputError("The selection must be a SELECT query whose first variable has the observations.")
        usual = (
            f"PREFIX {name}: <{iri}>\n"
            for name, iri in QUERY_PREFIXES.items()
            if not re.search(rf"\b{name}:", prologue)
        )
        name, prologue = f"?{found[1]}", prologue + "".join(usual)
        distinct = f"SELECT DISTINCT {name} WHERE {{ {{ {select}\n}} FILTER(isIRI({name}))"
        counted = f"{prologue}{distinct} }}"
        total, iris = int(self._cached(".count-{}", counted, lambda: [[str(self._count(counted))]])[0][0]), list[str]()
        while len(iris) < total:
            self._tell(f"Selecting at {self._url}: {len(iris):,} of {total:,} observations")
            after = literal(iris[-1][1:-1] if iris else "")
            page = f"{prologue} {distinct} FILTER(STR({name}) > {after}) }} ORDER BY STR({name}) LIMIT {PAGE_ROWS}"
            if not (rows := self._cached(".page-{}", page, lambda page=page: self._ask(page))):  # type: ignore[misc]
                break
            iris += (row[0] for row in rows)
        if len(set(iris)) != total:
            self._cache.clear()
            raise InputError(
                f"{self._url} counts {total:,} observations but gave {len(set(iris)):,}. Nothing was loaded. "
                "A selection with LIMIT needs ORDER BY."
            )
        return iris

    def in_batches(self, template: str, nodes: Sequence[str], doing: str, file: str) -> Iterator[list[str]]:
        for start in range(0, len(nodes), BATCH_NODES):
            self._tell(f"{doing}: {start:,} of {len(nodes):,}")
            batch = nodes[start : start + BATCH_NODES]
            yield from self._cached(file, template + "".join(batch), lambda batch=batch: self._whole(template, batch))  # type: ignore[misc]

    def _cached(self, file: str, key: str, fetch: Callable[[], Rows]) -> Rows:
        name = file.format(hashlib.sha256(key.encode()).hexdigest()[:32])
        content = self._cache.get(name, lambda: "".join(" ".join(row) + " .\n" for row in fetch()).encode())
        return [line[:-2].split(" ", 2) for line in content.decode().split("\n")[:-1]]

    def _whole(self, template: str, nodes: Sequence[str], label: str = "_:b") -> Rows:
        """Halves a batch whose answer was capped. A blank node's label holds only within one answer."""
        query = template.replace("VALUES ?node {}", f"VALUES ?node {{ {' '.join(nodes)} }}")
        rows, total = self._ask(query), self._count(query)
        if len(rows) == total:
            labels: dict[str, str] = {}
            return [
                [labels.setdefault(cell, f"{label}n{len(labels)}") if cell.startswith("_:") else cell for cell in row]
                for row in rows
            ]
        if len(nodes) == 1:
            raise InputError(
                f"{self._url} gives {len(rows):,} of the {total:,} statements about {nodes[0]}. Nothing was loaded."
            )
        half = len(nodes) // 2
        return self._whole(template, nodes[:half], label + "0") + self._whole(template, nodes[half:], label + "1")

    def _count(self, query: str) -> int:
        rows = self._ask(counting(query))
        return count_in(rows[0][0] if rows else "", self._url)

    def _ask(self, query: str) -> Rows:
        return persistently(self._url, lambda: self._attempt(query), self._tell)

    def _attempt(self, query: str) -> Rows:
        client = SPARQLWrapper(self._url, returnFormat=JSON, agent=AGENT)
        client.setMethod(POST)
        client.setOnlyConneg(True)
        client.setTimeout(TIMEOUT)
        client.setQuery(query)
        try:
            response = client.query().response
            with solutions(response, body(response), QueryResultsFormat.JSON) as answer:
                return [[str(cell) for cell in row] for row in answer]
        except EndPointInternalError as error:
            raise Incomplete("status 500") from error
        except SPARQLWrapperException as error:
            raise InputError(f"{self._url} refused a query: {' '.join(str(error).split())[:400]}") from error
