"""What a triple store needs beside the dump: its settings, redirects, and queries that prove a whole load."""

from pathlib import Path

import polars as pl

from recon.config import Dataset
from recon.export.description import DUMP
from recon.export.folders import write_text
from recon.export.spreadsheet import save_csv
from recon.ledger.generation import Generation
from recon.normalise.lexicon import FEMALE
from recon.queries import read_queries
from recon.rdf.terms import person_iri
from recon.reconstruct.columns import shown_score
from recon.reconstruct.families import parents
from recon.vocab import Minter

_ASSEMBLER = """\
# A read-only Fuseki service. Queries without GRAPH see all graphs.
PREFIX fuseki: <http://jena.apache.org/fuseki#>
PREFIX tdb2: <http://jena.apache.org/2016/tdb#>

<#service> a fuseki:Service ;
  fuseki:name "recon" ;
  fuseki:endpoint [ fuseki:operation fuseki:query ; fuseki:name "sparql" ] ,
    [ fuseki:operation fuseki:gsp-r ; fuseki:name "get" ] ;
  fuseki:dataset <#dataset> .

<#dataset> a tdb2:DatasetTDB2 ;
  tdb2:location "tdb2" ;
  tdb2:unionDefaultGraph true .
"""
HOW_TO_START = {
    "qlever": "qlever index\n    qlever start",
    "fuseki": f"tdb2.tdbloader --loc tdb2 {DUMP}\n    fuseki-server --conf fuseki.ttl",
}


def write_server_settings(server: str, folder: Path, dataset: Dataset, files: str = DUMP) -> None:
    if server == "fuseki":
        write_text(folder / "fuseki.ttl", _ASSEMBLER)
        return
    # qlever puts the description in a shell command, and reads $ as a variable.
    description = "".join(letter if letter.isalnum() or letter in ".,-()" else " " for letter in dataset.name)
    sections = {
        "data": {"NAME": "recon", "FORMAT": "nq", "DESCRIPTION": description},
        "index": {"INPUT_FILES": files, "CAT_INPUT_FILES": "zcat ${INPUT_FILES}"},
        "server": {"PORT": "7001"},
        "runtime": {"SYSTEM": "docker", "IMAGE": "docker.io/adfreiburg/qlever"},
    }
    blocks = (
        f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in entries.items())
        for name, entries in sections.items()
    )
    write_text(folder / "Qleverfile", "\n".join(blocks))


def write_redirects(public: Generation, minter: Minter, former_bases: list[str], path: Path) -> None:
    """Rows of uri, status and location: for retired URIs, and for every URI under a former base."""
    own = pl.col("adopted").is_null()
    targets = pl.concat(
        [
            public.table("retired").select("id", "adopted", location=person_iri(minter, "successor"), is_retired=True),
            public.table("persons").select("id", "adopted", location=person_iri(minter), is_retired=False),
        ]
    )
    rows = pl.concat(
        [
            targets.filter("is_retired").select("location", uri=person_iri(minter)),
            *(targets.filter(own).select("location", uri=person_iri(Minter(base))) for base in former_bases),
        ]
    )
    status = pl.when(pl.col("location").is_null()).then(410).otherwise(301)
    save_csv(rows.select("uri", status.alias("status"), "location"), path)


def write_queries(public: Generation, folder: Path) -> None:
    """The counts come from the tables, so a server that agrees has the whole dump, and reads it as recon does."""
    tables = {name: public.table(name) for name in ("persons", "relations")}
    members, lines = public.table("observations").drop_nulls("person"), parents(tables).filter(~pl.col("is_disputed"))
    counted = {
        "persons": tables["persons"],
        "members": members,
        "confident_members": members.filter(shown_score("confidence") >= 0.9),
        "mothers_and_children": lines.filter(sex=FEMALE),
        "three_generations": lines.join(lines, left_on="relative", right_on="person"),
        "tombstones": public.table("retired"),
    }
    expected = ["query,count\n"]
    for name, query in read_queries("bundle").items():
        count = counted[name].select(pl.len()).collect().item()
        write_text(folder / f"{name}.rq", query.replace("\n", f"\n# Expected count: {count}\n", 1))
        expected.append(f"{name}.rq,{count}\n")
    write_text(folder / "expected.csv", "".join(expected))
