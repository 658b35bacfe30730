import re

import polars as pl
import pytest

from recon import Project
from tests.archive import who
from tests.families import FATHER, MOTHER, two_aaltjes
from tests.publishing import text_of
from tests.results import understood


def read(folder):
    return {path.stem: pl.read_csv(path, infer_schema=False) for path in folder.glob("*.csv")}


def test_a_family_as_tables(archive, link, project):
    family = two_aaltjes(archive)
    archive.state(family.wedding.groom, occupation="=smid")
    person = link(archive).person_of
    project.export("tables", "tables")
    tables, aaltje, teunis = read(project.folder / "tables"), person[family.old.deceased], person[family.wedding.groom]
    row = tables["persons"].filter(person=aaltje).row(0, named=True)
    assert (row["birth_date"], row["death_year"], row["sex"], row["observations"]) == (
        "1851-06-21",
        "1921",
        "female",
        "3",
    )
    assert tables["persons"].filter(person=teunis)["occupations"].item() == "'=smid"
    assert tables["couples"].select("person_a", "person_b", "marriage_date", "children").sort("children").rows() == [
        (teunis, aaltje, "1875-09-15", "0"),
        (person[family.first.father], person[family.first.mother], None, "2"),
    ]
    assert sorted(tables["parent_child"].filter(child=aaltje)["role"]) == ["father", "mother"]
    assert tables["events"].filter(person=aaltje).select("event", "year", "partner").rows() == [
        ("birth", "1851", None),
        ("marriage", "1875", teunis),
        ("death", "1921", None),
    ]
    assert dict(tables["observations"].select("observation", "person").rows()) == person
    book = tables.pop("codebook")
    assert {name: table.columns for name, table in tables.items()} == {
        name: book.filter(table=name)["column"].to_list() for name in tables
    }


@pytest.mark.parametrize("least", [0.95, 0.9999])
def test_doubtful_members_go_and_nothing_points_to_what_is_gone(town, tmp_path, least):
    for name, confidence in (("all", 0), ("sure", least)):
        town.project.export(tmp_path / name, "tables", format="parquet", min_confidence=confidence)
    everything = pl.read_parquet(tmp_path / "all/observations.parquet")
    tables = {path.stem: pl.read_parquet(path) for path in (tmp_path / "sure").glob("*.parquet")}
    kept, persons = tables["observations"], tables["persons"]
    assert (
        kept.equals(everything.filter(pl.col("confidence").fill_null(1) >= least)) and kept.height < everything.height
    )
    assert dict(persons.select("person", "observations").rows()) == dict(kept["person"].value_counts().rows())
    columns = {"couples": ("person_a", "person_b"), "parent_child": ("parent", "child"), "events": ("person",)}
    assert all(set(tables[name][column]) <= set(persons["person"]) for name in columns for column in columns[name])


def test_gedcom_reads_back_as_the_same_families(archive, link, project, tmp_path):
    family = two_aaltjes(archive)
    archive.state(family.wedding.groom, occupation="smid @I1@\n0 TRLR" + " enzovoort" * 40)
    link(archive)
    project.export("gedcom", "gedcom")
    text = (project.folder / "gedcom/families.ged").read_text()
    assert all(re.fullmatch(r"\d (@\w+@ )?[A-Z]{3,4}( .+)?", line) and len(line) < 255 for line in text.splitlines())
    assert set(re.findall(r"^1 \w+ (@\w+@)$", text, re.MULTILINE)) == set(re.findall(r"^0 (@\w+@)", text, re.MULTILINE))
    assert "1 MARR\n2 DATE 15 SEP 1875" in text and "1 TITL Huwelijksakte" in text and family.old.deceased in text
    reader = Project(tmp_path, store="other")
    reader.load("gedcom/families.ged")
    (aaltje,) = (row for row in understood(reader).values() if row["birth"] == 18510621)
    assert aaltje["kin"] == {("sdo:parent", FATHER), ("sdo:parent", MOTHER), ("sdo:spouse", "Teunis Overeem")}


def test_enrichments_and_an_outvoted_month(archive, link, project):
    born = archive.birth("1851-01-21", "Aaltje Kuijper", FATHER, MOTHER).child
    bride = archive.marriage(
        "1875-09-15", "Teunis Overeem", who("Aaltje Kuijper", born="1851-01-21"), hers=(FATHER, MOTHER)
    )
    dead = archive.death("1921-11-07", who("Aaltje Kuijper", born="1851-06-21"), FATHER, MOTHER, "Teunis Overeem")
    listed = archive.record("Bevolkingsregister 1860-1870", person="Cornelis Zwart").person
    assert link(archive).are_one(born, bride.bride, dead.deceased)
    project.export("out", "enrichments")
    errors = pl.read_csv(project.folder / "out/likely_errors.csv")
    assert errors.select("observation", "field", "stated", "likely", "records_that_say_likely").rows() == [
        (dead.deceased, "birth date", "1851-06-21", "1851-01-21", 2)
    ]
    genders, years = (text_of(project.folder / f"out/{name}.nq.gz") for name in ("genders", "attestation-years"))
    assert (
        f"<{listed}> <https://schema.org/gender> <https://schema.org/Male>" in genders
        and bride.bride + ">" not in genders
    )
    assert f'<{listed}> <https://schema.org/temporalCoverage> "1860/1870"' in years
    assert f'<{born}> <https://schema.org/datePublished> "1851"^^' in years
