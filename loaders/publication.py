"""The URIs of an earlier publication: reconstructions with their members, and tombstones."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from recon.errors import InputError
from recon.loaders.files import RDF, TEXT_TABLES
from recon.loaders.members import Member, explained
from recon.loaders.rdf_files import read_rdf_file
from recon.loaders.reading import Reading
from recon.loaders.same_as import IRI, link_files, table_batches
from recon.rdf.ntriples import split_terms
from recon.rdf.terms import text_of
from recon.vocab import term

_FACTS = {
    term("prov:wasDerivedFrom"): "member",
    term("dcterms:isReplacedBy"): "successor",
    term("prov:invalidatedAtTime"): "retired_at",
}
_SCHEMA = {"published": pl.String, "fact": pl.String, "value": pl.String}
_fact, _value = pl.col("fact"), pl.col("value")


def read_publication(paths: Sequence[Path], store: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Rows of published and observation, and rows of published, successor and retired_at."""
    found = [pl.DataFrame(schema=_SCHEMA)]
    for path in paths:
        for member, reading, _ in link_files(path, store, None):
            with explained(member.place):
                # In a package, JSON describes the files, with contexts that cannot be fetched.
                if member.suffix in RDF and (member.suffix != ".json" or not member.name):
                    found += _from_rdf(member, reading)
                elif member.suffix in TEXT_TABLES:
                    found += _from_table(member)
    facts = pl.concat(found)
    members = facts.filter(fact="member").join(facts.filter(fact="person"), on="published", how="semi")
    ended = facts.filter(_fact.is_in(["successor", "retired_at"])).group_by("published")
    tombstones = ended.agg(_value.filter(_fact == name).min().alias(name) for name in ("successor", "retired_at"))
    uris = pl.concat([members["published"], tombstones["published"], tombstones["successor"]])
    if uris.is_empty():
        raise InputError(
            f"{', '.join(map(str, paths))} holds no URIs. recon reads each picom:PersonReconstruction with its "
            "prov:wasDerivedFrom, and tombstones; or a CSV with the columns person and observation."
        )
    if len(with_fragment := uris.filter(uris.str.contains("#"))):
        raise InputError(
            f"{with_fragment[0]} has a #, and recon needs fragments for a person's parts. Nothing was imported."
        )
    return members.select("published", observation="value"), tombstones


def _from_rdf(member: Member, reading: Reading) -> Iterator[pl.DataFrame]:
    subject, predicate, value = pl.col("subject"), pl.col("predicate"), pl.col("object")
    is_person = (predicate == term("rdf:type")) & (value == term("picom:PersonReconstruction"))
    fact = pl.when(is_person).then(pl.lit("person")).otherwise(predicate.replace_strict(_FACTS, default=None))
    day = text_of(value).str.extract(r"^(\d{4}-\d\d-\d\d)")
    time = pl.coalesce(
        text_of(value).str.extract(r"^([\d-]{10}T[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d)?)$"), day + "T00:00:00Z"
    )
    for chunk in read_rdf_file(member, "recon://publication/", reading):
        rows = split_terms(chunk).with_columns(fact=fact).drop_nulls("fact")
        rows = rows.select(
            published=_iri(subject), fact="fact", value=pl.when(_fact == "retired_at").then(time).otherwise(_iri(value))
        )
        yield rows.filter(pl.col("published").is_not_null(), _value.is_not_null() | (_fact == "retired_at"))


def _iri(terms: pl.Expr) -> pl.Expr:
    return pl.when(terms.str.contains("^<[^<]")).then(terms.str.strip_prefix("<").str.strip_suffix(">"))


def _from_table(member: Member) -> Iterator[pl.DataFrame]:
    for table in table_batches(member, {"person": "published", "observation": "value"}, {"person", "observation"}):
        if (
            bad := table.filter(
                ~pl.all_horizontal(pl.col("published", "value").str.contains(f"^{IRI}$").fill_null(False))
            )
        ).height:
            raise InputError(f"{member.place}, line {bad['line'][0]}: person and observation must each be an IRI.")
        yield from (table.with_columns(fact=pl.lit(fact)).select(*_SCHEMA) for fact in ("person", "member"))
