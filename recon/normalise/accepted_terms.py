"""Gives places and occupations the IRIs that the user accepted. Two spellings with one IRI then agree."""

from dataclasses import replace

import polars as pl

from recon.normalise.distinct import map_distinct
from recon.normalise.observations import Observations
from recon.normalise.spelling import plain


def with_terms(observations: Observations, accepted: pl.DataFrame) -> Observations:
    """`accepted` has rows of kind, key and iri. An IRI that a source states is kept."""
    if accepted.is_empty():
        return observations

    def iris(texts: pl.Series, kind: str) -> pl.Series:
        known = dict(accepted.filter(kind=kind).select("key", "iri").iter_rows())
        return map_distinct(texts, lambda text: known.get(plain(text)), pl.String)

    rows, jobs = observations.rows, observations.occupations
    places = (rows[f"{name}_iri"].fill_null(iris(rows[name], "place")) for name in ("birth_place", "death_place"))
    jobs = jobs.with_columns(key=iris(jobs["occupation"], "occupation").fill_null(jobs["key"]))
    return replace(observations, rows=rows.with_columns(places), occupations=jobs)
