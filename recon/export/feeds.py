"""What the runs created, changed and retired: as ActivityStreams in the form of IIIF Change Discovery, and as RSS."""

from datetime import datetime
from email.utils import format_datetime
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import polars as pl

from recon.config import Dataset
from recon.ledger.activity import CREATE, DELETE, UPDATE
from recon.rdf.terms import person_iri
from recon.vocab import Minter

COLLECTION, PAGE, RSS = "activity/all-changes.json", "activity/page-{}.json", "changes.rss"
PER_PAGE, _LATEST_BATCHES, _LISTED_PER_TYPE = 1000, 50, 20
_CONTEXT = {"@context": "http://iiif.io/api/discovery/1/context.json"}
_WORDS = {CREATE: "created", UPDATE: "changed", DELETE: "retired"}


class Feeds:
    """`log` has the public activity, oldest first."""

    def __init__(self, log: pl.DataFrame, minter: Minter, dataset: Dataset) -> None:
        self._log, self._minter, self._dataset = log, minter, dataset
        self.pages = range(max(1, -(-log.height // PER_PAGE)))

    def collection(self) -> dict[str, Any]:
        described = {"id": f"{self._minter.dataset}.jsonld", "type": "Dataset", "format": "application/ld+json"}
        return (
            _CONTEXT
            | self._whole
            | {
                "totalItems": self._log.height,
                "seeAlso": [described | {"label": {self._dataset.language: [self._dataset.name]}}],
                "first": self._link(0),
                "last": self._link(self.pages[-1]),
            }
        )

    def page(self, number: int) -> dict[str, Any]:
        rows = self._log.slice(number * PER_PAGE, PER_PAGE).select("type", person_iri(self._minter), "when")
        items = [
            {"type": kind, "object": {"id": iri, "type": "Person"}, "endTime": when}
            for kind, iri, when in rows.iter_rows()
        ]
        near = {
            name: self._link(other)
            for name, other in (("prev", number - 1), ("next", number + 1))
            if other in self.pages
        }
        return (
            _CONTEXT
            | self._link(number)
            | near
            | {"partOf": self._whole, "startIndex": number * PER_PAGE, "orderedItems": items}
        )

    def rss(self) -> bytes:
        """An item per run or withdrawal, newest first."""
        feed, dataset = Element("rss", version="2.0"), self._dataset
        channel = _add(feed, "channel", title=dataset.name, link=self._minter.dataset, description=dataset.description)
        groups = self._log.group_by("batch", "when", "run", "type").agg(
            count=pl.len(), iris=person_iri(self._minter).head(_LISTED_PER_TYPE)
        )
        newest_first = groups.sort("batch", "type", descending=[True, False]).partition_by("batch")
        for batch in newest_first[:_LATEST_BATCHES]:
            number, when, run = batch.row(0)[:3]
            counts = [f"{count:,} {_WORDS[kind]}" for kind, count in batch.select("type", "count").iter_rows()]
            lists = (
                "".join(f'<li><a href="{escape(iri)}">{escape(iri)}</a></li>' for iri in iris) for iris in batch["iris"]
            )
            item = _add(
                channel,
                "item",
                title=(f"Run {run}: " if run else "") + ", ".join(counts),
                link=self._minter.run(run) if run else self._minter.dataset,
                description="".join(
                    f"<p>{count}</p><ul>{links}</ul>" for count, links in zip(counts, lists, strict=True)
                ),
                pubDate=format_datetime(datetime.fromisoformat(when), usegmt=True),
            )
            SubElement(item, "guid", isPermaLink="false").text = f"{self._minter.base}{RSS}#{number}"
        return bytes(tostring(feed, "utf-8", xml_declaration=True))

    @property
    def _whole(self) -> dict[str, Any]:
        return {"id": self._minter.base + COLLECTION, "type": "OrderedCollection"}

    def _link(self, number: int) -> dict[str, Any]:
        return {"id": self._minter.base + PAGE.format(number), "type": "OrderedCollectionPage"}


def _add(parent: Element, tag: str, **children: str) -> Element:
    element = SubElement(parent, tag)
    for name, text in children.items():
        SubElement(element, name).text = text
    return element
