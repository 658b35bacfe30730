"""All that a run knows of names: which resemble each other, their blocking keys, and their shares in the lexicon."""

import polars as pl

from recon.match import layout as at
from recon.match import likeness
from recon.match.layout import Array, World
from recon.match.name_graph import KeyFinder, name_graph
from recon.match.profile import Profile
from recon.match.rarity import shipped_shares
from recon.match.vocabulary import Vocabulary
from recon.normalise.lexicon import Lexicon


class NameBook:
    def __init__(
        self, vocabulary: Vocabulary, lexicon: Lexicon, profile: Profile, find_keys: KeyFinder, threads: int
    ) -> None:
        self.vocabulary, self.profile = vocabulary, profile
        self._alike = self._alike_words(lexicon, threads)
        close = self._alike.filter(pl.col("level") <= (at.VARIANT if profile.scores_pairs else at.NEAR))
        self.keys = find_keys(name_graph(vocabulary, close), profile.passes)
        self.shares = shipped_shares(vocabulary, lexicon)

    def _alike_words(self, lexicon: Lexicon, threads: int) -> pl.DataFrame:
        listed = likeness.listed_pairs(self.vocabulary, lexicon)
        if self.profile.scores_pairs:
            bounds = self.profile.values["pairs"]["jaro_winkler"]
            return pl.concat([listed, likeness.jaro_winkler_pairs(self.vocabulary, bounds, threads)])
        spellings = pl.concat([likeness.spelling_pairs(self.vocabulary), likeness.glued_pairs(self.vocabulary)])
        return pl.concat([listed, spellings, likeness.misspelt_variants(spellings, listed)])

    def world(self, pools: Array, facts: Array) -> World:
        tables = likeness.likeness_tables(self.vocabulary, self._alike)
        return World(pools, facts, self.vocabulary.forms, *tables, self.profile.points(), self.profile.settings())

    def add_variants(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Takes rows of word and other as variants from now on. Returns those that were not yet, with their names."""
        new = pairs.join(self._alike.filter(level=at.VARIANT), on=["word", "other"], how="anti", maintain_order="left")
        self._alike = pl.concat([self._alike, likeness.both_ways(new.with_columns(level=pl.lit(at.VARIANT, pl.Int32)))])
        one, other = (self.vocabulary.words[new[end]] for end in ("word", "other"))
        return new.select("persons", is_given=one["is_given"], name=one["written"], variant=other["written"])
