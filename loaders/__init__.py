"""Readers of input formats: a file in, chunks of canonical N-Triples out. Nothing here opens the store."""

from collections.abc import Iterator
from pathlib import Path

from recon.errors import InputError
from recon.loaders.files import FORMATS, READ_ERRORS, open_bytes, split_suffixes
from recon.loaders.jsonld import read_jsonld
from recon.loaders.lines import Reject, read_good_lines
from recon.loaders.rdf import read_rdf
from recon.loaders.rdfxml import read_rdfxml


def read_file(path: Path, base_iri: str, rejects: list[Reject] | None = None) -> Iterator[bytes]:
    """The statements of a file. Given `rejects`, a line-based file's bad lines go there instead of failing it."""
    syntax = FORMATS[split_suffixes(path)[0]]
    try:
        with open_bytes(path) as stream:
            if syntax.name == "JSON-LD":
                yield from read_jsonld(stream, base_iri)
            elif syntax.name == "RDF/XML":
                yield from read_rdfxml(stream, base_iri)
            elif rejects is not None and syntax.name.startswith("N-"):
                yield from read_good_lines(stream, syntax, path, rejects)
            else:
                yield from read_rdf(stream, syntax, base_iri)
    except SyntaxError as error:
        place = f", line {error.lineno}" if error.lineno else ""
        mend = "Mend it, or pass --skip-bad-lines to load the rest" if syntax.name.startswith("N-") else "Mend it"
        reason = error.msg.split(": ", 1)[-1] if error.msg.startswith("Parser error") else error.msg
        raise InputError(f"{path}{place}: not valid {syntax.name}: {reason.rstrip('.')}. {mend}.") from error
    except MemoryError as error:
        raise InputError(f"{path} holds a term longer than the limit of 16 MB.") from error
    except READ_ERRORS as error:
        raise InputError(f"Cannot read {path}: {error}. Is it cut short, or not what its name says?") from error
