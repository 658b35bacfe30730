"""`names`: what the last run learned about names."""

import polars as pl

from recon.config import Settings
from recon.ledger.folder import StoreFolder
from recon.normalise.lexicon import MALE
from recon.reports import Row


def learned_names(settings: Settings) -> list[Row]:
    """Entries as a name list has them, each with the number of persons or mentions that showed it."""
    with StoreFolder(settings.store).reading() as generation:
        kind = pl.when(pl.col("sex") == MALE).then(pl.lit("male")).otherwise(pl.lit("female"))
        tables = [generation.table("learned_sexes").select(kind=kind, names=pl.concat_list("name"), support="support")]
        if generation.has_table("learned_variants"):
            kind = pl.when("is_given").then(pl.lit("given")).otherwise(pl.lit("surname"))
            tables.append(
                generation.table("learned_variants").select(
                    kind=kind, names=pl.concat_list("name", "variant"), support="persons"
                )
            )
        return (
            pl.concat(tables)
            .sort("kind", "support", descending=[False, True], maintain_order=True)
            .collect()
            .to_dicts()
        )
