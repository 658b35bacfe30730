"""A sample for labelling, as a table for people or as JSON for a model. It has no scores, bands or features."""

import json
from collections.abc import Sequence
from typing import IO, Any

import polars as pl

from recon.data import DATA
from recon.export.spreadsheet import write_csv

INSTRUCTION = (DATA / "labelling.txt").read_text("utf-8").strip()


def write_sample_table(pairs: Sequence[dict[str, Any]], output: IO[bytes]) -> None:
    """The instruction is above the header, and each field has its two sides next to each other."""
    pl.DataFrame({"line": [*INSTRUCTION.splitlines(), "Write your answers in the column label."]}).write_csv(
        output, include_header=False, line_terminator="\r\n"
    )
    fields = {f"{name}_{side}": [pair[side][name] for pair in pairs] for name in pairs[0]["a"] for side in "ab"}
    table = pl.DataFrame({"id": [pair["id"] for pair in pairs], "label": [None] * len(pairs), **fields})
    write_csv(table.cast(pl.String), output)


def write_sample_json(pairs: Sequence[dict[str, Any]], output: IO[bytes]) -> None:
    def filled(side: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in side.items() if value is not None}

    content = {
        "instruction": f'{INSTRUCTION}\nAnswer with one line of JSON per pair: {{"id": "...", "label": "..."}}',
        "pairs": [{"id": pair["id"], "a": filled(pair["a"]), "b": filled(pair["b"])} for pair in pairs],
    }
    output.write(json.dumps(content, indent=1, ensure_ascii=False).encode())
