"""Gives each file of a source to the reader of its format."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from recon.errors import InputError
from recon.loaders import blank_nodes
from recon.loaders.a2a.converter import A2aConverter
from recon.loaders.civ import CivConverter, is_civ
from recon.loaders.files import BINARY_TABLES, TEXT_TABLES, gzipped
from recon.loaders.gedcom.converter import read_gedcom
from recon.loaders.members import Member, explained, members
from recon.loaders.rdf_files import read_rdf_file
from recon.loaders.reading import Reading, Unrecognised
from recon.loaders.tables.converter import NeedsMapping, TableConverter
from recon.loaders.trees import with_file
from recon.rdf.ntriples import read_chunks

_A2A = {
    ".xml": re.compile(rb"Mindbus\.nl/|openarchives\.org/OAI|<(\w+:)?A2A\b"),
    ".json": re.compile(rb'"(a2a[:_])?(A2A|PersonName|RelationEP|SourceType)"'),
    ".jsonl": re.compile(b""),
}
_RDF = {".xml": re.compile(rb"rdf-syntax-ns|^(\xff\xfe|\xfe\xff)"), ".json": re.compile(rb'"@(context|id|graph)"')}


class SourceReader:
    """Converters gather what is spread over several files, and give the rest of it at the end."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self.has_read_pico, self.is_tree = reading, False, reading.options.is_tree
        self._gedcom, self._base = reading.scratch / "gedcom.nt.gz", ""
        self.a2a, self._civ, self._tables = A2aConverter(reading), CivConverter(reading), TableConverter(reading)

    def chunks(self, source: Path, files: Sequence[Path]) -> Iterator[bytes]:
        """A source is records or trees, never both: GEDCOM among other files needs `--tree`."""
        has_others = False
        for chunk in self._all_but_gedcom(source, files):
            has_others = has_others or bool(chunk)
            yield with_file(chunk, self._base) if self.is_tree else chunk
        if self._gedcom.exists() and has_others and not self.is_tree:
            self._reading.note("the GEDCOM files among these records were left out; load them as a source of their own")
        elif self._gedcom.exists():
            self.is_tree = True
            yield from read_chunks(self._gedcom)

    def _all_but_gedcom(self, source: Path, files: Sequence[Path]) -> Iterator[bytes]:
        unrecognised, has_read = [], False
        for number, member in enumerate(members(source, files, self._reading)):
            try:
                with explained(member.place):
                    yield from self._read(member, number)
                has_read = True
            except Unrecognised as error:
                unrecognised.append((member.name, error))
        if unrecognised and not has_read:
            first = unrecognised[0][1]
            if isinstance(first, NeedsMapping):
                raise InputError(f"{first}. {self._tables.ask_for_mapping(*first.draft, 'Fill in')}")
            raise first
        if unrecognised:
            self._reading.ignored["files without persons"] = len(unrecognised)
            self._reading.note(f"no persons were found in {', '.join(name for name, _ in unrecognised[:5])}")
        yield from chain(self.a2a.finish(), self._civ.finish(), self._tables.finish())

    def _read(self, member: Member, number: int) -> Iterator[bytes]:
        self._base = "recon://source/" + quote(f"{self._reading.name}/{member.name}".rstrip("/")) + "/"
        if member.suffix == ".ged":
            with self._gedcom.open("ab") as file, gzipped(file, 1) as stream:
                stream.writelines(read_gedcom(member, self._reading))
            return iter(())
        if member.suffix in (*TEXT_TABLES, *BINARY_TABLES, ".txt"):
            return self._tables.read(member)
        head = member.stream.peek(1 << 16)
        if member.suffix in _A2A and _A2A[member.suffix].search(head):
            return self.a2a.read(member)
        if member.suffix in _RDF and not _RDF[member.suffix].search(head):
            raise Unrecognised(f"{member.place} is neither A2A nor RDF. Other XML and JSON cannot be loaded.")
        return self._read_rdf(member, number)

    def _read_rdf(self, member: Member, number: int) -> Iterator[bytes]:
        label = f"{self._reading.folder.name[:10]}f{number}"
        chunks = (
            blank_nodes.with_own_labels(chunk, label) for chunk in read_rdf_file(member, self._base, self._reading)
        )
        first = next(chunks, b"")
        if is_civ(first):
            self._civ.add(chain([first], chunks))
        else:
            self.has_read_pico = True
            yield from chain([first], chunks)
