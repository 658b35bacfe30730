"""From what a user asks to load to named sources with their files."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from recon.config import Settings, SourceSpec, source_spec
from recon.ledger.generation import Source
from recon.loaders.files import TEXT_TABLES, decoded, list_files, split_suffixes
lazy from recon.loaders.links import links_table_in
lazy from recon.loaders.members import explained
lazy from recon.loaders.remote import fetch, name_of


@dataclass(frozen=True)
class Located:
    """`place` is the path or URL to remember. `companions` are files that were named apart but belong to it."""

    spec: SourceSpec
    name: str
    place: str
    companions: tuple[Path, ...] = ()


def name_source(spec: SourceSpec, root: Path, taken: dict[str, str]) -> tuple[str, str]:
    """A name and a place. A name is the path in the project, else a free end of it. `taken` has each place's name."""
    if spec.is_url:
        selection = spec.place or (spec.query.stem if spec.query else None)
        place, name = (
            " ".join(filter(None, (spec.location, selection))),
            "/".join(filter(None, (name_of(spec.location), selection))),
        )
        names = [name, *(f"{name} ({number})" for number in range(2, len(taken) + 2))]
    else:
        path = Path(os.path.abspath(spec.location))  # noqa: PTH100
        is_inside = path.is_relative_to(root) and path != root
        place = path.relative_to(root).as_posix() if is_inside else str(path.resolve())
        names = [place] * is_inside + ["/".join(path.parts[-length:]) for length in range(1, len(path.parts))]
    return taken.get(place) or next((name for name in names if name not in taken.values()), place), place


def locate(specs: Sequence[SourceSpec], root: Path, loaded: Sequence[Source]) -> list[Located]:
    """A source that is loaded again without options keeps those of the last time. A tree stays a tree."""
    taken, found = {source.path: source.name for source in loaded}, []
    remembered = {source.name: source.summary["options"] for source in loaded}
    for spec in specs:
        name, place = name_source(spec, root, taken)
        taken[place] = name
        if not spec.options and name in remembered:
            spec = source_spec(root, spec.location, **remembered[name])
        elif "tree" in remembered.get(name, ()):
            spec = replace(spec, tree=True)
        found.append(Located(spec, name, place))
    return _with_companions(found) if len(found) > 1 else found


def _with_companions(sources: list[Located]) -> list[Located]:
    """The registrations and locations of LINKS say nothing without its persons."""
    kinds = [_links_table(source.spec) for source in sources]
    companions = tuple(
        Path(source.spec.location) for source, kind in zip(sources, kinds, strict=True) if kind not in (None, "persons")
    )
    if "persons" not in kinds:
        return sources
    return [
        replace(source, companions=companions) if kind else source
        for source, kind in zip(sources, kinds, strict=True)
        if kind in (None, "persons")
    ]


def _links_table(spec: SourceSpec) -> str | None:
    path = Path(spec.location)
    if spec.is_url or split_suffixes(path)[0] not in TEXT_TABLES or not path.is_file():
        return None
    with explained(str(path)), path.open("rb") as raw:
        return links_table_in(decoded(raw, path).read(4096).decode(spec.encoding or "utf-8", "replace"))


def files_of(
    source: Located, settings: Settings, refresh: bool, tell: Callable[[str], None]
) -> tuple[Path, list[Path], int, str | None]:
    """The source on disk, its files, the number of other files, and a note. A URL is fetched first."""
    path, note = Path(source.spec.location), None
    if source.spec.is_url:
        path, note = fetch(source.spec, settings.store / "downloads", refresh, tell)
    files, others = list_files(path, settings.store)
    return path, [*files, *source.companions], len(others), note
