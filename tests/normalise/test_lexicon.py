import csv

import pytest

from recon import Project, SettingsError
from recon.normalise.lexicon import read_lexicon
from recon.normalise.spelling import fold_given, plain
from tests.archive import Archive
from tests.results import Linked


def test_variants_do_not_chain(tmp_path):
    (tmp_path / "own.txt").write_text("given: xaa xbb\ngiven: xbb xdd\n")
    added = read_lexicon([tmp_path / "own.txt"]).given_variants - read_lexicon().given_variants
    assert len(added) == 2


@pytest.mark.parametrize("line", ["Jan Johannes", "nickname: Jan", "given:", "given-share: Jan"])
def test_a_bad_list_names_its_line(tmp_path, line):
    (tmp_path / "own.txt").write_text(f"# mine\n{line}\n")
    with pytest.raises(SettingsError, match="line 2"):
        read_lexicon([tmp_path / "own.txt"])


def test_a_list_of_ones_own_links_names_of_another_language(tmp_path):
    archive = Archive()
    fathers = [
        archive.baptism(date, "Ewa", f"{name} Kowalczyk", "Zofia Wrona").father
        for date, name in (("1790-01-01", "Wojciech"), ("1792-01-01", "Adalbertus"))
    ]
    (tmp_path / "records.ttl").write_text(archive.turtle)
    (tmp_path / "polish.txt").write_text("male: Wojciech Adalbertus\n")
    (tmp_path / "recon.toml").write_text('sources = ["records.ttl"]\nname_lists = ["polish.txt"]\n')
    project = Project(tmp_path)
    project.load()
    assert Linked(project, project.link()).outcomes(*fathers)["given"] == "variant"


def test_sexes_and_variants_are_learned_and_listed_as_a_name_list(archive, link, recon, tmp_path):
    for surname in ("Spaargaren", "Verhoef", "Overeem", "Kranenburg", "Zwartendijk"):
        for year, name in ((1840, "Xylo"), (1842, "Xylo"), (1844, "Xylo"), (1846, "Bubo")):
            archive.birth(f"{year}-01-01", f"Anna {surname}", f"{name} {surname}", f"Neeltje {surname[::-1].title()}")
            archive.death(f"{year}-03-01", f"Anna {surname}", f"{name} {surname}", f"Neeltje {surname[::-1].title()}")
    learned = {(entry["kind"], *entry["names"]) for entry in link(archive).project.names()}
    assert ("male", "xylo") in learned
    (tmp_path / "learned.txt").write_text(recon("names").stdout)
    assert fold_given("xylo") in read_lexicon([tmp_path / "learned.txt"]).sexes


def test_a_spelling_that_families_keep_using_becomes_a_variant(town):
    assert any(entry["kind"] in ("given", "surname") for entry in town.project.names())


def test_the_shipped_names_cover_most_of_a_real_province(shared):
    with (shared / "names/given-names-brabant.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    counts = [
        (fold_given(plain(row[0]).split()[0]), int(row[-1])) for row in rows if row[0].strip() and row[-1].isdecimal()
    ]
    known = read_lexicon().sexes
    assert sum(count for name, count in counts if name in known) > 0.9 * sum(count for _, count in counts)
