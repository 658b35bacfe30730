"""A BagIt package (RFC 8493), whose payload is an RO-Crate."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from recon.config import Dataset
from recon.export.folders import BAG_MANIFESTS, checksums, files_in, write_text
from recon.vocab import Minter

_CRATE = "https://w3id.org/ro/crate/1.1"
_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".gz": "application/gzip",
    ".html": "text/html",
    ".json": "application/json",
    ".jsonld": "application/ld+json",
    ".ttl": "text/turtle",
}


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def write_crate(
    payload: Path, meanings: Mapping[str, str], run: Mapping[str, Any], minter: Minter, dataset: Dataset
) -> None:
    """`meanings` describes each file, or the folder that it is in."""
    files = [
        {
            "@id": name,
            "@type": "File",
            "name": (path := payload / name).name,
            "description": meanings.get(name) or meanings[path.parent.name],
            "encodingFormat": _MEDIA_TYPES[path.suffix],
            "contentSize": str(path.stat().st_size),
        }
        for name in files_in(payload)
    ]
    publisher, agent = {"@id": dataset.publisher_url or "#publisher"}, {"@id": minter.agent(run["version"])}
    root = {
        "@id": "./",
        "@type": "Dataset",
        "identifier": minter.dataset,
        "name": dataset.name,
        "description": dataset.description,
        "version": str(run["number"]),
        "datePublished": run["ended_at"][:10],
        "hasPart": [{"@id": file["@id"]} for file in files],
        "mentions": {"@id": minter.run(run["number"])},
    }
    action = {"@id": minter.run(run["number"]), "@type": "CreateAction", "name": f"Run {run['number']}"}
    entities = [
        {
            "@id": "ro-crate-metadata.json",
            "@type": "CreativeWork",
            "conformsTo": {"@id": _CRATE},
            "about": {"@id": "./"},
        },
        root,
        *files,
        action
        | {"startTime": run["started_at"], "endTime": run["ended_at"], "instrument": agent, "result": {"@id": "./"}},
        agent | {"@type": "SoftwareApplication", "name": "recon", "version": run["version"]},
    ]
    if dataset.license:
        root["license"] = {"@id": dataset.license}
        entities.append({"@id": dataset.license, "@type": "CreativeWork", "name": dataset.license})
    if dataset.publisher:
        root["publisher"] = publisher
        entities.append(publisher | {"@type": "Organization", "name": dataset.publisher})
    write_json(payload / "ro-crate-metadata.json", {"@context": f"{_CRATE}/context", "@graph": entities})


def seal_bag(folder: Path, run: Mapping[str, Any], minter: Minter, dataset: Dataset) -> None:
    """The date is that of the run, so that bagging one result twice gives the same bytes."""
    payload = [f"data/{name}" for name in files_in(folder / "data")]
    info = {
        "Bag-Software-Agent": f"recon {run['version']}",
        "Bagging-Date": run["ended_at"][:10],
        "Contact-Email": dataset.email,
        "External-Description": dataset.name,
        "External-Identifier": minter.dataset,
        "Payload-Oxum": f"{sum((folder / name).stat().st_size for name in payload)}.{len(payload)}",
        "Source-Organization": dataset.publisher,
    }
    write_text(folder / "bagit.txt", "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")
    write_text(folder / "bag-info.txt", "".join(f"{name}: {value}\n" for name, value in info.items() if value))
    write_text(folder / BAG_MANIFESTS[0], checksums(folder, payload, "sha512"))
    write_text(folder / BAG_MANIFESTS[1], checksums(folder, sorted({*files_in(folder)} - {*payload}), "sha512"))
