"""Sources on the web. Each is fetched into a folder, and then loaded as any other."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from recon.config import SourceSpec
from recon.loaders.remote import dump, oai, sparql
from recon.loaders.remote.cache import Cache
from recon.loaders.remote.requests import check_address


def name_of(url: str) -> str:
    """Without the query, which may hold a key, and a source's name is published. An OAI-PMH set stays."""
    parts = urlsplit(url)
    return parts.netloc + parts.path.rstrip("/") + "".join(f"/{name}" for name in parse_qs(parts.query).get("set", ()))


def fetch(spec: SourceSpec, downloads: Path, refresh: bool, tell: Callable[[str], None]) -> tuple[Path, str | None]:
    """The file or folder to load, and a note if it is an earlier harvest."""
    url = spec.location
    check_address(url)
    selection = sparql.selection(spec)
    key = hashlib.sha256(json.dumps([url, selection, bool(spec.tree)]).encode()).hexdigest()[:24]
    if refresh:
        shutil.rmtree(downloads / key, ignore_errors=True)
    cache = Cache(downloads / key)
    if finished := cache.finished_at():
        return cache.folder, f"this is the harvest of {finished}; --refresh fetches it again"
    if selection:
        sparql.harvest(url, selection, bool(spec.tree), cache, tell)
    elif (
        "verb" not in parse_qs(urlsplit(url).query)
        and not cache.has_files(".oai.xml")
        and (file := dump.download(url, cache, tell))
    ):
        return file, None
    else:
        oai.harvest(url, cache, tell)
    cache.finish()
    return cache.folder, None
