"""The lines of a GEDCOM file as nested records."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import ansel

from recon.errors import InputError
from recon.loaders.members import Member

LONGEST_LINE, MOST_LINES_IN_A_RECORD = 1 << 20, 1_000_000
_LINE = re.compile(r"\s*(\d{1,2}) +(?:(@[^@]+@) +)?(\w+)(?: (.*))?")
_DECLARED = {
    "UTF8": "utf-8", "ANSEL": "gedcom", "ANSI": "cp1252", "ASCII": "utf-8", "IBMPC": "cp437", "IBMWINDOWS": "cp1252",
    "WINDOWS": "cp1252", "MACINTOSH": "mac-roman", "UNICODE": "utf-8",
}  # fmt: skip
ansel.register()


@dataclass
class Node:
    tag: str
    value: str = ""
    line: int = 0
    id: str | None = None
    children: list[Node] = field(default_factory=list)

    def all(self, *tags: str) -> list[Node]:
        return [child for child in self.children if child.tag in tags]

    def first(self, *tags: str) -> Node:
        return next(iter(self.all(*tags)), Node(""))

    def text(self, *tags: str) -> str | None:
        return " ".join(self.first(*tags).value.split()) or None


def _encoding(head: bytes, place: str) -> str:
    """As the standard has it: UTF-16 shows in the first bytes, and all else in the header's CHAR."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in head[:2]:
        return "utf-16-le" if head[0] else "utf-16-be"
    declared = re.search(rb"[\r\n]\s*1 +CHAR +([ -~]+)", head)
    name = declared[1].decode().strip() if declared else "utf-8"
    try:
        "".encode(encoding := _DECLARED.get(re.sub(r"\W", "", name.upper()), name))
    except LookupError:
        raise InputError(f"{place} declares the character set {name}. Name its encoding with --encoding.") from None
    return encoding


def records(member: Member, is_recoded: bool) -> Iterator[Node]:
    """The records of level 0, from HEAD to just before TRLR."""
    encoding = "utf-8" if is_recoded else _encoding(member.stream.peek(1 << 16), member.place)
    text, path, ended = io.TextIOWrapper(member.stream, encoding, newline=None), list[Node](), False
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
        if not line.strip(" \t\n\x1a\ufeff"):
            continue
        found = _LINE.fullmatch(line.rstrip("\n"))
        if not found or (problem := _problem(found, path, number, ended)):
            reason = problem if found else "a line must be a level, a tag and perhaps a value"
            raise InputError(f"{member.place}, line {number}: not valid GEDCOM: {reason}.")
        level, node = int(found[1]), Node(found[3].upper(), found[4] or "", number, found[2])
        if not level and path:
            yield path[0]
        del path[level:]
        if path and node.tag in ("CONC", "CONT"):
            path[-1].value = (path[-1].value + " " * (node.tag == "CONT") + node.value)[:LONGEST_LINE]
        elif path:
            path[-1].children.append(node)
        path.append(node)
        ended = node.tag == "TRLR" and not level
    if not ended:
        raise InputError(f"{member.place} does not end with 0 TRLR. Is it cut short?")


def _problem(line: re.Match[str], path: list[Node], number: int, ended: bool) -> str | None:
    if not path and (line[1], line[3].upper()) != ("0", "HEAD"):
        return "the file must start with 0 HEAD"
    if int(line[1]) > len(path):
        return f"level {line[1]} cannot follow level {len(path) - 1}"
    if len(line[0]) >= LONGEST_LINE or (path and number - path[0].line > MOST_LINES_IN_A_RECORD):
        return "the limits are 1 MB for a line and a million lines for a record"
    return "nothing may follow 0 TRLR" if ended else None
