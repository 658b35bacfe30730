"""The sources' own triples, without other people's reconstructions and without whoever may be alive."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from recon.rdf.ntriples import read_chunks, split_terms
from recon.rdf.terms import literal
from recon.vocab import HTTP_SCHEMA, term

_subject, _predicate, _object = pl.col("subject"), pl.col("predicate"), pl.col("object")
_TITLES = (term("sdo:name"), f"<{HTTP_SCHEMA}name>")
# Of a record that also names a living person, only these literals are published. Free text may name them.
_HARMLESS = (
    r"(?i)[/#](dateCreated|datePublished|temporalCoverage|additionalType|\w*Location\w*|position|\w*url|identifier)>$"
)
FREE_TEXT = r"(?i)[/#](description|disambiguatingDescription|comment|text|note|abstract)>$"


class SourceFilter:
    """Nodes are held as hashes of their terms."""

    def __init__(self, copies: Sequence[Path], shown: pl.Series, hidden: pl.Series, has_reconstructions: bool) -> None:
        self._is_needed = has_reconstructions or len(hidden) > 0
        if not self._is_needed:
            return
        links = pl.concat(_links(split_terms(chunk)) for copy in copies for chunk in read_chunks(copy))
        living, public = (("<" + iris + ">").hash() for iris in (hidden, shown))
        reconstructions = links.filter("is_reconstruction")["node"]
        self._hidden = pl.concat([living, reconstructions.filter(~reconstructions.is_in(public.implode()))])
        links = links.filter(~pl.col("is_type"))
        allowed = _reachable(links, public, self._hidden)
        if len(hidden):
            self._kept = _subject.hash().is_in(allowed.implode())
        else:
            theirs = _reachable(links, self._hidden, allowed)
            self._kept = ~_subject.hash().is_in(theirs.implode())
        of_living = links.filter(pl.col("node").is_in(living.implode()), pl.col("is_source"))["target"]
        self._shared = _reachable(links.filter("is_part"), of_living.unique(), pl.concat([living, public]))
        self._beside_living = links.filter(pl.col("target").is_in(of_living.implode()))["node"]

    def triples(self, copy: Path) -> Iterator[pl.DataFrame]:
        for chunk in read_chunks(copy):
            terms = split_terms(chunk)
            yield self._filtered(terms) if self._is_needed else terms

    def _filtered(self, terms: pl.DataFrame) -> pl.DataFrame:
        is_shared = _subject.hash().is_in(self._shared.implode()) & _object.str.starts_with('"')
        is_title = is_shared & _predicate.is_in(_TITLES)
        may_name_them = (is_shared & ~is_title & ~_predicate.str.contains(_HARMLESS)) | (
            _subject.hash().is_in(self._beside_living.implode()) & _predicate.str.contains(FREE_TEXT)
        )
        is_reconstruction = _object == term("picom:PersonReconstruction")
        terms = terms.filter(
            self._kept, ~_object.hash().is_in(self._hidden.implode()), ~may_name_them, ~is_reconstruction
        )
        return terms.with_columns(object=pl.when(is_title).then(pl.lit(literal("Withheld", "@en"))).otherwise(_object))


def _links(terms: pl.DataFrame) -> pl.DataFrame:
    return terms.filter(~_object.str.starts_with('"')).select(
        node=_subject.hash(),
        target=_object.hash(),
        is_type=_predicate == term("rdf:type"),
        is_source=_predicate == term("prov:hadPrimarySource"),
        is_part=_predicate.str.contains(r"/(associatedMedia|hasPart|image)>$"),
        is_reconstruction=_object == term("picom:PersonReconstruction"),
    )


def _reachable(links: pl.DataFrame, start: pl.Series, barred: pl.Series) -> pl.Series:
    links = links.filter(~pl.col("target").is_in(pl.concat([barred, start]).implode()))
    found, frontier = [start], start
    while len(frontier := links.filter(pl.col("node").is_in(frontier.implode()))["target"].unique()):
        found.append(frontier)
        links = links.filter(~pl.col("target").is_in(frontier.implode()))
    return pl.concat(found)
