"""Random sequences of load, unload, decide and link. `--sequences` says how many."""

import gzip
import random
from collections import Counter

import polars as pl

from recon.simulate import write_town
from tests.results import check_uris, memberships, understood

FILES, STEPS = 4, 20


def write_parts(folder, seed):
    """A hamlet's records, dealt over some files."""
    write_town(folder, 12, seed)
    parts = {f"part{number}.nt": [] for number in range(FILES)}
    lines = gzip.decompress((folder / "observations.nt.gz").read_bytes()).decode().splitlines(True)
    records = 0
    for line in lines:
        records += "ArchiveComponent" in line
        parts[f"part{records % FILES}.nt"].append(line)
    for name, part in parts.items():
        (folder / name).write_text("".join(part))
    return list(parts)


def check_invariants(project):
    rows, person = understood(project), memberships(project)
    members = project.query("SELECT ?o { ?p prov:wasGeneratedBy/recon:profile [] ; prov:wasDerivedFrom ?o }")["o"]
    assert sorted(members) == sorted(iri for iri, row in rows.items() if row["is_person"])
    in_one_deed = Counter((rows[iri]["source"], person[iri]) for iri in members if rows[iri]["is_deed"])
    assert max(in_one_deed.values()) == 1
    events = pl.DataFrame([(person[iri], rows[iri]["part"], rows[iri]["first_day"]) for iri in members], orient="row")
    once = (
        events.filter(pl.nth(1).is_in(["newborn", "deceased"]))
        .group_by(pl.nth(0, 1))
        .agg(days=pl.nth(2).max() - pl.nth(2).min())
    )
    assert once["days"].max() < 366
    for verdict in project.verdicts():
        if verdict.verdict == "different" and verdict.effect != "undone":
            a, b = ({person[iri] for iri in side if iri in person} for side in (verdict.a, verdict.b))
            assert not a & b


def test_the_invariants_hold_after_any_sequence(project, sequence):
    rng, names = random.Random(sequence), write_parts(project.folder, sequence)
    loaded, published = set(names[:2]), set()
    project.load(*sorted(loaded))
    for step in ["link", *rng.choices(["load", "unload", "decide", "decide", "link"], k=STEPS), "link"]:
        if step == "load":
            project.load(name := rng.choice(names))
            loaded.add(name)
        elif step == "unload" and len(loaded) > 1:
            project.unload(name := rng.choice(sorted(loaded)))
            loaded.remove(name)
        elif step == "decide":
            person = memberships(project)
            a, other = rng.sample(sorted(person), 2)
            b = rng.choice(sorted(iri for iri in person if person[iri] == person[a] and iri != a) or [other])
            project.decide(*rng.choice([("different", a, b), ("same", a, b), ("same", a, other)]))
        elif step == "link":
            project.link(yes=True)
            check_invariants(project)
            published |= check_uris(project, published)
