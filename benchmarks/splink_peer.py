"""Splink on the town in a folder, given relatives' names as columns and the threshold that suits the truth best.

Its seconds are those of training, predicting and clustering once. Making its table is not counted.
"""

import json
import logging
import sys
import time

import polars as pl
import splink.comparison_level_library as level
import splink.comparison_library as compare
from flat_table import flat_table
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

from recon.reconstruct import accuracy

WEIGHTS = (6, 8, 10, 12, 14)
BLOCKS = ("surname first", "surname born", "spouse", "birth_day", "first mother", "first father")


def apart(column, *years):
    steps = [level.CustomLevel(f"abs({column}_l - {column}_r) <= {most}") for most in years]
    return compare.CustomComparison([level.NullLevel(column), *steps, level.ElseLevel()], column)


def trained(table):
    relatives = (compare.LevenshteinAtThresholds(name, [2, 5]) for name in ("spouse", "father", "mother"))
    comparisons = [
        compare.NameComparison("given"),
        compare.NameComparison("surname"),
        compare.ExactMatch("sex"),
        apart("born", 0, 1, 3),
        apart("year", 5, 15, 30, 60),
        compare.LevenshteinAtThresholds("birth_day", [1]),
        compare.ExactMatch("birthPlace").configure(term_frequency_adjustments=True),
        compare.ExactMatch("address"),
        *(comparison.configure(term_frequency_adjustments=True) for comparison in relatives),
    ]
    settings = SettingsCreator(
        link_type="dedupe_only",
        blocking_rules_to_generate_predictions=[block_on(*key.split()) for key in BLOCKS],
        comparisons=comparisons,
        retain_matching_columns=False,
    )
    linker = Linker(DuckDBAPI().register(table.to_arrow()), settings)
    logging.getLogger("splink").setLevel(logging.ERROR)
    sure = [block_on("given", "surname", "spouse"), block_on("given", "surname", "born")]
    linker.training.estimate_probability_two_random_records_match(sure, recall=0.45)
    linker.training.estimate_u_using_random_sampling(max_pairs=5e6, seed=1)
    for key in (("spouse", "first"), ("birth_day", "surname"), ("mother", "born")):
        linker.training.estimate_parameters_using_expectation_maximisation(block_on(*key))
    return linker


def main(folder):
    table = flat_table(f"{folder}/observations.nt.gz")
    truth = pl.read_csv(f"{folder}/truth.csv.gz", infer_schema=False, new_columns=["iri", "truth"])
    started = time.perf_counter()
    linker = trained(table)
    pairs = linker.inference.predict(threshold_match_weight=WEIGHTS[0])
    to_predict, results = time.perf_counter() - started, []
    for weight in WEIGHTS:
        started = time.perf_counter()
        clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, threshold_match_weight=weight)
        found = clusters.as_duckdbpyrelation().select("iri, cluster_id AS person").pl()
        seconds = to_predict + time.perf_counter() - started
        results.append({"seconds": seconds, **accuracy.figures(accuracy.cells_of(found.join(truth, on="iri")))})
    print(json.dumps(max(results, key=lambda result: result["f1"])))


if __name__ == "__main__":
    main(sys.argv[1])
