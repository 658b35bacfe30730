"""An RDF file in any syntax, with errors that name the place and the mend."""

from collections.abc import Iterator

from recon.errors import InputError
from recon.loaders.files import RDF
from recon.loaders.jsonld import read_jsonld
from recon.loaders.lines import read_good_lines
from recon.loaders.members import Member, not_utf8
from recon.loaders.rdf import read_rdf
from recon.loaders.rdfxml import read_rdfxml
from recon.loaders.reading import Reading
from recon.loaders.trees import read_graphs_as_trees


def read_rdf_file(member: Member, base_iri: str, reading: Reading) -> Iterator[bytes]:
    syntax, stream = RDF[member.suffix], member.stream
    has_lines = syntax.name.startswith("N-")
    try:
        if syntax.name == "JSON-LD":
            yield from read_jsonld(stream, base_iri)
        elif syntax.name == "RDF/XML":
            yield from read_rdfxml(stream, base_iri)
        elif has_lines and reading.options.skip_bad_lines:
            yield from read_good_lines(member, syntax, reading)
        elif reading.options.is_tree and syntax.supports_datasets:
            yield from read_graphs_as_trees(stream, syntax, base_iri)
        else:
            yield from read_rdf(stream, syntax, base_iri)
    except SyntaxError as error:
        place = member.place + (f", line {error.lineno}" if error.lineno else "")
        if "utf-8" in error.msg.lower():
            raise not_utf8(place) from error
        may_skip = has_lines and reading.options.skip_bad_lines is not None
        mend = "Mend it, or pass --skip-bad-lines to load the rest" if may_skip else "Mend it"
        reason = error.msg.split(": ", 1)[-1] if error.msg.startswith("Parser error") else error.msg
        raise InputError(f"{place}: not valid {syntax.name}: {reason.rstrip('.')}. {mend}.") from error
    except MemoryError as error:
        raise InputError(f"{member.place} holds a term longer than the limit of 16 MB.") from error
