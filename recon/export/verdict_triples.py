"""The verdicts that a run followed, as triples. Names and notes stay in the ledger."""

from collections.abc import Iterator

import polars as pl

from recon.rdf import terms
from recon.rdf.terms import Statement, triples

_node = "<urn:uuid:" + pl.col("id") + ">"


def verdict_triples(verdicts: pl.DataFrame) -> Iterator[pl.DataFrame]:
    statements: list[Statement] = [
        (_node, "rdf:type", "recon:Verdict"),
        (_node, "recon:verdict", terms.string("verdict")),
        (_node, "prov:generatedAtTime", terms.typed(pl.col("when"), "xsd:dateTime")),
        (_node, "recon:effect", terms.string("effect")),
        (_node, "recon:rule", terms.string("rule")),
    ]
    yield triples(verdicts, statements)
    for side, predicate in (("a", "recon:one"), ("b", "recon:other")):
        yield triples(verdicts.select("id", side).explode(side), [(_node, predicate, terms.iri(side))])
