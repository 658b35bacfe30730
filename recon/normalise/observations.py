"""The observation table: one row per observation, numbered in the order of the IRIs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import polars as pl

from recon.normalise import kin as relations
from recon.normalise.distinct import map_distinct
from recon.normalise.facts import buildings, fact_columns, occupation_rows
from recon.normalise.lexicon import Lexicon
from recon.normalise.names import first_word_sightings, stated_names, with_parsed_names
from recon.normalise.places import occupation_key
from recon.normalise.records import with_deeds, with_parts, with_record_dates, with_regions
from recon.normalise.sex import sex_votes, with_sex
from recon.normalise.sources import source_columns
from recon.normalise.statements import Statements


@dataclass(frozen=True)
class Observations:
    """`rows` has a row per observation; `kin` and `occupations` point into it by row number."""

    rows: pl.DataFrame
    kin: pl.DataFrame
    occupations: pl.DataFrame
    learned_sexes: pl.DataFrame


def read_records(statements: Statements) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows and the kin, with names still as stated."""
    nodes = statements.has("is_observation").arg_true()
    rows = pl.DataFrame({"node": nodes, "iri": statements.nodes.gather(nodes)})
    # Each reader alternates between polars and Python, so two at once keep two cores busy.
    with ThreadPoolExecutor(2) as executor:
        readings = [executor.submit(read, statements, nodes) for read in (source_columns, fact_columns, stated_names)]
        kin = executor.submit(relations.stated_kin, statements, _numbering(statements, nodes)).result()
    rows = pl.concat([rows, *(reading.result() for reading in readings)], how="horizontal")
    rows = with_regions(with_record_dates(with_deeds(with_parts(rows, kin))))
    kin = pl.concat([kin, relations.parents_of_the_deceased(rows, kin)])
    has_relatives = relations.marked(pl.concat([kin["observation"], kin["relative"]]), rows.height)
    return rows.with_columns(buildings(statements, nodes, rows["source"]), has_relatives=has_relatives), kin


def normalise(statements: Statements, lexicon: Lexicon) -> Observations:
    rows, kin = read_records(statements)
    rows = with_parsed_names(rows, lexicon, first_word_sightings(rows))
    return finish(rows, kin, read_occupations(statements, rows, lexicon), lexicon, sex_votes(rows, kin))


def read_occupations(statements: Statements, rows: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    jobs = occupation_rows(statements)
    occupations = jobs.select(
        observation=_numbering(statements, rows["node"]).gather(jobs["node"]),
        occupation="occupation",
        key=map_distinct(
            jobs["occupation"], lambda text: occupation_key(text, lexicon.words["no-occupation"]), pl.String
        ),
    )
    return occupations.drop_nulls().unique()


def finish(
    rows: pl.DataFrame, kin: pl.DataFrame, occupations: pl.DataFrame, lexicon: Lexicon, votes: pl.DataFrame
) -> Observations:
    """From rows with parsed names. The `votes` are those of all observations, of which these may be a partition."""
    rows, learned_sexes = with_sex(rows, kin, lexicon, votes)
    is_named = pl.any_horizontal(pl.col("given", "surname", "husband_surname").is_not_null())
    is_stillborn = pl.coalesce("stated_name", "stated_given").str.contains(r"(?i)levenlo|doodgeb") & (
        pl.col("part") == "deceased"
    )
    rows = rows.with_columns(
        *(pl.coalesce(age, pl.when(is_stillborn).then(0)) for age in ("least_age", "greatest_age")),
        is_person=is_named & ~pl.col("is_institution"),
    )
    return Observations(rows.drop("node"), kin, occupations, learned_sexes)


def _numbering(statements: Statements, nodes: pl.Series) -> pl.Series:
    """Per node, its row in the observation table."""
    unnumbered = pl.repeat(None, len(statements.nodes), dtype=pl.UInt32, eager=True)
    return unnumbered.scatter(nodes, pl.int_range(len(nodes), dtype=pl.UInt32, eager=True))
