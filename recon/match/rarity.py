"""How rare each fact is, and how many persons a pool could be confused with: per region, counted over persons."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from recon.match import layout as at
from recon.match.layout import Array, World
from recon.match.outcomes import Setting
from recon.match.profile import Profile
from recon.match.tables import birth_years, commonest_values, fact_rows, top_forms
from recon.match.vocabulary import Vocabulary
from recon.normalise.dates import LAST_YEAR, YEAR
from recon.normalise.lexicon import Lexicon

# From the name of a tally and rows of region, value and weight, to each row's sum over all partitions.
type Totals = Callable[[str, Array, Array, Array], Array]
# The tally that all others depend on.
NAMESAKES = "namesakes"
_WEIGHT_STEPS = 1 << 22
_SHARED_BY_FEW = (at.HOUSE, at.BUILDING, at.CIRCLE_NAME)
_SHARED_BY_MANY = (at.BIRTHPLACE, at.STREET, at.OCCUPATION)
_RAREST = ((1 << at.RARITY_BITS) - 1) / at.RARITY_STEPS
_DECADES = LAST_YEAR // 10 + 1


def shipped_shares(vocabulary: Vocabulary, lexicon: Lexicon) -> Array:
    """Per word, the share of people who bear it by the lexicon."""
    words = vocabulary.words.select("text", "is_given").iter_rows()
    return np.array(
        [(lexicon.given_shares if is_given else lexicon.surname_shares).get(text, 0.0) for text, is_given in words]
    )


class Census:
    """The persons that the pools stand for. If they are a partition, `totals` adds those of the others."""

    def __init__(self, world: World, count: int, profile: Profile, totals: Totals | None = None) -> None:
        self._world, self._count, self._settings, self._totals = world, count, profile.rarity, totals
        self._regions, self.region = np.unique(commonest_values(world, count, at.REGION), return_inverse=True)
        self._weight = self._person_weights()
        self._found = self._per_region("persons", self.region, self._weight)
        self._persons = np.maximum(self._found, self._settings["fewest_persons"])

    def write(self, shares: Array, threads: int) -> None:
        """Writes the rarity of every fact, and each pool's prior."""
        with ThreadPoolExecutor(threads) as executor:
            steps = [
                executor.submit(self._write_words, at.SURNAME, (), shares),
                executor.submit(self._write_words, at.GIVEN, (at.PATRONYM, at.SURNAME_PATRONYM), shares),
                *map(executor.submit, (self._write_value_rarity, self._write_priors)),
            ]
        for step in steps:
            step.result()

    def _sums(self, name: str, region: Array, values: Array, weights: Array) -> Array:
        """Per row, the weight of all rows with its region and value."""
        if self._totals:
            return self._totals(name, self._regions[region], values, weights)
        keys = region * (int(values.max(initial=0)) + 1) + values
        if keys.max(initial=0) > 16 * len(keys) + (1 << 20):
            keys = np.unique(keys, return_inverse=True)[1]
        return np.asarray(np.bincount(keys, weights)[keys])

    def _per_region(self, name: str, cells: Array, weights: Array, columns: int = 1) -> Array:
        """The sums in a table with a row per region, as one row after another."""
        sums = np.bincount(cells, weights, len(self._regions) * columns)
        return self._sums(name, *np.divmod(np.arange(len(sums)), columns), sums)

    def _person_weights(self) -> Array:
        """Mentions of one name without a birth or kin may well be one person, so they count for less than one each."""
        pools, count = self._world.pools[: self._count], self._count
        is_bare = (pools[:, at.BORN_SUPPORT] == 0) & (pools[:, at.FATHER] == pools[:, at.CIRCLE])
        given, surname = (
            top_forms(self._world, count, column)[is_bare].astype(np.int64) + 1
            for column in (at.TOP_GIVEN, at.TOP_SURNAME)
        )
        names = given * (len(self._world.forms) + 1) + surname
        namesakes = self._sums(NAMESAKES, self.region[is_bare], names, np.ones(len(names)))
        weight = np.ones(count)
        weight[is_bare] = namesakes ** (self._settings["bare_mentions_power"] - 1)
        return _summable(weight)

    def _write_priors(self) -> None:
        years = birth_years(self._world, self._count)
        decade = np.clip(years // 10, 0, _DECADES - 1)
        born = self._per_region("born", self.region * _DECADES + decade, self._weight, _DECADES).reshape(-1, _DECADES)
        reach = int(self._world.settings[Setting.CONTEMPORARY_YEARS]) // YEAR // 20
        running = np.cumsum(born, axis=1)
        near = (
            running[self.region, np.minimum(decade + reach, _DECADES - 1)]
            - running[self.region, np.maximum(decade - reach - 1, 0)]
        )
        persons = np.where(years < 0, self._found[self.region], near + born[self.region, 0])
        bits = np.log2(np.maximum(persons, self._settings["fewest_persons"])) - self._coverage()[self.region]
        self._world.pools[: self._count, at.PRIOR] = at.BIT * bits

    def _coverage(self) -> Array:
        """Per region, the log-odds that a mention is of someone who is mentioned elsewhere too."""
        sizes, unseen = self._world.pools[: self._count, at.SIZE], self._settings["unseen_mentions"]
        alone, linked = self._per_region("linked", self.region * 2 + (sizes > 1), sizes, 2).reshape(-1, 2).T + unseen
        return np.asarray(
            np.clip(self._settings["coverage_share"] * np.log2(linked / alone), 0, self._settings["most_coverage_bits"])
        )

    def _write_value_rarity(self) -> None:
        for kind in (*_SHARED_BY_FEW, *_SHARED_BY_MANY):
            pools, rows = fact_rows(self._world.pools, self._count, kind)
            region, weight = self.region[pools], self._weight[pools]
            bearers = self._sums(f"values-{kind}", region, self._world.facts[rows, at.VALUE], weight)
            among = (
                self._persons
                if kind in _SHARED_BY_FEW
                else self._per_region(f"stated-{kind}", region, weight) + self._settings["unseen_values"]
            )
            self._world.facts[rows, at.LOW] = at.BIT * np.log2(np.maximum(among[region] / bearers, 1))

    def _write_words(self, counted: int, others: tuple[int, ...], shares: Array) -> None:
        """A word's rarity is that of being someone's first word. An initial's is that of its letter."""
        world = self._world
        parts = [fact_rows(world.pools, self._count, kind) for kind in (counted, *others)]
        pools, rows = (np.concatenate(columns) for columns in zip(*parts, strict=True))
        forms, mentions = world.forms[world.facts[rows, at.VALUE]], world.facts[rows, at.COUNT].astype(np.float64)
        mentions[len(parts[0][0]) :] = 0
        own = self._weight[pools] * mentions / np.maximum(np.bincount(pools, mentions), 1)[pools]
        facts, places = np.nonzero(np.arange(at.FORM_WORDS) < forms[:, at.LENGTH, None])
        words, region = forms[facts, places], self.region[pools[facts]]
        own = _summable(own[facts] * np.where(places == 0, 1, self._settings["later_word_weight"]))
        bearers, share = self._sums(f"words-{counted}", region, words, own), shares[words]
        if counted == at.GIVEN and world.words[:, at.IS_INITIAL].any():
            is_initial, letters = world.words[words, at.IS_INITIAL] > 0, world.words[words, at.LETTER]
            bearers = np.where(is_initial, self._sums("letters", region, letters, own), bearers)
            by_letter = np.bincount(world.words[:-1, at.LETTER], shares)[letters]
            share = np.where(is_initial, np.maximum(by_letter, self._settings["least_initial_share"]), share)
        unseen = (self._persons - self._found)[region]
        # A pool's own word says little about how common it is: without this, a misspelling looks like a rare name.
        others_bearing = bearers - self._settings["own_word_discount"] * own + share * unseen
        bits = np.clip(np.log2(self._persons[region] / np.maximum(others_bearing, 0.01)), 0, _RAREST)
        steps = (bits * at.RARITY_STEPS).astype(np.int64) << (at.RARITY_BITS * places)
        world.facts[rows, at.LOW] = np.bincount(facts, steps, len(rows))


def _summable(weights: Array) -> Array:
    """Rounded so that their sums are exact, and so the same in any order."""
    return np.asarray(np.ceil(weights * _WEIGHT_STEPS) / _WEIGHT_STEPS)
