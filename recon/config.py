"""Settings: defaults, then `recon.toml`, then `RECON_*` variables, then arguments."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from recon.errors import SettingsError

SETTINGS_FILE = "recon.toml"
DEFAULT_BASE_IRI = "https://example.org/recon/"
_TYPES = {
    "store": str,
    "base_iri": str,
    "profile": str,
    "threads": int,
    "memory": str,
    "sources": list,
    "name_lists": list,
    "terms": str,
    "dataset": dict,
}
_WEB_ADDRESS = re.compile(r"https?://[^\x00-\x20<>\"{}|\\^`%]+(%[0-9A-Fa-f]{2}[^\x00-\x20<>\"{}|\\^`%]*)*")
_DATASET_FORMS = {
    "license": (_WEB_ADDRESS, "a URL, such as https://creativecommons.org/licenses/by/4.0/"),
    "publisher_url": (_WEB_ADDRESS, "a URL"),
    "email": (re.compile(r"[^@\s]+@[^@\s]+"), "an e-mail address"),
    "language": (re.compile(r"[a-z]{2,3}(-[A-Z]{2})?"), "a language code, such as nl"),
}
NETWORK_OF_TERMS = "https://termennetwerk-api.netwerkdigitaalerfgoed.nl/graphql"
STAGES = ("normalise", "match", "reconstruct", "write")
EXPORT_KINDS = ("qlever", "fuseki", "bagit", "tables", "gedcom", "description", "enrichments", "feeds", "iiif")
_SOURCE_OPTIONS = ("map", "encoding", "query", "place", "tree", "in_place")
_SIZE = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([MGT])(i?)B?", re.IGNORECASE)
_URL = re.compile(r"https?://", re.IGNORECASE)
_BASE_IRI = re.compile(r"https?://[\w.-]+(:\d+)?(/([\w.~:@!$&()*+,;=-]|%[0-9A-Fa-f]{2})*)*/")


@dataclass(frozen=True)
class SourceSpec:
    """A URL or an absolute path, and how to read it."""

    location: str
    map: Path | None = None
    encoding: str | None = None
    query: Path | None = None
    place: str | None = None
    tree: bool = False
    in_place: bool = False

    @property
    def is_url(self) -> bool:
        return bool(_URL.match(self.location))

    @property
    def options(self) -> dict[str, str]:
        return {name: str(value) for name in _SOURCE_OPTIONS if (value := getattr(self, name))}


def source_spec(folder: Path, location: object, **options: Any) -> SourceSpec:
    """Paths are relative to `folder`."""
    paths = {name: folder / options[name] for name in ("map", "query") if options.get(name)}
    spec = SourceSpec(str(location) if _URL.match(str(location)) else str(folder / str(location)), **(options | paths))
    if spec.query and spec.place:
        raise SettingsError("Select by a query or by a place, not by both.")
    if (spec.query or spec.place) and not spec.is_url:
        raise SettingsError(f"A query or a place selects from a SPARQL endpoint, and {location} is no URL.")
    if spec.in_place and (not spec.is_url or spec.options.keys() != {"in_place"}):
        raise SettingsError("Only a whole SPARQL endpoint can stay in place. Name its URL, and no other option.")
    try:
        "".encode(spec.encoding or "utf-8")
    except LookupError as error:
        raise SettingsError(f"{spec.encoding} is no encoding. Try cp1252, latin-1 or utf-16.") from error
    return spec


@dataclass(frozen=True)
class Dataset:
    """The table `[dataset]`. docs/publishing.md explains each."""

    name: str = "Person reconstructions"
    description: str = "Lives, reconstructed from mentions in archival records, in the PiCo model."
    language: str = "en"
    license: str = ""
    publisher: str = ""
    publisher_url: str = ""
    email: str = ""


@dataclass(frozen=True)
class ExportOptions:
    """docs/publishing.md explains each."""

    with_sources: bool = False
    with_enrichments: bool = False
    include_living: bool = False
    tombstones: bool = False
    format: str = ""
    min_confidence: float = 0
    draft: bool = False
    yes: bool = False


@dataclass(frozen=True)
class Settings:
    """Everything a project is told. Paths are absolute. `memory` is in bytes, if it was set."""

    root: Path
    store: Path
    base_iri: str
    profile: str
    threads: int
    memory: int | None
    sources: tuple[SourceSpec, ...]
    name_lists: tuple[Path, ...]
    terms: Path
    dataset: Dataset


@dataclass(frozen=True)
class LinkOptions:
    """docs/commands.md and docs/scale.md explain each."""

    dry_run: bool = False
    yes: bool = False
    force: bool = False
    trees: bool = True
    from_stage: str | None = None
    scheduler: str | None = None
    shards: Path | None = None


@dataclass(frozen=True)
class ServerOptions:
    """docs/serve.md explains each."""

    host: str = "127.0.0.1"
    port: int = 8000
    public: bool = False
    allow_hosts: tuple[str, ...] = ()
    who: str | None = None
    query_seconds: float = 30
    query_megabytes: int = 1000


@dataclass(frozen=True)
class CertificateOptions:
    """As burgerLinker's. docs/certificates.md explains each."""

    max_lev: int = 4
    fixed_lev: bool = False
    ignore_date: bool = False
    ignore_block: bool = False
    ignore_relatives: bool = False


