"""The records of an A2A document, streamed. XML and JSON give the same tree: a list of children for each name."""

from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Any, NamedTuple

import ijson
from lxml import etree

Tree = dict[str, list[Any]]
MAX_RECORD_BYTES = 1 << 24
MAX_JSON_DEPTH = 100
_BLOCK_BYTES = 1 << 16
OAI = "{http://www.openarchives.org/OAI/2.0/}"


class Entry(NamedTuple):
    """A record, with the identifier and date that OAI-PMH gave it. A deleted one has no tree."""

    place: str
    tree: Tree | None
    identifier: str | None = None
    datestamp: str | None = None


def safe_parser(encoding: str | None = None, **options: Any) -> Any:
    return etree.XMLPullParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, encoding=encoding, **options
    )


def xml_entries(stream: IO[bytes], encoding: str | None) -> Iterator[Entry]:
    """Raises SyntaxError. `encoding` overrules the document's own."""
    parser = safe_parser(encoding, tag=("{*}A2A", OAI + "header", OAI + "error"), remove_blank_text=True)
    header: tuple[str | None, str | None] = (None, None)
    unread = 0
    while block := stream.read(_BLOCK_BYTES):
        parser.feed(block)
        if (unread := unread + len(block)) > MAX_RECORD_BYTES:
            raise SyntaxError("a record is longer than the limit of 16 MB")
        for _, element in parser.read_events():
            unread, place = 0, f"line {element.sourceline}"
            if (dtd := element.getroottree().docinfo.internalDTD) is not None and dtd.entities():
                raise SyntaxError("it declares entities, which recon does not expand")
            if element.tag == OAI + "error":
                raise SyntaxError(f"it is the OAI-PMH error {element.get('code')}: {element.text}")
            if element.tag != OAI + "header":
                yield Entry(place, _of_element(element), *header)
            elif (
                header := (element.findtext(OAI + "identifier"), element.findtext(OAI + "datestamp"))
            ) and element.get("status") == "deleted":
                yield Entry(place, None, *header)
            _forget_before(element)
    parser.close()


def _forget_before(element: Any) -> None:
    element.clear()
    for each in (element, *element.iterancestors()):
        while each.getprevious() is not None and each.getparent() is not None:
            del each.getparent()[0]


@lru_cache(1 << 10)
def _local(name: str) -> str:
    return name.rpartition("}")[2].lstrip("@").removeprefix("a2a:").removeprefix("a2a_")


def _of_element(element: Any) -> Tree:
    tree: Tree = {name: [value] for name, value in element.items()}
    for child in element:
        if value := _of_element(child) if len(child) else child.text:
            if (name := _local(child.tag)) in tree:
                tree[name].append(value)
            else:
                tree[name] = [value]
    return tree


class _Limited:
    """Counts the bytes since the last record."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.unread = stream, 0

    def read(self, size: int) -> bytes:
        if (unread := self.unread + size) > MAX_RECORD_BYTES:
            raise SyntaxError(
                "a record is longer than the limit of 16 MB; put many records in a list, or one on each line"
            )
        self.unread = unread
        return self._stream.read(size)


def json_entries(stream: IO[bytes], is_list: bool) -> Iterator[Entry]:
    """One record, a list of them, or one after another. Raises SyntaxError."""
    limited, number = _Limited(stream), 0
    try:
        for document in ijson.items(limited, "item" if is_list else "", multiple_values=True):
            limited.unread = 0
            tree = _of_json(document, 0)
            for record in _records_in(tree if isinstance(tree, dict) else {}):
                number += 1
                yield Entry(f"record {number}", record)
    except ijson.JSONError as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        raise SyntaxError(f"{reason.partition(chr(10))[0]} (in record {number + 1})") from error


def _records_in(tree: Tree) -> Iterator[Tree]:
    wrapped = [inner for name in ("A2A", "A2ACollection") for inner in tree.get(name, ()) if isinstance(inner, dict)]
    if not wrapped:
        yield tree
    for inner in wrapped:
        yield from _records_in(inner)


def _of_json(value: Any, depth: int) -> Any:
    if depth > MAX_JSON_DEPTH:
        raise SyntaxError(f"it is nested deeper than the limit of {MAX_JSON_DEPTH} levels")
    if not isinstance(value, dict):
        return None if value is None or isinstance(value, list) else str(value)
    tree: Tree = {}
    for key, inner in value.items():
        name = _local(key)
        for each in inner if isinstance(inner, list) else (inner,):
            child = each if type(each) is str else _of_json(each, depth + 1)
            if isinstance(child, dict):
                # Text with attributes is an object, in which the text has a key of its own or its element's.
                child = (child.get(name) or child.get("#text") or [child])[0]
            if child:
                tree.setdefault(name, []).append(child)
    return tree
