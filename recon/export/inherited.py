"""In a closure, a reconstruction inherits what its members' triples say of the person."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from recon.export.reconstructions import canonical_terms
from recon.normalise.dates import parse_date
from recon.normalise.distinct import map_distinct
from recon.rdf import terms
from recon.rdf.ntriples import read_chunks, split_terms
from recon.reconstruct import Reconstruction
from recon.vocab import HTTP_SCHEMA, PREFIXES, term

_predicate, _object = pl.col("predicate"), pl.col("object")
_OF_THE_OBSERVATION = ("rdf:type", "sdo:address", "picom:deceased", "owl:sameAs", "sdo:sameAs")
# The writer lifts the relations, and has nodes of its own for names and events. A person has one gender.
_WRITTEN_ANEW = ("parent", "children", "spouse", "sibling", "knows", "relatedTo", "gender", "additionalName")
_LEFT_OUT = [*map(term, (*_OF_THE_OBSERVATION, "pnv:hasName", *(f"sdo:{name}" for name in _WRITTEN_ANEW)))]
_DATES = [term("sdo:birthDate"), term("sdo:deathDate")]


def inherited_values(copies: Sequence[Path], result: Reconstruction) -> pl.DataFrame:
    """Rows of person, predicate and object, apart from those that the canonical values give anyway."""
    members = result.observations.select("person", subject=terms.iri("iri")).drop_nulls().lazy()
    found = pl.concat(_inheritable(split_terms(chunk)) for copy in copies for chunk in read_chunks(copy))
    rows = (
        found.lazy()
        .join(members, on="subject")
        .join(members, left_on="object", right_on="subject", how="anti")
        .drop("subject")
        .unique()
        .with_columns(_predicate.cast(pl.String))
        .collect(engine="streaming")
    )
    del found
    # Written anew, since a malformed date in a source would make the whole result invalid.
    dates = rows.filter(_predicate.is_in(_DATES))
    dates = dates.with_columns(
        date=map_distinct(dates.select(terms.text_of(_object)).to_series(), parse_date, pl.Int32)
    )
    rows = pl.concat(
        [
            rows.filter(~_predicate.is_in(_DATES)),
            dates.with_columns(object=terms.date("date")).drop_nulls().drop("date").unique(),
        ]
    )
    return rows.join(canonical_terms(result), on=rows.columns, how="anti").sort("person", "predicate", "object")


def _inheritable(triples: pl.DataFrame) -> pl.DataFrame:
    triples = triples.with_columns(_predicate.str.replace(HTTP_SCHEMA, PREFIXES["sdo"], literal=True))
    is_picos_own = _predicate.str.starts_with(f"<{PREFIXES['picom']}") & (_predicate != term("picom:hasReligion"))
    is_left_out = _predicate.is_in(_LEFT_OUT) | _predicate.str.starts_with(f"<{PREFIXES['prov']}") | is_picos_own
    kept = triples.filter(~is_left_out, ~_object.str.starts_with("_:"))
    # Copied, since a term is a view that keeps its whole chunk in memory.
    return kept.select(pl.col("subject") + "", _predicate.cast(pl.Categorical), _object + "")