def read_settings(folder: Path, given: Mapping[str, Any]) -> Settings:
    """The settings of the project in `folder`. Entries of `given` that are not None outrank all else."""
    chosen = _environment() | {key: value for key, value in given.items() if value is not None}
    folder = folder.resolve()
    store = (folder / chosen["store"]).resolve() if "store" in chosen else None
    # A store named explicitly belongs to the project beside it, not to whichever one the shell is in.
    root = store.parent if store and (store.parent / SETTINGS_FILE).is_file() else folder
    stored = read_toml(root / SETTINGS_FILE) if (root / SETTINGS_FILE).is_file() else {}
    _check(stored, root / SETTINGS_FILE)
    _check({key: value for key, value in chosen.items() if key != "store"}, "the settings")
    values = stored | chosen
    profile = values.get("profile", "default")
    return Settings(
        root=root,
        store=store or (root / values.get("store", "store")).resolve(),
        base_iri=values.get("base_iri", DEFAULT_BASE_IRI),
        profile=locate_profile(profile, folder if "profile" in chosen else root),
        threads=values.get("threads") or min(8, os.cpu_count() or 1),
        memory=_bytes(values["memory"]) if "memory" in values else None,
        sources=tuple(
            source_spec(root, **(entry if isinstance(entry, dict) else {"location": entry}))
            for entry in values.get("sources", ())
        ),
        name_lists=tuple(root / path for path in values.get("name_lists", ())),
        terms=root / values.get("terms", "terms.csv"),
        dataset=Dataset(
            **{key: " ".join(text.split()) for key, text in values.get("dataset", {}).items() if text.strip()}
        ),
    )


def _bytes(size: str) -> int:
    found = _SIZE.fullmatch(size.strip())
    assert found
    return int(float(found[1]) * (1024 if found[3] else 1000) ** (2 + "MGT".index(found[2].upper())))


def locate_profile(profile: str, folder: Path) -> str:
    """The name of a shipped profile as it is, and a profile file as an absolute path."""
    return str(folder / profile) if profile.lower().endswith(".toml") else profile


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SettingsError(f"{path} is not valid TOML in UTF-8: {error}") from error
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}.") from error


def _environment() -> dict[str, Any]:
    found = {
        key: os.environ.get(f"RECON_{key.upper()}") for key in ("store", "base_iri", "profile", "threads", "memory")
    }
    return {key: int(text) if key == "threads" and text.isdecimal() else text for key, text in found.items() if text}


def _check(values: Mapping[str, Any], place: object) -> None:
    if problems := [problem for key, value in values.items() if (problem := _problem(key, value))]:
        raise SettingsError(f"In {place}: " + "; ".join(problems) + ".")


def _is_source_table(entry: Any) -> bool:
    has_keys = isinstance(entry, dict) and {"location"} <= entry.keys() <= {"location", *_SOURCE_OPTIONS}
    return has_keys and all(
        isinstance(value, bool if key in ("tree", "in_place") else str) for key, value in entry.items()
    )


def _dataset_problem(table: Any) -> str | None:
    names = [field.name for field in fields(Dataset)]
    for key, value in table.items() if isinstance(table, dict) else [("", None)]:
        if key not in names or not isinstance(value, str) or re.search(r"[\0-\b\x0b-\x1f]", value):
            return f"`[dataset]` is a table of {', '.join(names)}, each text in quotes" + (
                f"; see `{key}`" if key else ""
            )
        if key in _DATASET_FORMS and value.strip() and not _DATASET_FORMS[key][0].fullmatch(value.strip()):
            return f"`dataset.{key}` must be {_DATASET_FORMS[key][1]}"
    return None


def _problem(key: str, value: Any) -> str | None:
    if key not in _TYPES:
        return f"`{key}` is no setting (there are {', '.join(_TYPES)})"
    if key == "sources" and isinstance(value, list) and any(isinstance(entry, dict) for entry in value):
        is_good = all(isinstance(entry, str) or _is_source_table(entry) for entry in value)
        return (
            None if is_good else f"a table in `sources` needs a `location`, and may have {', '.join(_SOURCE_OPTIONS)}"
        )
    if key == "dataset":
        return _dataset_problem(value)
    if _TYPES[key] is list:
        is_paths = isinstance(value, list) and all(isinstance(entry, str) for entry in value)
        return None if is_paths else f'`{key}` must be a list of paths, such as ["a", "b"]'
    if _TYPES[key] is int:
        return None if type(value) is int and 1 <= value <= 256 else f"`{key}` must be a whole number from 1 to 256"
    if key == "memory" and not (isinstance(value, str) and _SIZE.fullmatch(value.strip())):
        return '`memory` must be a size with its unit, such as "12GB" or "800MB"'
    if not isinstance(value, str):
        return f"`{key}` must be text in quotes"
    if key == "base_iri" and not _BASE_IRI.fullmatch(value):
        return f"`base_iri` must be an http or https IRI that ends in a slash, such as {DEFAULT_BASE_IRI}"
    return None
