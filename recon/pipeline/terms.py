"""`terms`: proposes IRIs for the commonest places and occupations. No other command calls the Network of Terms."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import polars as pl
from rapidfuzz.fuzz import ratio

from recon.config import Settings
from recon.errors import InputError
from recon.export.files import replacing
from recon.export.spreadsheet import write_csv
from recon.ledger.folder import StoreFolder
from recon.loaders.remote.network_of_terms import Network, SourceFailed
from recon.loaders.small_files import Fields
from recon.loaders.term_file import COLUMNS, TERM_IRI, accepted_terms, term_rows
from recon.normalise.distinct import map_distinct
from recon.normalise.lexicon import read_lexicon
from recon.normalise.observations import normalise
from recon.normalise.spelling import plain
from recon.pipeline.intake import read_statements
from recon.pipeline.run import need_records
from recon.pipeline.stages import Stages
from recon.reports import TermReport

_MOST_PROPOSALS, _REQUESTS_AT_ONCE, _LONGEST_TEXT = 3, 4, 100


def network(settings: Settings, url: str, stages: Stages) -> Network:
    return Network(url, settings.store / "downloads" / "terms", partial(stages.tell_at, 0))


def propose_terms(
    settings: Settings, url: str, sources: Mapping[str, Sequence[str]], limit: int, stages: Stages
) -> TermReport:
    """`sources` has those to ask for each kind. Rows that are in the file stay as the user left them."""
    if not any(sources.values()) or limit < 1:
        raise InputError("Choose where to look, with --places SOURCE or --occupations SOURCE. --sources lists them.")
    service, accepted = network(settings, url, stages), accepted_terms(settings.terms)
    rows = [row for _, row in term_rows(settings.terms)]
    known = {(row["kind"].lower(), plain(row["text"]), row["source"]) for row in rows}
    questions = [
        {"kind": kind, "text": text, "mentions": str(count), "source": source}
        for kind, text, count in _commonest(settings, [kind for kind in sources if sources[kind]], limit)
        for source in dict.fromkeys(sources[kind])
        if (kind, plain(text), source) not in known
    ]
    found, failures = list[Fields](), dict[str, str]()
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as executor:
        answers = executor.map(partial(_proposals, service, failures), questions, buffersize=_REQUESTS_AT_ONCE)
        for number, proposals in enumerate(answers):
            found += proposals
            if not number % 100:
                stages.tell(f"Asking {len(questions):,} questions", number / len(questions))
    messages = [f"{source}: {message}" for source, message in failures.items()]
    if messages and not found:
        raise InputError(f"No source answered. {'; '.join(messages)}")
    if found:
        # The user may have edited the file meanwhile.
        rows = [row for _, row in term_rows(settings.terms)]
        columns = dict.fromkeys([*COLUMNS, *(name for row in rows for name in row)], pl.String)
        with replacing(settings.terms) as file:
            write_csv(pl.DataFrame(rows + found, columns).select(pl.all().replace("", None)), file)
    asked, proposed = (
        {(row["kind"], row["text"]) for row in each} for each in (questions, (row for row in found if "iri" in row))
    )
    return TermReport(str(settings.terms), len(asked), len(proposed), accepted.height, messages)


def _commonest(settings: Settings, kinds: list[str], limit: int) -> Iterator[tuple[str, str, int]]:
    with StoreFolder(settings.store).reading("sources") as loaded:
        need_records(loaded)
        found = normalise(read_statements(loaded, loaded.records, settings.threads), read_lexicon(settings.name_lists))
    places = (found.rows.filter(pl.col(f"{name}_iri").is_null())[name] for name in ("birth_place", "death_place"))
    texts = {"place": pl.concat(places), "occupation": found.occupations["occupation"]}
    if not any(texts[kind].count() for kind in kinds):
        raise InputError(f"The loaded records name no {' or '.join(kinds)} that lacks an IRI.")
    for kind in kinds:
        counts = (
            texts[kind]
            .drop_nulls()
            .alias("text")
            .value_counts()
            .filter(pl.col("text").str.len_chars() <= _LONGEST_TEXT)
        )
        counts = counts.sort("count", "text", descending=[True, False])
        spellings = counts.group_by(key=map_distinct(counts["text"], plain, pl.String)).agg(
            pl.col("text").first(), pl.col("count").sum()
        )
        for _, text, count in spellings.sort("count", "text", descending=[True, False]).head(limit).iter_rows():
            yield kind, text, count


def _proposals(service: Network, failures: dict[str, str], question: Fields) -> list[Fields]:
    """The terms whose labels are most like the text. Without any, a row that the user can fill in."""
    try:
        terms = [
            (iri, labels)
            for iri, labels in service.terms(question["source"], question["text"])
            if TERM_IRI.fullmatch(iri)
        ]
    except SourceFailed as failure:
        failures[question["source"]] = str(failure)
        return []
    terms.sort(key=lambda term: -max((ratio(plain(label), plain(question["text"])) for label in term[1]), default=0))
    return [question | {"iri": iri, "label": "".join(labels[:1])} for iri, labels in terms[:_MOST_PROPOSALS]] or [
        question
    ]
