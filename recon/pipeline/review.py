"""Review: the questions that are still open, and two sides field by field."""

from dataclasses import dataclass

import polars as pl

from recon.ledger.generation import Generation
from recon.ledger.verdicts import UNSURE, standing
from recon.normalise.kin import CHILD, PARENT, PARTNERS
from recon.normalise.lexicon import FEMALE, MALE
from recon.pipeline.decide import surest_first, with_effects
from recon.pipeline.explain import explain, meeting, side
from recon.pipeline.lookup import describe_members, members_of, persons_by_number
from recon.reconstruct.values import stated_values
from recon.reports import Explanation, Row


@dataclass(frozen=True)
class Side:
    """Some or all `members` of a person. `family` has their relatives by father, mother, spouse, child and circle."""

    person: Row
    observations: list[str]
    members: list[Row]
    values: list[Row]
    family: dict[str, list[Row]]


@dataclass(frozen=True)
class Comparison:
    explanation: Explanation
    sides: tuple[Side, Side]


def with_persons(generation: Generation, log: pl.DataFrame) -> pl.DataFrame:
    """Adds `person_a` and `person_b`: the person who now has the first loaded observation of each side."""
    iris = pl.concat([log[end].explode() for end in "ab"]).drop_nulls()
    loaded = generation.rows("observations", "iri", iris)
    person = pl.element().replace_strict(loaded["iri"], loaded["person"], default=None)
    return log.with_columns(pl.col("a", "b").list.eval(person).list.drop_nulls().list.first().name.prefix("person_"))


def open_questions(generation: Generation, log: pl.DataFrame) -> pl.DataFrame:
    """Without those that have a verdict. Once a run has followed one within a person, their next weak link is asked."""
    given = with_persons(generation, with_effects(generation, standing(log)))
    ends = pl.col("person_a", "person_b")
    is_spent = (
        (pl.col("person_a") == pl.col("person_b")) & (pl.col("effect") != "pending") & (pl.col("verdict") != UNSURE)
    )
    answered = given.filter(~is_spent).select(a=pl.min_horizontal(ends), b=pl.max_horizontal(ends))
    return generation.table("questions").collect().join(answered, on=["a", "b"], how="anti", maintain_order="left")


def ask(generation: Generation, question: Row) -> Comparison:
    def iri(person: int, observation: int | None) -> str:
        members = members_of(generation, person)
        return str((members if observation is None else members.filter(observation=observation))["iri"][0])

    return compare(generation, iri(question["a"], question.get("one")), iri(question["b"], question.get("other")))


def compare(generation: Generation, a: str, b: str) -> Comparison:
    """Two persons whole, or the two parts of one person as they were before they met."""
    explanation, one, other = explain(generation, a, b), side(generation, a), side(generation, b)
    rows = [one["members"], other["members"]]
    if explanation.same_person:
        parts = meeting(generation, one, other)[1:]
        rows = [one["members"].filter(pl.col("observation").is_in(part)) for part in parts]
    return Comparison(explanation, (_side(generation, rows[0]), _side(generation, rows[1])))


def _side(generation: Generation, rows: pl.DataFrame) -> Side:
    kin = generation.rows("kin", "observation", rows["observation"])
    named = generation.rows("observations", "observation", kin["relative"])
    kin = kin.join(named.select("person", "sex", relative="observation"), on="relative").drop_nulls("person")
    relation = pl.col("relation").cast(pl.String)
    parent = pl.col("sex").replace_strict({MALE: "father", FEMALE: "mother"}, default="parent")
    others = relation.replace_strict({CHILD: "child"} | dict.fromkeys(PARTNERS, "spouse"), default="circle")
    groups = kin.select("person", group=pl.when(relation == PARENT).then(parent).otherwise(others)).unique()
    own, members = rows["person"][0], describe_members(generation, rows)
    persons, family = persons_by_number(generation, [own, *groups["person"]]), dict[str, list[Row]]()
    for number, group in sorted(groups.iter_rows(), key=lambda row: (persons[row[0]]["birth"] or "", row[0])):
        family.setdefault(group, []).append(persons[number])
    return Side(persons[own], surest_first(rows), members, stated_values(members), family)
