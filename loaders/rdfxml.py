"""RDF/XML, checked for what Oxigraph's parser lets through or cannot place."""

from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

from pyoxigraph import RdfFormat

from recon.loaders.rdf import read_rdf

_LONGEST_ENTITY = 1000


class _CheckedXml:
    """Passes on a stream line by line through expat, which knows line numbers and notices a cut-off file."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.checker = expat.ParserCreate()
        self.checker.EntityDeclHandler = self._check_entity

    def _check_entity(self, name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or "&" in value or len(value) > _LONGEST_ENTITY:
            raise SyntaxError(f"the entity {name} is external, nested or over {_LONGEST_ENTITY} characters")

    def read(self, size: int) -> bytes:
        line = self._stream.readline(size)
        self.checker.Parse(line, not line)
        return line


def read_rdfxml(stream: IO[bytes], base_iri: str) -> Iterator[bytes]:
    checked = _CheckedXml(stream)
    try:
        yield from read_rdf(checked, RdfFormat.RDF_XML, base_iri)  # type: ignore[arg-type]
    except expat.ExpatError as error:
        raise SyntaxError(expat.ErrorString(error.code), (None, error.lineno, None, None)) from error
    except SyntaxError as error:
        error.lineno = error.lineno or checked.checker.CurrentLineNumber
        raise
