"""A2A records from any number of files, converted in batches."""

import json
from collections.abc import Iterator, Sequence

import polars as pl

from recon.errors import InputError
from recon.loaders.a2a.documents import Entry, json_entries, xml_entries
from recon.loaders.a2a.record import COLUMNS, Record, Row
from recon.loaders.members import Member, not_utf8
from recon.loaders.pico import as_pico
from recon.loaders.pico.columns import SCAN
from recon.loaders.pico.roles import read_role
from recon.loaders.reading import Reading

_MENTIONS_AT_ONCE = 10_000


class A2aConverter:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._mentions, self._scans, self._kin = list[Row](), list[Row](), list[Row]()
        # The datestamp of each OAI-PMH identifier that was deleted.
        self.deleted: dict[str, str] = {}

    def read(self, member: Member) -> Iterator[bytes]:
        is_xml = member.suffix == ".xml"
        if is_xml:
            entries = xml_entries(member.stream, self._reading.options.encoding and "utf-8")
        else:
            entries = json_entries(member.stream, member.stream.peek(1).lstrip().startswith(b"["))
        try:
            for entry in entries:
                self._add(entry, member)
                if len(self._mentions) >= _MENTIONS_AT_ONCE:
                    yield from self.finish()
        except SyntaxError as error:
            if any(word in error.msg.lower() for word in ("encoding", "utf8", "utf-8")):
                raise not_utf8(member.place) from error
            reason = f"not valid A2A {'XML' if is_xml else 'JSON'}: {error.msg}"
            if not self._reading.options.skip_bad_lines:
                raise InputError(
                    f"{member.place}: {reason}. Mend it, or pass --skip-bad-lines to load what can be read."
                ) from error
            self._reading.reject(member.place, reason, b"(the rest of this file)")

    def _add(self, entry: Entry, member: Member) -> None:
        if entry.tree is None:
            self._reading.ignored["deleted records"] += 1
            key = (entry.identifier or "").strip()
            self.deleted[key] = max(self.deleted.get(key, ""), (entry.datestamp or "").strip())
            return
        record = Record(entry)
        if not record.persons:
            content = json.dumps(entry.tree, ensure_ascii=False).encode()
            self._reading.reject(f"{member.place}, {entry.place}", "the record has no person", content)
            return
        self._mentions += record.mentions()
        self._scans += record.scans()
        self._kin += ((one, _relation(role, event), other) for one, other, role, event in record.pairs())
        if record.loose_relations:
            self._reading.ignored["relations to nobody in their record"] += record.loose_relations

    def finish(self) -> Iterator[bytes]:
        if self._mentions:
            tables = (
                _table(self._mentions, COLUMNS),
                _table(self._scans, SCAN),
                _table(self._kin, ("iri", "kin", "relative")),
            )
            self._mentions, self._scans, self._kin = [], [], []
            yield as_pico(*tables)


def _relation(role: str | None, event_type: str | None) -> str:
    """A2A does not say which of two persons is the son or the widow, so only what holds both ways is stated."""
    kin = read_role(role)[1]
    if kin == "sdo:knows" and event_type == "Overlijden" and role == "Relatie":
        return "sdo:spouse"
    return (
        kin
        if kin in ("sdo:spouse", "sdo:sibling", "sdo:knows", "picom:hasPreviousPartner")
        else "sdo:relatedTo"
        if kin or role == "Kind"
        else "sdo:knows"
    )


def _table(rows: Sequence[Row], columns: Sequence[str]) -> pl.DataFrame:
    values = list(zip(*rows, strict=True)) or [()] * len(columns)
    return pl.DataFrame([pl.Series(name, column, pl.String) for name, column in zip(columns, values, strict=True)])
