import csv
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from recon import Project, SettingsError
from tests.archive import Archive, who
from tests.results import Linked

PARENTS = ("Hendrik Kuijper", "Geertruida Wijngaard")


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    """Aaltje's certificates, and those of her parents. Her sister has another mother."""
    archive, project = Archive(), Project(tmp_path_factory.mktemp("certificates"))
    found = SimpleNamespace(
        project=project,
        parents=archive.marriage("1848-05-01", *PARENTS, place="Gouda"),
        birth=archive.birth("1851-06-21", "Aaltje Maria Kuijper", *PARENTS),
        sister=archive.birth("1852-06-21", "Aaltje Kuijper", PARENTS[0], "Neeltje Bos"),
        wedding=archive.marriage(
            "1875-09-15", "Teunis Overeem", who("Aaltje Kuiper", age=24), hers=PARENTS, place="Gouda"
        ),
        again=archive.marriage("1885-09-15", "Dirk Kool", who("Aaltje Kuijper", age=34), hers=PARENTS, place="Delft"),
        death=archive.death("1921-11-07", who("Maria Aaltje Kuijper", age=70), *PARENTS),
        father=archive.death("1890-01-02", who(PARENTS[0], sex="Male"), partner=PARENTS[1]),
    )
    (project.folder / "records.ttl").write_text(archive.turtle)
    project.load("records.ttl")
    return found


def rows(function):
    with Path(function["file"]).open() as file:
        return list(csv.DictReader(file))


def test_the_seven_functions_and_their_closure(life):
    report = life.project.certificates()
    numbers = {
        each["function"]: [row["certificate_A"][-1] + row["certificate_B"][-1] for row in rows(each)]
        for each in report.functions
    }
    assert numbers == {
        "within_b_m": ["24", "25"],
        "within_b_d": ["26"],
        "within_m_m": ["45"],
        "between_b_m": ["21"],
        "between_b_d": ["27"],
        "between_m_m": ["41", "51"],
        "between_d_m": ["61"],
    }
    first = report.functions[0]
    assert first["file"].endswith("within_b-m-maxLev-4/results/WITHIN_B-M-maxLev-4.csv")
    assert (first["a_linked_more_than_once"], first["b_linked_more_than_once"]) == (1, 0)
    assert ",".join(list(rows(first)[0].values())[2:]) == "21,1,0,0,0,0,0,1,2,1,1,1,1,1,1,1,24"
    assert "/within_b_m/1-0-0> ." in Path(first["file"]).with_suffix(".nq").read_text()

    result = Linked(life.project, life.project.closure("certificates", across_keys=True))
    assert result.are_one(life.birth.child, life.wedding.bride, life.again.bride, life.death.deceased)
    assert result.are_one(life.parents.groom, life.birth.father, life.death.father, life.father.deceased)
    assert result.are_apart(life.birth.child, life.sister.child)
    migration = (Path(__file__).parents[2] / "queries/examples/migration.rq").read_text()
    assert life.project.query(migration).rows() == [("1870", "1", "1"), ("1880", "1", "0")]


@pytest.mark.parametrize(
    ("options", "links", "ending"),
    [
        (["--max-lev", "0"], 1, "maxLev-0.csv"),
        (["--ignore-relatives", "--fixed-lev", "--max-lev", "1"], 4, "maxLev-1-fixed-singleInd.csv"),
        (["--rules", "rules.toml"], 1, "maxLev-4.csv"),
        (["--rules", "rules.toml", "--ignore-date", "--ignore-block"], 2, "maxLev-4-ignoreDate-ignoreBlock.csv"),
    ],
)
def test_the_options(life, recon, options, links, ending):
    Path("rules.toml").write_text("[gap_years]\nwithin_b_m = [14, 24]")
    store = life.project.settings.store
    output = recon("--store", store, "certificates", Path.cwd(), "--function", "Within_B_M", "--json", *options).stdout
    (found,) = json.loads(output)["functions"]
    assert found["links"] == links and found["file"].endswith(ending)


def test_a_divorce_follows_its_marriage(project, archive, load):
    archive.marriage("1875-09-15", "Teunis Overeem", "Aaltje Kuijper", hers=PARENTS)
    divorced = who("Aaltje Kuijper", turtle='picom:hasRole "Gescheidene"')
    record = archive.record("Echtscheiding", "1880-01-01", wife=divorced, mother=who(PARENTS[1], sex="Female"))
    archive.relate(record.wife, "sdo:parent", record.mother)
    load("records.ttl", archive.turtle)
    assert [row["year_diff"] for row in rows(project.certificates("out", "within_m_m").functions[0])] == ["4"]


def test_a_wrong_rule_is_named(life, tmp_path):
    (tmp_path / "rules.toml").write_text("[gap_years]\nwithin_b_m = [80, 14]")
    with pytest.raises(SettingsError, match=r"gap_years\.within_b_m"):
        life.project.certificates(rules=tmp_path / "rules.toml")
