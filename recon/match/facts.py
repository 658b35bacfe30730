"""The first world, in which each observation is a pool of one."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.layout import Array
from recon.match.people import People
from recon.match.profile import Profile
from recon.match.windows import pool_columns, with_life_days
from recon.normalise.dates import YEAR
from recon.normalise.distinct import map_distinct, map_distinct_rows, number_distinct
from recon.normalise.kin import CHILD, PARENT, PARTNERS, SPOUSE
from recon.normalise.lexicon import FEMALE, MALE
from recon.normalise.places import address_keys, place_keys

Facts = tuple[int, pl.DataFrame]
# Per kind of fact, the sorted texts or numbers that its values stand for.
type Meanings = dict[int, pl.Series]
_part = pl.col("part")


def first_pools(
    people: People, names: pl.DataFrame, forms: Array, profile: Profile, meanings: Meanings
) -> tuple[Array, Array]:
    """The `pools` and `facts` arrays, not yet summarised. Fills `meanings`."""
    rows = with_life_days(people, profile).with_row_index("pool")
    pools = np.zeros((at.POOL_COLUMNS, rows.height), np.int32)
    columns = pool_columns(profile)
    for column, values in zip(
        columns, rows.select(value.alias(str(name)) for name, value in columns.items()), strict=True
    ):
        pools[column] = values.to_numpy()
    found = {
        kind: _tidy(table)
        for group in (
            _name_facts(rows, names, meanings),
            _life_facts(rows),
            _place_facts(rows, people, meanings),
            _kin_facts(rows, people.kin),
        )
        for kind, table in group
    }
    full_names, meanings[at.CIRCLE_NAME] = _full_names(names, forms)
    found |= {kind: _tidy(table) for kind, table in _record_facts(rows, people.kin, full_names, profile, meanings)}
    different = people.judged.filter(~pl.col("is_same"))
    found[at.VERDICT_SIDE] = _tidy(different.select("pool", value=2 * pl.col("number") + pl.col("side")))
    for kind, table in found.items():
        pools[kind + 1] = np.bincount(table["pool"].to_numpy(), minlength=rows.height)
    bounds = pools[at.FIRST_KIND :]
    np.cumsum(bounds, axis=0, out=bounds)
    bounds += np.cumsum(bounds[-1], dtype=np.int32) - bounds[-1]
    facts = np.empty((bounds[-1, -1], 4), np.int32)
    for kind, table in found.items():
        counts = pools[kind + 1] - pools[kind]
        places = np.repeat(pools[kind] - (np.cumsum(counts) - counts), counts) + np.arange(table.height)
        facts[places] = table.drop("pool").to_numpy()
    return np.ascontiguousarray(pools.T), facts


def _tidy(table: pl.DataFrame) -> pl.DataFrame:
    """One row per pool and value, in that order, with every column of a fact."""
    defaults = {"count": 1, "low": 0, "high": 0}
    table = table.drop_nulls("value").with_columns(
        pl.lit(value).alias(name) for name, value in defaults.items() if name not in table.columns
    )
    table = table.select(pl.col("pool", "value", *defaults).cast(pl.Int32))
    key = pl.col("pool").cast(pl.Int64) * (1 << 32) + pl.col("value")
    if not table.select(key).to_series().is_sorted():
        table = table.sort(key, "low") if table["low"].max() else table.sort(key)
    return table.filter(key.diff().ne_missing(0))


def _numbered(kind: int, rows: pl.DataFrame, value: pl.Expr | pl.Series, meanings: Meanings) -> Facts:
    values = rows.select("pool", pl.col("^low$"), value=value).drop_nulls()
    numbers, meanings[kind] = number_distinct(values["value"])
    return kind, values.with_columns(value=numbers)


def _name_facts(rows: pl.DataFrame, names: pl.DataFrame, meanings: Meanings) -> Iterator[Facts]:
    is_surname = pl.col("is_patronymic") & pl.col("written_patronym").is_null()
    yield at.GIVEN, rows.select("pool", value=names["given"])
    yield at.SURNAME, rows.select("pool", value=names["surname"])
    yield at.PATRONYM, rows.select("pool", value=pl.when(~is_surname).then(names["patronym"]))
    yield at.SURNAME_PATRONYM, rows.select("pool", value=pl.when("is_patronymic").then(names["patronym"]))
    # Van, Van der and V.d. are one prefix to a clerk.
    prefix = pl.col("prefix").str.slice(0, 1).fill_null("")
    yield _numbered(at.PREFIX, rows, pl.when(pl.col("written_family").is_not_null()).then(prefix), meanings)


def _life_facts(rows: pl.DataFrame) -> Iterator[Facts]:
    middle = (pl.col("born_first") + pl.col("born_last")) // 2
    yield at.BORN, rows.select("pool", value=middle, count="trust", low="born_first", high="born_last")
    yield at.BIRTH_DAY, rows.select("pool", value="birth_day", count=1 + (_part == "newborn").fill_null(False))
    yield (
        at.DEATH_DAY,
        rows.select("pool", value=pl.when(pl.col("died_first") == pl.col("died_last")).then("died_first")),
    )
    is_exact = pl.col("first_day") == pl.col("last_day")
    yield at.WEDDING, rows.select("pool", value=pl.when(is_exact & (_part == "spouse")).then("first_day"))
    yield at.CHILDBIRTH, rows.select("pool", value=pl.when(is_exact & (_part == "new_parent")).then("first_day"))


def _place_facts(rows: pl.DataFrame, people: People, meanings: Meanings) -> Iterator[Facts]:
    texts = pl.concat([rows["birth_place"], rows["record_place"]]).drop_nulls().unique()
    keys = (
        pl.DataFrame({"text": texts, "key": map_distinct(texts, place_keys, pl.List(pl.String))})
        .explode("key")
        .drop_nulls()
    )
    numbers, places = number_distinct(keys["key"])
    keys = keys.select("text", value=numbers)
    meanings |= {at.BIRTHPLACE: places, at.REGION: places}
    yield at.BIRTHPLACE, rows.select("pool", text="birth_place").join(keys, on="text")
    yield at.REGION, rows.select("pool", text="record_place").join(keys, on="text")
    yield _numbered(at.BIRTHPLACE_IRI, rows, pl.col("birth_place_iri"), meanings)
    housed = rows.select("pool", "address").drop_nulls()
    parts = map_distinct_rows(housed.select("address"), address_keys, {"street": pl.String, "house": pl.String})
    yield _numbered(at.STREET, housed, parts["street"], meanings)
    yield _numbered(at.HOUSE, housed, parts["house"], meanings)
    yield _numbered(at.BUILDING, rows, pl.col("building"), meanings)
    yield _numbered(at.OCCUPATION, people.occupations.rename({"observation": "pool"}), pl.col("key"), meanings)


def _kin_facts(rows: pl.DataFrame, kin: pl.DataFrame) -> Iterator[Facts]:
    kin = kin.select("relation", pool="observation", value="relative", sex=rows["sex"].gather(kin["relative"]))
    yield at.FATHER, kin.filter(relation=PARENT, sex=MALE)
    yield at.MOTHER, kin.filter(relation=PARENT, sex=FEMALE)
    yield at.PARENT, kin.filter(pl.col("sex").is_null(), relation=PARENT)
    yield at.CHILD, kin.filter(relation=CHILD)
    couples = kin.filter(pl.col("relation").is_in(PARTNERS))
    days = rows.select("alive", "part", "first_day", "last_day")
    own, other = days[couples["pool"]], days[couples["value"]]
    is_current = (couples["relation"] == SPOUSE) & own["alive"].is_not_null() & other["alive"].is_not_null()
    # The union had begun by the end of the record's period, and had not ended at its start.
    yield (
        at.SPOUSE,
        couples.with_columns(
            low=pl.when(is_current).then(own["last_day"]).fill_null(-at.UNKNOWN),
            high=pl.when(is_current).then(pl.min_horizontal(own["alive"], other["alive"])).fill_null(at.UNKNOWN),
        ),
    )


def _full_names(names: pl.DataFrame, forms: Array) -> tuple[pl.Series, pl.Series]:
    first_words = pl.Series(forms[:, 0]).cast(pl.Int64)
    return number_distinct(first_words.gather(names["given"]) * len(forms) + names["surname"])


def _record_facts(
    rows: pl.DataFrame, kin: pl.DataFrame, full_names: pl.Series, profile: Profile, meanings: Meanings
) -> Iterator[Facts]:
    rows = rows.select(
        "pool", "source", "is_deed", "is_scan", "kind", "first_day", "last_day", "record_place", "observation"
    )
    present = (
        rows.drop_nulls(["observation", "source"]).filter(~pl.col("is_scan")).with_columns(size=pl.len().over("source"))
    )
    deeds = rows.select(pl.when("is_deed").then("source")).to_series()
    links = kin.select(pool="observation", value="relative")
    loose = links.filter(~(deeds.gather(links["pool"]) == deeds.gather(links["value"])).fill_null(False))
    ends = pl.min_horizontal("pool", "value").cast(pl.Int64) * rows.height + pl.max_horizontal("pool", "value")
    kinship = number_distinct(loose.select(ends).to_series())[0].cast(pl.Int32)
    apart = [loose.select(pool=end, value=-1 - kinship) for end in ("pool", "value")]
    yield at.APART, pl.concat([rows.select("pool", value=deeds.cast(pl.Int32)), *apart])
    lists = present.filter(~pl.col("is_deed"), pl.col("size").is_between(2, profile.records["largest_list"]))
    yield (
        at.LIST,
        lists.select(
            "pool", value="source", low=pl.col("first_day").fill_null(0), high=pl.col("last_day").fill_null(0)
        ),
    )
    year = pl.col("first_day") // YEAR
    counted = rows.filter(pl.col("kind").is_in(["census", "tax", "directory"]), year == pl.col("last_day") // YEAR)
    roll = pl.concat_str("kind", year, "record_place", ignore_nulls=True)
    yield _numbered(at.ENUMERATION, counted.with_columns(low="first_day"), roll, meanings)
    small = present.filter(pl.col("size") <= profile.records["largest_circle"]).select("pool", "source")
    together = small.join(small.rename({"pool": "value"}), on="source").filter(pl.col("pool") != pl.col("value"))
    circle = _tidy(pl.concat([together.select("pool", "value"), loose]))
    yield at.CIRCLE, circle
    named = circle.select("pool", value=full_names.gather(circle["value"]))
    yield at.CIRCLE_NAME, named.filter(named["value"].ne_missing(full_names.gather(circle["pool"])))
