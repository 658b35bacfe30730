"""`verdicts --export` and `--import`. An import adds all its verdicts or none, and never adds one twice."""

import json
import re
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from recon.errors import InputError, ReconError
from recon.export.files import replacing
from recon.export.verdict_files import write_annotations, write_verdict_table
from recon.ledger.database import Ledger
from recon.ledger.generation import Generation
from recon.ledger.verdicts import ANSWERS, SYNONYMS, UNDO, Entry, append, read_log
from recon.loaders.small_files import Fields, unguarded
from recon.loaders.verdicts import read_annotations, read_verdict_table
from recon.normalise.dates import parse_date
from recon.pipeline.decide import MOST_PER_SIDE, checked_name, checked_note, disjoint, surest_first
from recon.pipeline.lookup import bare
from recon.pipeline.stages import TIME_FORMAT, now
from recon.reports import VerdictImport

_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^\x00-\x20<>\"{}|\\^`\ud800-\udfff]+")


def _is_table(path: Path) -> bool:
    if path.suffix.lower() not in (".csv", ".json", ".jsonld"):
        raise InputError(f"{path} must end in .csv, or in .jsonld or .json for Web Annotations.")
    return path.suffix.lower() == ".csv"


def export_verdicts(ledger: Ledger, path: Path) -> int:
    write, log = write_verdict_table if _is_table(path) else write_annotations, read_log(ledger)
    if log.is_empty():
        raise InputError("There are no verdicts to export. `recon decide` and `recon serve` give them.")
    with replacing(path) as file:
        write(log, file)
    return log.height


def import_verdicts(generation: Generation, ledger: Ledger, path: Path, who: str | None) -> VerdictImport:
    """`who` is for the entries that name nobody."""
    rows = list(
        ((place, unguarded(row)) for place, row in read_verdict_table(path))
        if _is_table(path)
        else read_annotations(path)
    )
    if not rows:
        raise InputError(f"{path} holds no verdicts.")
    members = _members(generation, (iri for _, fields in rows for side in "ab" for iri in _iris(fields, side)))
    undoable, entries, orphaned = set(read_log(ledger).filter(pl.col("verdict") != UNDO)["id"]), [], 0
    for place, fields in rows:
        try:
            entries.append(entry := _entry(fields, members, who))
        except ReconError as error:
            raise InputError(f"{place}: {error} Nothing was imported.") from error
        if entry["verdict"] != UNDO:
            undoable.add(entry["id"])
            orphaned += not all(any(iri in members for iri in _iris(fields, side)) for side in "ab")
    for (place, _), entry in zip(rows, entries, strict=True):
        if entry["verdict"] == UNDO and entry["undoes"] not in undoable:
            raise InputError(f"{place} undoes a verdict that is neither in the file nor in the store.")
    added = append(ledger, entries)
    return VerdictImport(added, len(entries) - added, orphaned)


def _iris(fields: Fields, side: str) -> list[str]:
    return [bare(iri) for iri in re.findall(r"[^ \t\r\n]+", fields.get(side, ""))]


def _members(generation: Generation, iris: Iterable[str]) -> dict[str, list[str]]:
    """The observations that each IRI stands for in the last run, if any."""
    asked = pl.DataFrame({"asked": [iri for iri in set(iris) if iri.isprintable()]}, {"asked": pl.String})
    named = generation.table("observations").select("iri", "person", "confidence").drop_nulls("person").collect()
    retired = generation.table("retired").select("id", "successor").collect()
    adopted = pl.concat(
        generation.table(name).select("id", asked="adopted").drop_nulls() for name in ("persons", "retired")
    )
    ids = asked.join(adopted.collect(), on="asked", how="left").with_columns(
        pl.col("id").fill_null(pl.col("asked").str.extract(r"([^/]*)$"))
    )
    ids = ids.join(retired, on="id", how="left")
    persons = ids.join(
        generation.table("persons").select("id", "person").collect(),
        left_on=pl.coalesce("successor", "id"),
        right_on="id",
    )
    found = {
        iri: surest_first(rows)
        for (iri,), rows in persons.select("asked", "person").join(named, on="person").group_by("asked")
    }
    return found | {iri: [iri] for iri in asked.join(named, left_on="asked", right_on="iri")["asked"]}


def _entry(fields: Fields, members: dict[str, list[str]], who: str | None) -> Entry:
    verdict = SYNONYMS.get(word := fields.get("verdict", "").lower(), word)
    if verdict not in (*ANSWERS, UNDO):
        raise InputError(f"the verdict must be same, different, unsure or undo, and is {word[:40]!r}.")
    stated = {"verdict": verdict, "note": checked_note(fields.get("note", "")), "when": _time(fields.get("when", ""))}
    content = [
        *stated.values(),
        fields.get("who", ""),
        fields.get("undoes", ""),
        *(_iris(fields, side) for side in "ab"),
    ]
    entry: Entry = {**stated, "id": _id(_own_id(fields) or json.dumps(content)), "when": stated["when"] or now()}
    entry["who"] = checked_name(fields.get("who") or who)
    if verdict == UNDO:
        return entry | {"a": "", "b": "", "undoes": _id(fields.get("undoes", ""))}
    a, b = disjoint(*(_side(fields, side, members) for side in "ab"))
    return entry | {"a": a, "b": b, "undoes": None}


def _side(fields: Fields, side: str, members: dict[str, list[str]]) -> list[str]:
    found = list(dict.fromkeys(member for iri in _iris(fields, side) for member in members.get(iri, [iri])))
    if not 0 < len(found) <= MOST_PER_SIDE or not all(map(_IRI.fullmatch, found)):
        raise InputError(
            f"side {side} must be 1 to {MOST_PER_SIDE:,} IRIs of observations or persons, with spaces between."
        )
    return found


def _own_id(fields: Fields) -> str:
    """A row number under the header `id` is none: the next file will have it too."""
    return text if re.search(r":|^[\da-fA-F-]{36}$", text := fields.get("id", "")) else ""


def _id(text: str) -> str:
    """A UUID stays, and any other text gives the same UUID each time."""
    try:
        return str(uuid.UUID(text))
    except ValueError:
        return str(uuid.uuid5(uuid.NAMESPACE_URL, ascii(text)))


def _as_iso(text: str) -> str:
    """A whole date in another spelling, unless its day could be its month."""
    numbers = re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}", text)
    if ":" in text or (numbers and int(numbers[1]) <= 12 and int(numbers[1]) != int(numbers[2])):
        return text.upper()
    return str(parse_date(text) or text)


def _time(text: str) -> str:
    """A time without a zone is taken as UTC."""
    try:
        time = datetime.fromisoformat(_as_iso(text)) if text else None
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC).strftime(TIME_FORMAT) if time else ""
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{text[:40]!r} is no ISO date or time. Write `when` as 2027-01-31 or 2027-01-31T09:30:00Z."
        ) from error
