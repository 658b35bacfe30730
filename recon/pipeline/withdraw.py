"""`withdraw`: a person leaves the result at once, and every later one."""

from collections.abc import Callable, Mapping, Sequence

import polars as pl

from recon.config import Settings
from recon.errors import InputError, NotFound
from recon.export.reconstructions import tombstone_triples
from recon.ledger import activity
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.ledger.register import as_parquet
from recon.ledger.withdrawals import as_withdrawals, read_withdrawals, with_withdrawn, withdrawn_persons
from recon.pipeline.amend import amending
from recon.pipeline.decide import checked_name, checked_note
from recon.pipeline.lookup import bare, locate, members_of, persons_by_number
from recon.pipeline.stages import now
from recon.rdf.ntriples import join_lines
from recon.rdf.terms import person_iri
from recon.reports import Row
from recon.vocab import Minter


def public_state(
    table: Callable[[str], pl.LazyFrame],
    retired: pl.DataFrame,
    withdrawals: pl.DataFrame,
    log: Mapping[str, bytes],
    when: str,
    run: int | None,
) -> dict[str, pl.DataFrame]:
    """The tables of a result that follow from the withdrawals."""
    withdrawn = withdrawn_persons(table("persons"), table("observations"), withdrawals)
    public = activity.fingerprints(table, withdrawn["person"])
    return {
        "withdrawn": withdrawn,
        "retired": with_withdrawn(retired, withdrawn),
        "activity": activity.extended(activity.read_activity(log), public, when, run),
    }


def withdraw(settings: Settings, iris: Sequence[str], who: str | None, note: str) -> list[Row]:
    """Returns the IRI, name and members of each person. The new generation shares most files with the last."""
    folder, entry = StoreFolder(settings.store), (checked_name(who), now(), checked_note(note))
    folder.existing_ledger()
    if not iris:
        raise InputError("Name the person to withdraw. `recon find NAME` gives IRIs.")
    with folder.writing("withdraw"), folder.reading() as last:
        known, gone = read_withdrawals(folder.ledger), last.table("withdrawn").collect()
        persons = persons_by_number(last, [_person(last, iri, gone) for iri in iris])
        rows = [
            (person["id"], " ".join(members_of(last, number)["iri"]), *entry)
            for number, person in persons.items()
            if number not in gone["person"]
        ]
        if rows:
            everything, log = pl.concat([known, as_withdrawals(rows)]), folder.ledger.register(activity.PART)
            tables = public_state(last.table, last.table("retired").collect(), everything, log, entry[1], None)
            number = _without(last, folder.new_generation(), tables).number
            state = {"result": number, "first_servable": number, "withdrawals": everything.height}
            folder.ledger.commit(state, register={activity.PART: as_parquet(tables["activity"])}, withdrawals=rows)
    return [{name: person[name] for name in ("iri", "name", "members")} for person in persons.values()]


def _person(last: Generation, iri: str, gone: pl.DataFrame) -> int:
    """Withdrawing someone twice is no error."""
    own = person_iri(Minter(last.run["base_iri"]))
    if (again := gone.filter((own == bare(iri)) | (pl.col("id") == iri))).height:
        return int(again["person"][0])
    try:
        return locate(last, iri)[0]
    except NotFound as error:
        raise NotFound(f"{error} Nobody was withdrawn.") from error


def _without(last: Generation, generation: Generation, tables: Mapping[str, pl.DataFrame]) -> Generation:
    minter = Minter(last.run["base_iri"])
    with amending(last, generation, tables) as graphs:
        for iri in tables["withdrawn"].select(person_iri(minter)).to_series():
            graphs.erase(minter.graph("reconstructions"), iri)
        tombstones = b"".join(map(join_lines, tombstone_triples(tables["retired"], minter)))
        graphs.replace_small(minter.graph("tombstones"), tombstones)
    return generation
