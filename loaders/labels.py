"""A file of labels: a table, JSON lines, or a JSON list. Each comes as its place, its pair's id and its text."""

import re
from collections.abc import Iterator
from pathlib import Path

from recon.errors import InputError
from recon.loaders.small_files import named_rows, parse_json, read_text


def read_label_file(path: Path) -> Iterator[tuple[str, str, str]]:
    if path.suffix.lower() not in (".json", ".jsonl"):
        yield from (
            (place, row.get("id", ""), row.get("label", "")) for place, row in named_rows(path, ("id", "label"))
        )
        return
    text = read_text(path)
    if path.suffix.lower() == ".jsonl" or re.match(r"\s*\{[^\n]*\}\s*\n\s*\{", text):
        lines = ((f"{path}, line {number}", line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
        entries = [(place, parse_json(line, place)) for place, line in lines]
    else:
        whole = parse_json(text, str(path))
        listed = whole.get("pairs", [whole]) if isinstance(whole, dict) else whole
        entries = [
            (f"{path}, entry {number}", entry)
            for number, entry in enumerate(listed if isinstance(listed, list) else [listed], 1)
        ]
    for place, entry in entries:
        if not isinstance(entry, dict) or "id" not in entry:
            raise InputError(f"{place} must be an object with an id and a label.")
        yield place, str(entry["id"]).strip(), str(entry.get("label") or "").strip()
