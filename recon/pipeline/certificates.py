"""`certificates`: burgerLinker's links between the loaded certificates, as files. The store does not change."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from recon.certificates.functions import FUNCTIONS, Linker, Rules, linked_more_than_once
from recon.certificates.names import number_names
from recon.certificates.subjects import subjects_of
from recon.config import CertificateOptions, Settings, read_toml
from recon.data import DATA
from recon.errors import InputError, SettingsError
from recon.export.certificate_links import result_path, write_same_as, write_table
from recon.ledger.folder import StoreFolder
from recon.normalise.lexicon import read_lexicon
from recon.normalise.observations import normalise
from recon.pipeline.export import check_place
from recon.pipeline.intake import read_statements
from recon.pipeline.run import need_records
from recon.pipeline.stages import Stages
from recon.reports import CertificateReport
from recon.vocab import Minter


def read_rules(path: Path | None) -> Rules:
    rules = read_toml(DATA / "certificates.toml")
    for section, entries in (read_toml(path) if path else {}).items():
        if section not in rules or not isinstance(entries, dict):
            raise SettingsError(f"In {path}: `{section}` is unknown (there are the tables {', '.join(rules)}).")
        for name, value in entries.items():
            if name not in rules[section] or not _is_like(value, rules[section][name]):
                raise SettingsError(
                    f"In {path}: `{section}.{name}` must be one of {', '.join(rules[section])}, with a value such "
                    f"as {next(iter(rules[section].values()))}."
                )
        rules[section] |= entries
    return Rules(**rules)


def _is_like(value: Any, usual: Any) -> bool:
    if isinstance(usual, list):
        return (
            isinstance(value, list)
            and len(value) == 2
            and all(_is_like(each, 0) for each in value)
            and value[0] <= value[1]
        )
    return type(value) is int and abs(value) <= 1000


def certificates(
    settings: Settings,
    folder: Path,
    functions: Sequence[str],
    rule_file: Path | None,
    options: CertificateOptions,
    stages: Stages,
) -> CertificateReport:
    names, rules = [name.lower().replace("-", "_") for name in functions] or list(FUNCTIONS), read_rules(rule_file)
    if not set(names) <= FUNCTIONS.keys() or options.max_lev not in range(5):
        raise InputError(f"The functions are {', '.join(FUNCTIONS)}, and the maximum distance is 0 to 4.")
    with (
        StoreFolder(settings.store).reading("sources") as loaded,
        stages.timed("extract", "Reading the certificates", 0),
    ):
        need_records(loaded)
        check_place(folder, settings, loaded)
        statements = read_statements(loaded, loaded.records, settings.threads)
        observations = normalise(statements, read_lexicon(settings.name_lists))
        subjects, rows = subjects_of(observations, statements), observations.rows
    if subjects.is_empty():
        raise InputError(
            f"None of the {rows.height:,} loaded observations is the newborn, a spouse or the deceased of a "
            "certificate."
        )
    with stages.timed("names", "Comparing names", 0.2):
        family = rows.select(pl.coalesce("written_family", "written_patronym")).to_series()
        linker = Linker(
            subjects,
            number_names(rows["written_given"], family, options, settings.threads),
            rules,
            options,
            settings.threads,
        )
    found = []
    for number, name in enumerate(dict.fromkeys(names)):
        with stages.timed(name, f"Linking {name}", 0.3 + 0.7 * number / len(names)):
            links, path = linker.link(name), result_path(folder, name, options)
            write_table(links, statements.nodes, path)
            write_same_as(links, rows["iri"], name, Minter(settings.base_iri), path.with_suffix(".nq"))
        several = {f"{side}_linked_more_than_once": count for side, count in linked_more_than_once(links).items()}
        found.append({"function": name, "links": links.height, **several, "file": str(path)})
    counts = subjects.group_by("part").agg(pl.col("certificate").n_unique()).sort("part")
    kinds = {"newborn": "births", "spouse": "marriages", "divorcee": "divorces", "deceased": "deaths"}
    return CertificateReport({kinds[part]: count for part, count in counts.iter_rows()}, found, stages.timings)
