"""The log of verdicts as CSV, or as W3C Web Annotations. docs/review.md describes both."""

import json
from typing import IO, Any

import polars as pl

from recon.export.spreadsheet import write_csv
from recon.ledger.verdicts import FIELDS


def write_verdict_table(log: pl.DataFrame, output: IO[bytes]) -> None:
    table = log.with_columns(pl.col("a", "b").list.join(" ")).select(FIELDS)
    write_csv(table.select(pl.all().replace("", None)), output)


def write_annotations(log: pl.DataFrame, output: IO[bytes]) -> None:
    items = list(map(_annotation, log.iter_rows(named=True)))
    collection: dict[str, Any] = {
        "@context": "http://www.w3.org/ns/anno.jsonld",
        "id": "urn:recon:verdicts",
        "type": "AnnotationCollection",
        "label": "Verdicts on the identity of person observations",
        "total": len(items),
    }
    if items:
        collection["first"] = {
            "id": "urn:recon:verdicts:page",
            "type": "AnnotationPage",
            "startIndex": 0,
            "items": items,
        }
    output.write(json.dumps(collection, indent=1, ensure_ascii=False).encode())


def _annotation(entry: dict[str, Any]) -> dict[str, Any]:
    body = [{"type": "TextualBody", "purpose": "assessing", "value": entry["verdict"]}]
    body += [{"type": "SpecificResource", "purpose": "linking", "source": iri} for iri in entry["b"]]
    if entry["note"]:
        body.append({"type": "TextualBody", "purpose": "commenting", "format": "text/plain", "value": entry["note"]})
    return {
        "id": f"urn:uuid:{entry['id']}",
        "type": "Annotation",
        "motivation": "moderating" if entry["undoes"] else "assessing",
        "creator": {"type": "Person", "name": entry["who"]},
        "created": entry["when"],
        "target": entry["a"] or [f"urn:uuid:{entry['undoes']}"],
        "body": body,
    }
