import gzip
import shutil

import pytest

from recon import Project
from recon.simulate import write_province
from tests.archive import Archive, who

# One round of each kind, since a round in files has a fixed cost.
SHORT_PROFILE = """
rounds = [
    { threshold = 8, passes = ["couple", "birth_day", "parent_names"], learns = true },
    { threshold = 2, passes = ["p2_exact", "p4_patronym", "p5_initial", "widow", "same_spouse", "same_circle"] },
]
[blocking]
cap = 12
window = 3
"""


def odd_records():
    """What a partition could cut through: shared registers, scans and places, wrapped values, kin across records."""
    archive = Archive("odd")
    archive.lines += [
        ':book sdo:contentLocation [ rdf:value :town ] ; sdo:dateCreated :when . :when rdfs:label "1830" .',
        ':town rdfs:label "Gouda" . :scan a sdo:ImageObject ; sdo:isPartOf :book .',
    ]
    for number in range(6):
        name = 'pnv:hasName [ pnv:givenName "Wybe" ; pnv:baseSurname "Bos" ] ; sdo:birthPlace :town'
        one = archive.record("Stuk", person=who(None, turtle=name), other=who("Wybe Sjoukes", sex="Male"))
        two = archive.record(
            "Stuk", person="wed. Wybe Bos", firm="Diaconie der Hervormde Gemeente", nobody=who(None, age=3)
        )
        archive.relate(one.person, "sdo:spouse" if number % 2 else "sdo:about", two.person)
        archive.relate(one.person.removesuffix("-person"), "sdo:isPartOf", "https://example.org/archive/book")
        archive.state(two.firm, turtle="prov:hadPrimarySource :scan" if number < 2 else None)
    return archive.turtle


@pytest.fixture(scope="session")
def linked_province(tmp_path_factory):
    folder = tmp_path_factory.mktemp("province")
    write_province(folder, 40, 2, 3, noise=2)
    (folder / "odd.ttl").write_text(odd_records())
    (folder / "short.toml").write_text(SHORT_PROFILE)
    (folder / "recon.toml").write_text('profile = "short.toml"')
    project = Project(folder)
    project.load("observations.nt.gz", "odd.ttl")
    project.link()
    truth = [line.split(",") for line in gzip.decompress((folder / "truth.csv.gz").read_bytes()).decode().split()[1:]]
    pairs = [
        mentions
        for person in dict.fromkeys(row[1] for row in truth[:40])
        if len(mentions := [iri for iri, own in truth if own == person][:2]) == 2
    ]
    for number, pair in enumerate(pairs[:6]):
        project.decide("different" if number % 3 == 0 else "same", *pair)
    project.link(yes=True)
    return folder


@pytest.fixture
def province(linked_province, tmp_path):
    """A copy of two small towns and some odd records, with verdicts, linked in one piece."""
    shutil.copytree(linked_province, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path)
