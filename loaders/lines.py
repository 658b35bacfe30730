"""N-Triples and N-Quads with bad lines set aside."""

from collections.abc import Iterator
from itertools import islice

from pyoxigraph import RdfFormat

from recon.loaders.members import Member
from recon.loaders.rdf import read_rdf
from recon.loaders.reading import Reading

_BLOCK_LINES = 1000


def read_good_lines(member: Member, syntax: RdfFormat, reading: Reading) -> Iterator[bytes]:
    def good(lines: list[bytes], first: int) -> bytes:
        """Halves a bad block, because the parser's own recovery can keep half a line or lose the next."""
        try:
            return b"".join(read_rdf(b"".join(lines), syntax, None))
        except SyntaxError:
            if len(lines) == 1:
                reading.reject(f"{member.place}, line {first}", f"not valid {syntax.name}", lines[0])
                return b""
        half = len(lines) // 2
        return good(lines[:half], first) + good(lines[half:], first + half)

    first = 1
    while block := list(islice(member.stream, _BLOCK_LINES)):
        yield good(block, first)
        first += len(block)
