"""Results on standard output: as JSON, or as text for people."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_WIDEST_COLUMN = 100
_PLURAL = re.compile(r"(?<!\S)([a-z-]{2,}[a-rt-z]|URI)s(?!\S)")


def printable(text: object) -> str:
    """Text from a source must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", str(text))


def say(*lines: object) -> None:
    for line in lines:
        click.echo(printable(line))


def emit[Result](result: Result, as_json: bool, print_text: Callable[[Result], None]) -> None:
    if as_json:
        click.echo(json.dumps(result, indent=2, default=vars))
    else:
        print_text(result)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], indent: str = "") -> None:
    cells = [["" if cell is None else printable(cell) for cell in row] for row in (header, *rows)]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*cells, strict=True)]
    lines = [indent + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells]
    click.echo("\n".join([click.style(lines[0], bold=True), *lines[1:]]))


def amount(count: int, things: str) -> str:
    """For one, the first plural among the words loses its s."""
    return f"{count:,} {_PLURAL.sub(r'\1', things, count=1) if count == 1 else things}"


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(amount(count, name) for name, count in counts.items() if count)
