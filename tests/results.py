"""Reads a result back the way a user does: with SPARQL, or from an export."""

from functools import cache, cached_property
from pathlib import Path

import polars as pl
import pyshacl
import rdflib

from recon.ledger.folder import StoreFolder
from recon.normalise.lexicon import read_lexicon
from recon.normalise.observations import normalise
from recon.pipeline.intake import read_statements

_lexicon = cache(read_lexicon)
ROOT = Path(__file__).parent.parent


class Linked:
    def __init__(self, project, report):
        self.project, self.report = project, report

    @cached_property
    def person_of(self):
        return memberships(self.project)

    def are_one(self, *observations):
        return len({self.person_of[iri] for iri in observations}) == 1

    def are_apart(self, *observations):
        return len({self.person_of[iri] for iri in observations}) == len(observations)

    def values(self, observation, path):
        """The values of a property path from the observation's person."""
        answer = self.project.query(f"SELECT ?value {{ <{self.person_of[observation]}> {path} ?value }}")
        return sorted(answer["value"])

    def outcomes(self, a, b):
        return {row["feature"]: row["outcome"] for row in self.project.explain(a, b).features}


def memberships(project):
    query = "SELECT ?o ?p { GRAPH ?g { ?p prov:wasGeneratedBy/recon:profile [] ; prov:wasDerivedFrom ?o } }"
    return dict(project.query(query).iter_rows())


def clusters(person_of):
    groups = {}
    for observation, person in person_of.items():
        groups.setdefault(person, set()).add(observation)
    return set(map(frozenset, groups.values()))


def official_violations(project, shared):
    """The messages of the official PiCo shapes about an export with sources."""
    project.export("official.nt", with_sources=True, include_living=True)
    data = rdflib.Graph().parse(project.folder / "official.nt")
    _, report, _ = pyshacl.validate(data, shacl_graph=str(shared / "standards/pico/pico_shacl.ttl"))
    results = report.subjects(rdflib.SH.resultSeverity, rdflib.SH.Violation)
    return sorted(
        {
            f"{report.value(each, rdflib.SH.resultPath)}: {report.value(each, rdflib.SH.resultMessage)}"
            for each in results
        }
    )


def understood(project, source=None):
    """Per observation, the names, dates and kin that the matcher gets from the loaded sources."""
    with StoreFolder(project.settings.store).reading("sources") as loaded:
        chosen = [each for each in loaded.sources if source in (None, each.name)]
        statements = read_statements(loaded, chosen, 1)
    found = normalise(statements, _lexicon())
    rows = {row["iri"]: row | {"kin": set()} for row in found.rows.iter_rows(named=True)}
    iris = found.rows["iri"]
    for observation, relation, relative in found.kin.iter_rows():
        rows[iris[observation]]["kin"].add((relation, rows[iris[relative]]["stated_name"]))
    return rows


def tombstones(project):
    query = "SELECT ?old ?new { ?old prov:invalidatedAtTime [] OPTIONAL { ?old dcterms:isReplacedBy ?new } }"
    return dict(project.query(query).iter_rows())


def check_uris(project, published):
    """Each URI that was ever published is a person or a tombstone, and a tombstone leads straight to a person."""
    persons, retired = set(memberships(project).values()), tombstones(project)
    assert set(published) <= persons | retired.keys()
    assert not persons & retired.keys() and set(retired.values()) <= {*persons, None}
    return persons


def tables(project):
    """What the last run found, in a form that does not depend on when it ran or how it was divided."""
    with StoreFolder(project.settings.store).reading() as result:
        found = {path.stem: pl.read_parquet(path) for path in result.folder.glob("*.parquet")}
    observations = found["observations"]
    # Sources are numbered within a partition.
    first_row = (
        pl.when(pl.col(name).is_not_null()).then(pl.min("observation").over(name)).alias(name)
        for name in ("source", "scan")
    )
    found["observations"] = observations.with_columns(first_row)
    found |= {name: found[name].sort(pl.all()) for name in ("kin", "stated_occupations", "words", "effects")}
    return {name: table.rows() for name, table in found.items() if name not in ("activity", "changes", "retired")}
