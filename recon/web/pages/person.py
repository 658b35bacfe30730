"""A life."""

from dataclasses import replace

import polars as pl
from fastapi import Response

from recon.graph.documents import source_links
from recon.ledger.verdicts import read_log, standing
from recon.normalise.kin import CHILD, PARENT, PARTNERS
from recon.pipeline.lookup import locate, relatives_of, show
from recon.reports import Life, Row
from recon.web.drawing import Branch, family_tree
from recon.web.pages.verdicts import described, just_given
from recon.web.visit import Visit, is_web_address

_MOST_DRAWN = 60


def with_links(visit: Visit, members: list[Row]) -> list[Row]:
    """Adds `scans`, and keeps only the links that a browser may follow."""
    found = source_links(visit.view.graphs.store, [member["iri"] for member in members])

    def linked(member: Row) -> Row:
        titles, urls, scans = (found.get((member["iri"], kind), []) for kind in ("title", "url", "scan"))
        return member | {
            "source": member["source"] or next(iter(titles), None),
            "url": next(filter(is_web_address, (member["url"], *urls)), None),
            "scans": list(filter(is_web_address, scans)),
        }

    return list(map(linked, members))


def life_with_links(visit: Visit, iri: str) -> Life:
    life = show(visit.edition, iri)
    return replace(life, members=with_links(visit, life.members))


def person_page(visit: Visit, name: str) -> Response:
    life = life_with_links(visit, name)
    numbers = {member["iri"]: number for number, member in enumerate(life.members, 1)}
    verdicts = []
    if visit.reviewer:
        is_about = pl.concat_list("a", "b").list.eval(pl.element().is_in(list(numbers))).list.any()
        verdicts = described(visit, standing(read_log(visit.site.ledger)).filter(is_about))
    tree, siblings = _family(visit, life)
    return visit.page(
        "person",
        iri=life.iri,
        life=life,
        numbers=numbers,
        tree=tree,
        siblings=siblings,
        verdicts=verdicts,
        has_manifest=any(member["scans"] for member in life.members) and bool(visit.manifest(life.person["id"])),
        given=just_given(visit),
    )


def _family(visit: Visit, life: Life) -> tuple[Row, list[Row]]:
    """The tree from grandparents to children, and the siblings."""
    own = locate(visit.edition, life.person["id"])[0]
    is_sound = ~pl.col("is_disputed") & (pl.col("relative") != own)
    near = relatives_of(visit.edition, [own]).filter(is_sound)
    far = relatives_of(visit.edition, near["relative"].to_list()).filter(is_sound)
    parents_of: dict[int, list[Row]] = {}
    for row in (
        pl.concat([near, far]).filter(relation=PARENT).sort(pl.col("sex") != "male", maintain_order=True).to_dicts()
    ):
        parents_of.setdefault(row["person"], []).append(row)
    parents = [Branch(row, list(map(Branch, parents_of.get(row["relative"], ())))) for row in parents_of.get(own, ())]
    partners = near.filter(pl.col("relation").is_in(PARTNERS)).head(_MOST_DRAWN).to_dicts()
    unions = {row["relative"]: Branch(row, is_partner=True) for row in partners}
    for child in near.filter(relation=CHILD).head(_MOST_DRAWN).to_dicts():
        other = next(iter(parents_of.get(child["relative"], ())), None)
        unions.setdefault(other and other["relative"], Branch(other, is_partner=True)).branches.append(Branch(child))
    siblings = far.filter(pl.col("person").is_in([row["relative"] for row in parents_of.get(own, ())]), relation=CHILD)
    tree = family_tree(Branch(life.person, parents), Branch(life.person, list(unions.values())))
    return tree, siblings.unique("relative", keep="first", maintain_order=True).to_dicts()
