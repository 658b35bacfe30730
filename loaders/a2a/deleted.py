"""Takes out the records that an OAI-PMH response in the same source has deleted since."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import polars as pl

from recon.rdf.ntriples import join_lines, split_terms
from recon.rdf.terms import literal
from recon.vocab import term


def without_deleted(chunks: Callable[[], Iterable[bytes]], deleted: Mapping[str, str]) -> Iterator[bytes]:
    """`deleted` has the datestamp of each deleted identifier. A record with a later datestamp stays."""
    stamps = {literal(identifier): literal(datestamp) for identifier, datestamp in deleted.items()}
    records = _stated(chunks(), "sdo:identifier", "object", pl.Series(list(stamps), dtype=pl.String))
    modified = (
        _stated(chunks(), "dcterms:modified", "subject", records["subject"])
        .group_by("subject")
        .agg(at=pl.col("object").max())
    )
    is_back = pl.col("at") > pl.col("object").replace_strict(stamps, default=None, return_dtype=pl.String)
    gone = records.join(modified, on="subject", how="left").filter(~is_back.fill_null(False))["subject"]
    nodes = pl.concat([gone, _stated(chunks(), "prov:hadPrimarySource", "object", gone)["subject"]]).implode()
    for chunk in chunks():
        yield join_lines(split_terms(chunk).filter(~pl.col("subject").str.replace("#.*", ">").is_in(nodes)))


def _stated(chunks: Iterable[bytes], predicate: str, end: str, nodes: pl.Series) -> pl.DataFrame:
    found = (
        split_terms(chunk).filter(pl.col(end).is_in(nodes.implode()), predicate=term(predicate)) for chunk in chunks
    )
    return pl.concat([split_terms(b""), *found])
