"""The search against brute force."""

import random
from itertools import permutations, product

import numpy as np
import polars as pl
import pytest
from rapidfuzz.distance.Levenshtein import distance

from recon.certificates.names import allowed_distance, number_names
from recon.certificates.search import compare, search
from recon.config import CertificateOptions
from recon.normalise.dates import YEAR


def slipped(rng, word):
    for _ in range(rng.choice((0, 0, 0, 1, 1, 2, 3))):
        place = rng.randrange(len(word))
        word = word[:place] + rng.choice(("", "e", "ij")) + word[place + 1 :] or "a"
    return word


def brute_match(a, b, options):
    """The number of given names that match and the total distance, or None."""

    def is_near(one, other):
        return distance(one, other) <= allowed_distance(len(one), options)

    if not is_near(a[1], b[1]) or (a[1][0] != b[1][0] and not options.ignore_block):
        return None
    for count in range(min(len(a[0]), len(b[0])), min(2, len(a[0]), len(b[0])) - 1, -1):
        pairings = product(permutations(a[0], count), permutations(b[0], count))
        if totals := [
            sum(map(distance, *pairing, strict=True))
            for pairing in pairings
            if all(map(is_near, *pairing, strict=True))
        ]:
            return count, min(totals) + distance(a[1], b[1])
    return None


@pytest.mark.parametrize(
    "options", [{}, {"max_lev": 0}, {"max_lev": 2}, {"max_lev": 3, "ignore_block": True}, {"fixed_lev": True}]
)
def test_the_search_finds_what_brute_force_finds(options):
    rng, options = random.Random(1), CertificateOptions(**options)
    people = [
        (
            [slipped(rng, word) for word in rng.sample(["jan", "johanna", "wilhelmina"], rng.choice((1, 1, 2, 3)))],
            slipped(rng, rng.choice(["bos", "zwartsenberg"])),
        )
        for _ in range(80)
    ]
    given, surnames = pl.Series(["-".join(each[0]) for each in people]), pl.Series([each[1] for each in people])
    names = number_names(given, surnames, options, 2)
    pairs = list(product(range(len(people)), repeat=2))
    matches = {(a, b): brute_match(people[a], people[b], options) for a, b in pairs}
    found = compare(names, *np.array(pairs).T, 2).tolist()
    assert [tuple(row[:2]) if row[0] else None for row in found] == list(matches.values())

    asked, others = (
        [(rng.randrange(80), rng.randrange(80), rng.randrange(40 * YEAR)) for _ in range(300)] for _ in range(2)
    )
    expected = {
        (i, j)
        for (i, a), (j, b) in product(enumerate(asked), enumerate(others))
        if matches[a[0], b[0]] and matches[a[1], b[1]] and -5 <= int((b[2] - a[2]) / YEAR) <= 20
    }
    found = search(names, np.array(asked, np.int32), np.array(others, np.int32), (-5, 20), 2)
    assert expected and sorted(map(tuple, found.tolist())) == sorted(expected)


def test_the_allowed_distance_grows_with_the_name():
    assert [allowed_distance(length, CertificateOptions()) for length in (1, 5, 6, 9, 12)] == [0, 1, 2, 3, 4]
