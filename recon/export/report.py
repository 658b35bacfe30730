"""The quality report: one HTML page that needs no network. It holds counts, and no name of anyone who may be alive."""

from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import polars as pl
from jinja2 import Environment, FileSystemLoader

from recon.data import DATA
from recon.ledger.generation import Generation
from recon.ledger.views import Public
from recon.normalise.dates import YEAR
from recon.normalise.lexicon import FEMALE, MALE
from recon.rdf.terms import person_iri
from recon.reconstruct.accuracy import BANDS
from recon.vocab import Minter

_MOST_BARS, _MOST_EXAMPLES = 40, 10


class Chart(NamedTuple):
    """Each bar is a label, a length from 0 to 1, and a caption."""

    title: str
    explanation: str
    bars: list[tuple[str, float, str]]
    examples: tuple[tuple[str, str], ...] = ()


def render_report(generation: Generation, source_of: pl.DataFrame) -> str:
    """`source_of` has rows of an observation's iri and the loaded source that it is in."""
    persons = (
        generation.table("persons")
        .select("person", "id", "name", "members", "adopted", is_public=~Public(generation, date.today()).is_hidden)
        .collect()
    )
    columns = ("iri", "person", "confidence", "sex", "kind", "first_day", "given")
    rows = generation.table("observations").select(columns).drop_nulls("person").collect()
    rows = rows.with_columns(
        pl.col("kind").cast(pl.String).fill_null("unknown kind"),
        is_linked=persons["members"].gather(rows["person"]) > 1,
    )
    by_source = rows.join(source_of, on="iri")
    sex = pl.col("sex").replace_strict({MALE: "men", FEMALE: "women"}, default="sex unknown")
    decade = ((pl.col("first_day") // YEAR // 10 * 10).cast(pl.String) + "s").fill_null("undated")
    sections = {
        "Coverage": [
            _rates(
                "Coverage per source",
                "The share of each loaded source's observations that is linked to another.",
                by_source,
                pl.col("source"),
            ),
            _spread(
                "Persons found in several sources",
                "Persons by the number of loaded sources that mention them.",
                by_source,
                "source",
            ),
            _spread(
                "Persons found in several kinds of record",
                "Persons by the number of kinds of record that mention them.",
                rows,
                "kind",
            ),
        ],
        "Bias": [
            _rates(
                "Link rate by sex",
                "A group that is linked less is under-represented in reconstructed lives.",
                rows,
                sex,
            ),
            _rates(
                "Link rate by kind of source",
                "Records without ages or relatives are the hardest to link.",
                rows,
                pl.col("kind"),
            ),
            _rates("Link rate by decade", "By the first year of the record.", rows, decade),
        ],
        "Doubt": [
            _scores(rows),
            _counts(
                "Refused merges, by guard",
                "Edges that scored enough, and what refused them.",
                generation.run["refused"],
            ),
            _disputed_parents(generation, persons),
            _ambiguous_initials(generation, rows, persons),
        ],
    }
    environment = Environment(loader=FileSystemLoader(DATA), autoescape=True, trim_blocks=True)
    return environment.get_template("report.html").render(
        run=generation.run, sections=sections, linked=rows["is_linked"].mean()
    )


def _rates(title: str, explanation: str, rows: pl.DataFrame, group: pl.Expr) -> Chart:
    rates = rows.group_by(label=group).agg(pl.col("is_linked").mean(), pl.len())
    if rates.height > _MOST_BARS:
        explanation += f" The {_MOST_BARS} largest of {rates.height:,} are shown."
    largest = rates.sort("len", "label", descending=True).head(_MOST_BARS).sort("label")
    return Chart(
        title, explanation, [(label, rate, f"{rate:.1%} of {count:,}") for label, rate, count in largest.rows()]
    )


def _counts(title: str, explanation: str, counts: dict[Any, int]) -> Chart:
    most = max(counts.values(), default=0) or 1
    return Chart(title, explanation, [(str(label), count / most, f"{count:,}") for label, count in counts.items()])


def _spread(title: str, explanation: str, rows: pl.DataFrame, column: str) -> Chart:
    counts = rows.group_by("person").agg(pl.col(column).n_unique())[column].value_counts().sort(column).head(_MOST_BARS)
    return _counts(title, explanation, dict(counts.rows()))


def _scores(rows: pl.DataFrame) -> Chart:
    confidence = rows["confidence"].clip(upper_bound=0.999)
    counts = {
        f"{low:g} to {high:g}": int(confidence.is_between(low, high, "left").sum()) for low, high in pairwise(BANDS)
    }
    return _counts("Scores", "Members of reconstructions by their confidence. Singletons have none.", counts)


def _examples(generation: Generation, persons: pl.DataFrame, numbers: pl.Series) -> tuple[tuple[str, str], ...]:
    chosen = persons.filter("is_public", pl.col("person").is_in(numbers.implode())).head(_MOST_EXAMPLES)
    return tuple(chosen.select("name", iri=person_iri(Minter(generation.run["base_iri"]))).rows())


def _disputed_parents(generation: Generation, persons: pl.DataFrame) -> Chart:
    disputed = generation.table("relations").filter("is_disputed", relation="sdo:parent").collect()
    support = disputed["support"].clip(upper_bound=3).value_counts().sort("support")
    counts = {("named once", "named twice", "named more often")[times - 1]: count for times, count in support.rows()}
    chart = _counts(
        "Disputed parents", "A second father or mother: a wrong merge, a missed one, or a slip in a source.", counts
    )
    return chart._replace(examples=_examples(generation, persons, disputed["person"]))


def _ambiguous_initials(generation: Generation, rows: pl.DataFrame, persons: pl.DataFrame) -> Chart:
    is_short = pl.col("given").str.contains(r"^\S( \S)*$")
    short = rows.filter(is_short).join(
        rows.filter(~is_short).select("person").unique().with_columns(is_named=True), on="person", how="left"
    )
    grey = generation.table("grey_zone").collect()
    candidates = pl.concat([grey["a"], grey["b"]]).alias("person").value_counts(name="candidates")
    unnamed = (
        short.filter(pl.col("is_named").is_null())
        .join(candidates, on="person", how="left")
        .with_columns(pl.col("candidates").fill_null(0))
    )
    ambiguous = unnamed.filter(pl.col("candidates") > 1)
    counts = {
        "linked to a full name": short.height - unnamed.height,
        "several candidates": ambiguous.height,
        "one weak candidate": unnamed.filter(candidates=1).height,
        "no candidate": unnamed.filter(candidates=0).height,
    }
    chart = _counts(
        "Ambiguous initials", "Mentions with initials alone, by what became of them.", counts if short.height else {}
    )
    return chart._replace(examples=_examples(generation, persons, ambiguous["person"]))
