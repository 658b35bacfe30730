"""Certificate links in burgerLinker's columns and under its file names, and as `owl:sameAs`."""

from pathlib import Path

import polars as pl

from recon.certificates.functions import PERSONS
from recon.config import CertificateOptions
from recon.export.files import replacing
from recon.normalise.lexicon import FEMALE, MALE
from recon.rdf.ntriples import join_lines
from recon.vocab import Minter, term

_COLUMNS = {
    "levenshtein_total_AB": "own_total",
    "levenshtein_max_AB": "own_greatest",
    "levenshtein_total_AB_female_relative": "female_total",
    "levenshtein_max_AB_female_relative": "female_greatest",
    "levenshtein_total_AB_male_relative": "male_total",
    "levenshtein_max_AB_male_relative": "male_greatest",
    "matched_names_AB": "own_matched",
    "number_names_A": "own_names_a",
    "number_names_B": "own_names_b",
    "matched_names_AB_female_relative": "female_matched",
    "number_names_A_female_relative": "female_names_a",
    "number_names_B_female_relative": "female_names_b",
    "matched_names_subject_AB_male_relative": "male_matched",
    "number_names_subject_A_male_relative": "male_names_a",
    "number_names_subject_B_male_relative": "male_names_b",
    "year_diff": "gap",
}
_ROWS_AT_ONCE = 200_000


def result_path(folder: Path, function: str, options: CertificateOptions) -> Path:
    """Such as `within_b-m-maxLev-4/results/WITHIN_B-M-maxLev-4.csv`."""
    flags = {
        "fixed": options.fixed_lev,
        "singleInd": options.ignore_relatives,
        "ignoreDate": options.ignore_date,
        "ignoreBlock": options.ignore_block,
    }
    name, ending = (
        "-".join(function.rsplit("_", 1)),
        f"-maxLev-{options.max_lev}" + "".join(f"-{flag}" for flag, is_on in flags.items() if is_on),
    )
    return folder / f"{name}{ending}" / "results" / f"{name.upper()}{ending}.csv"


def write_table(links: pl.DataFrame, certificates: pl.Series, path: Path) -> None:
    table = links.select(
        certificate_A=certificates.gather(links["certificate"]),
        certificate_B=certificates.gather(links["certificate_b"]),
        family_line=pl.col("line").replace_strict({FEMALE: 21, MALE: 22}, default=None),
        **_COLUMNS,
    )
    with replacing(path) as file:
        table.write_csv(file, null_value="N.A.")


def write_same_as(links: pl.DataFrame, iris: pl.Series, function: str, minter: Minter, path: Path) -> None:
    """Each graph is named for the function and the distances of person, mother and father; x is for none."""
    persons = PERSONS if function.startswith("within") else PERSONS[1:]
    distances = pl.concat_str(
        (pl.col(f"{person}_total").cast(pl.String).fill_null("x") for person in persons), separator="-"
    )
    graph = f"<{minter.graph('certificates')}/{function}/" + distances + ">"
    with replacing(path) as file:
        for rows in links.iter_slices(_ROWS_AT_ONCE):
            for person in persons:
                one, other = ("<" + iris.gather(rows[name]) + ">" for name in (person, f"{person}_b"))
                quads = rows.select(subject=one, predicate=pl.lit(term("owl:sameAs")), object=other, graph=graph)
                file.write(join_lines(quads.drop_nulls()))
