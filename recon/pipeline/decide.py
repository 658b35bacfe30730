"""`decide`: verdicts on observations. They go into the ledger at once, and bind every later run."""

import getpass
import uuid
from collections.abc import Sequence

import polars as pl

from recon.errors import InputError, NotFound
from recon.ledger.database import Ledger
from recon.ledger.generation import Generation
from recon.ledger.verdicts import ANSWERS, UNDO, UNSURE, Entry, append, read_log
from recon.pipeline.lookup import bare, locate, members_of
from recon.pipeline.stages import now
from recon.reports import Verdict

MOST_PER_SIDE, LONGEST_NAME, LONGEST_NOTE = 1000, 200, 2000


def checked_name(who: str | None) -> str:
    """Without a name, that of the user who is logged in."""
    name = " ".join((getpass.getuser() if who is None else who).split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"A reviewer's name must be 1 to {LONGEST_NAME} printable characters.")
    return name


def checked_note(note: str) -> str:
    if len(note) > LONGEST_NOTE:
        raise InputError("A note can have at most 2,000 characters.")
    return "\n".join(note.replace("\0", "").encode(errors="replace").decode().splitlines()).strip()


def surest_first(members: pl.DataFrame) -> list[str]:
    """A "same" verdict joins the first of each side, so that one must be the least likely to belong to someone else."""
    return members.sort("confidence", "iri", descending=[True, False])["iri"].head(MOST_PER_SIDE).to_list()


def observations_of(generation: Generation, iris: Sequence[str]) -> list[str]:
    """An observation stands for itself, and a person for all their members."""
    if not 0 < len(iris) <= MOST_PER_SIDE:
        raise InputError(f"Each side of a verdict needs 1 to {MOST_PER_SIDE:,} IRIs.")
    iris = [bare(iri) for iri in iris]
    named = generation.table("observations").filter(pl.col("iri").is_in(iris), pl.col("person").is_not_null())
    known, found = set(named.select("iri").collect()["iri"]), []
    for iri in iris:
        found += [iri] if iri in known else surest_first(members_of(generation, locate(generation, iri)[0]))
        if len(found) > MOST_PER_SIDE:
            raise InputError(f"A side of a verdict can hold at most {MOST_PER_SIDE:,} observations.")
    return list(dict.fromkeys(found))


def disjoint(a: list[str], b: list[str]) -> tuple[str, str]:
    """The sides as the ledger has them. Set against its own person, an observation is set against the other members."""
    if len(a) > len(b):
        return disjoint(b, a)[::-1]
    taken = set(a)
    if not (rest := [iri for iri in b if iri not in taken]):
        raise InputError("Both sides name the same observations. A verdict needs two sides.")
    return " ".join(a), " ".join(rest)


def decide(
    generation: Generation, ledger: Ledger, verdict: str, a: Sequence[str], b: Sequence[str], who: str | None, note: str
) -> Verdict:
    if verdict not in ANSWERS:
        raise InputError("A verdict is same, different or unsure.")
    one, other = disjoint(observations_of(generation, a), observations_of(generation, b))
    return _record(generation, ledger, {"verdict": verdict, "a": one, "b": other, "undoes": None}, who, note)


def undo(generation: Generation, ledger: Ledger, number: int, who: str | None, note: str) -> Verdict:
    found = read_log(ledger).filter(pl.col("number").cast(pl.String) == str(number))
    if found.is_empty():
        raise NotFound(f"There is no verdict {number}. `recon verdicts` lists them.")
    if found["verdict"].item() == UNDO:
        raise InputError("An undo cannot be undone. Give the verdict again.")
    if found["is_undone"].item():
        raise InputError("That verdict is undone already.")
    return _record(generation, ledger, {"verdict": UNDO, "a": "", "b": "", "undoes": found["id"].item()}, who, note)


def _record(generation: Generation, ledger: Ledger, entry: Entry, who: str | None, note: str) -> Verdict:
    entry = entry | {"id": str(uuid.uuid4()), "who": checked_name(who), "when": now(), "note": checked_note(note)}
    append(ledger, [entry])
    return as_verdicts(with_effects(generation, read_log(ledger).filter(id=entry["id"])))[0]


def with_effects(generation: Generation, log: pl.DataFrame) -> pl.DataFrame:
    effects = generation.table("effects").drop("person").collect()
    effect = (
        pl.when("is_undone")
        .then(pl.lit("undone"))
        .when(pl.col("verdict").is_in([UNSURE, UNDO]))
        .then(pl.lit("noted"))
        .otherwise(pl.col("effect").fill_null("pending"))
    )
    return log.join(effects, on="number", how="left", maintain_order="left").with_columns(effect=effect)


def as_verdicts(log: pl.DataFrame) -> list[Verdict]:
    return [Verdict(**row) for row in log.drop("is_undone").iter_rows(named=True)]
