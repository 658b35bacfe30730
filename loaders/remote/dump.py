"""A file at a URL. It is fetched again only if the server says that it changed, and a broken download resumes."""

import json
import shutil
from collections.abc import Callable
from http.client import HTTPResponse
from pathlib import Path, PurePosixPath
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

from pyoxigraph import RdfFormat

from recon.errors import InputError
from recon.loaders.files import KNOWN, SUFFIXES, split_suffixes
from recon.loaders.remote.cache import Cache
from recon.loaders.remote.requests import Incomplete, get, persistently

_TYPES = {"text/csv": ".csv", "text/tab-separated-values": ".tsv", "application/zip": ".zip"}
_TYPES |= {"text/xml": ".xml", "application/xml": ".xml", "application/json": ".json"}


def download(url: str, cache: Cache, tell: Callable[[str], None]) -> Path | None:
    """None if the address turns out to be an OAI-PMH endpoint."""
    tell(f"Fetching {url.partition('?')[0]}")
    file = persistently(url, lambda: _attempt(url, cache.folder), tell)
    if not _suffix(urlsplit(url).path) and file.suffix == ".xml":
        with file.open("rb") as stream:
            is_oai = b"openarchives.org/OAI/2.0/" in stream.read(4096)
        if is_oai:
            cache.clear()
            return None
    return file


def _attempt(url: str, folder: Path) -> Path:
    notes, partial = folder / ".download.json", folder / ".download"
    known = json.loads(notes.read_text("utf-8")) if notes.exists() else {}
    headers = {}
    if known.get("version") and partial.exists():
        headers = {"Range": f"bytes={partial.stat().st_size}-", "If-Range": known["version"]}
    elif known.get("version") and (folder / known["name"]).exists():
        headers = {"If-None-Match" if '"' in known["version"] else "If-Modified-Since": known["version"]}
    try:
        response = get(url, headers)
    except HTTPError as error:
        if error.code == 304:
            return folder / str(known["name"])
        if error.code == 416:
            partial.unlink()
            raise Incomplete("the download cannot be resumed") from error
        raise
    with response, partial.open("ab" if response.status == 206 else "wb") as file:
        name = "dump" + _suffix_of_reply(url, response)
        version = response.headers["ETag"] or response.headers["Last-Modified"]
        (folder / ".notes").write_text(json.dumps({"name": name, "version": version}), "utf-8")
        (folder / ".notes").replace(notes)
        shutil.copyfileobj(response, file)
        if response.length:
            raise Incomplete("the download was cut short")
    return partial.replace(folder / name)


def _suffix(name: str) -> str:
    suffixes = split_suffixes(PurePosixPath(unquote(name)))
    return "".join(suffixes) if suffixes[0] in SUFFIXES else ""


def _suffix_of_reply(url: str, response: HTTPResponse) -> str:
    kind = response.headers.get_content_type()
    syntax = RdfFormat.from_media_type(kind)
    names = (urlsplit(url).path, response.headers.get_filename() or "", urlsplit(response.url).path)
    if kind != "text/html" and (
        suffix := next(filter(None, map(_suffix, names)), _TYPES.get(kind) or (syntax and f".{syntax.file_extension}"))
    ):
        return suffix
    raise InputError(
        f"{url.partition('?')[0]} gives {kind}, and {KNOWN}. Give the address of the file itself. "
        "For a SPARQL endpoint, pass --place or --query."
    )
