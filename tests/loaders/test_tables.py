import io
import re
from datetime import date

import pytest
import xlsxwriter

from recon import InputError, Project, SettingsError
from recon.loaders.tables.headers import recognise
from tests.results import understood

CLEAN = "voornaam,achternaam,geboortedatum,leeftijd\nAbe,Bos,1901-03-02,27\nAndré,de Vos,1905-12-25,\n"


def workbook(rows):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"default_date_format": "m/d/yy"}) as book:
        book.add_worksheet("Leeg")
        sheet = book.add_worksheet()
        for number, row in enumerate(rows, 2):
            sheet.write_row(number, 1, row)
    return content.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "Leden, 1930\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("voornaam,achternaam,geboortedatum", " First Name , ACHTERNAAM,Date of birth"),
        CLEAN.replace("1901-03-02", "2 maart 1901").replace("1905-12-25", "25 Dec. 1905"),
        CLEAN.replace("1901-03-02", "2/3/1901").replace("1905-12-25", "25/12/1905"),
        CLEAN.replace("1901-03-02", "3/2/1901").replace("1905-12-25", "12/25/1905"),
        "leeftijd,jaar geboorte,geboortemaand,geb. dag,naam,voornamen\nNULL,1.905,dec,25,de Vos,André\n27.0,1901,3,"
        "2,Bos,Abe",
    ],
    ids=range(8),
)
def test_a_table_as_people_save_it_gives_the_clean_result(people, saved):
    clean = people("a.csv", CLEAN)
    assert (clean["Abe Bos"]["birth"], len(clean)) == (19010302, 2)
    assert people("a.csv", saved) == clean


def test_a_workbook_with_date_cells(people):
    rows = [
        ["Leden"],
        ["Voornaam", "Naam", "Geboren", "Leeftijd"],
        ["Abe", "Bos", date(1901, 3, 2), 27],
        ["Aal", "Vos", "2-3-1850"],
    ]
    found = people("a.xlsx", workbook(rows))
    assert [found[name]["birth"] for name in ("Abe Bos", "Aal Vos")] == [19010302, 18500302]


def test_day_numbers_of_a_spreadsheet_are_dates(people):
    assert people("a.csv", "naam,geboren\nAbe Bos,10959\nAal Vos,-18200")["Abe Bos"]["birth"] == 19300101


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_text_than_utf8_needs_its_encoding_named(people, encoding):
    with pytest.raises(InputError, match="--encoding"):
        people("a.csv", CLEAN.encode(encoding))
    assert "André de Vos" in people("a.csv", CLEAN.encode(encoding), encoding=encoding)


@pytest.mark.parametrize("dates", [("01/02/1850", "03/04/1850"), ("13-02-1850", "02-13-1850")])
def test_dates_that_read_two_ways_are_refused_until_the_mapping_decides(people, project, dates):
    table = "naam,geboren\nAbe Bos,{}\nAal Vos,{}".format(*dates)
    with pytest.raises(InputError, match=r"geboren.*line 2.*date_order"):
        people("a.csv", table)
    draft = project.folder / "a.map.toml"
    draft.write_text(draft.read_text().replace("# date_order", "date_order"))
    assert people("a.csv", table, map=draft)["Abe Bos"]["birth"] // 100 == 185002


def test_years_without_a_century_are_refused(load):
    with pytest.raises(InputError, match="century"):
        load("a.csv", "naam,geboren\nAbe Bos,21-06-58")


def test_unknown_headers_give_a_draft_that_is_then_remembered(people, project):
    table = "wie,pa,klus\nAbe Bos,Sjouke Bos,bakker\n"
    with pytest.raises(InputError, match=r"--map .*a\.map\.toml"):
        people("a.csv", table)
    draft = project.folder / "a.map.toml"
    edited = draft.read_text().replace('"wie" = ""', '"wie" = "name"').replace('"pa" = ""', '"pa" = "father.name"')
    draft.write_text(edited.replace("# date =", "date ="))
    assert people("a.csv", table, map="a.map.toml")["Abe Bos"]["kin"] == {("sdo:parent", "Sjouke Bos")}
    assert project.load("a.csv").sources[0].status == "unchanged"
    assert project.link().reconstructions == 2
    draft.write_text(edited)
    assert project.load("a.csv").sources[0].understood["date"] == 0
    assert project.status().stale


def test_a_mapping_and_an_encoding_can_stand_in_the_settings(tmp_path):
    (tmp_path / "a.csv").write_text("wie\nAndré", "cp1252")
    (tmp_path / "a.toml").write_text('columns = { wie = "given" }')
    (tmp_path / "recon.toml").write_text('sources = [{ location = "a.csv", map = "a.toml", encoding = "cp1252" }]')
    assert Project(tmp_path).load().sources[0].columns == {"wie": "given"}


@pytest.mark.parametrize(
    ("mapping", "reason"),
    [
        ('columns = { a = "nmae", b = "uncle.name" }', "nmae.*uncle"),
        ('columns = { wie = "name" }', "lacks the columns wie"),
    ],
)
def test_a_bad_mapping_is_refused(load, project, mapping, reason):
    (project.folder / "m.toml").write_text(mapping)
    with pytest.raises((SettingsError, InputError), match=reason):
        load("a.csv", CLEAN, map="m.toml")


def test_a_row_that_cannot_be_read_is_counted_saved_and_named(load, project):
    source = load("a.csv", CLEAN + '"Jan\nPiet",Smit,,\nAal,de,Vos,1850,3\n,,,54\n')
    assert (source.observations, source.rejected) == (3, 2)
    assert [re.search(r"line \d", place)[0] for place in source.first_rejects] == ["line 6", "line 7"]
    assert "Aal,de,Vos,1850,3" in (project.folder / source.rejects_file).read_text()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "voornaam,achternaam\n", "no person"),
        ("a.csv", 'naam\nAbe\n"Aal\nJan', "line 3"),
        ("a.csv", "naam\n" + "x" * 2**21, "1 MB"),
        ("a.xlsx", CLEAN, "Cannot read"),
        ("a.parquet", CLEAN, "Cannot read"),
    ],
    ids=range(6),
)
def test_a_bad_table_is_refused(load, name, content, reason):
    with pytest.raises(InputError, match=reason):
        load(name, content)


def test_iris_survive_sorting_and_new_rows_and_equal_rows_stay_two(load, project):
    load("a.csv", "volgnr,naam\n1,Abe Bos\n2,Aal Vos\n3,Abe Bos")
    before = {iri: row["stated_name"] for iri, row in understood(project).items()}
    load("a.csv", "volgnr,naam\n1,Jan Smit\n2,Aal Vos\n3,Abe Bos\n4,Abe Bos")
    assert len(before) == 3
    assert before.items() < {iri: row["stated_name"] for iri, row in understood(project).items()}.items()


def test_a_row_with_an_id_keeps_its_iri_when_it_is_corrected(people):
    assert (
        people("a.csv", "id,naam\nA 1,Abe Bos")["Abe Bos"]["iri"]
        == people("a.csv", "id,naam\nA 1,Abe Vos")["Abe Vos"]["iri"]
    )


def test_a_certificate_number_that_returns_each_year_is_several_records(people):
    rows = (
        "1,1850-01-02,Kind,Abe Bos\n1,2 jan 1850,Vader,Sjouke Bos\n1,1851-01-05,Kind,Aal Vos\n1,1851-01-05,Vader,"
        "Jan Vos"
    )
    assert people("a.csv", f"akte,datum,rol,naam\n{rows}")["Aal Vos"]["kin"] == {("sdo:parent", "Jan Vos")}


def test_a_marriage_of_open_archieven_on_one_row(people):
    header = (
        "SOURCE_RECORD_GUID,EVENT_TYPE,EVENT_DAY,EVENT_MONTH,EVENT_YEAR,GROOM_NAME_GN,GROOM_NAME_SPRE,"
        "GROOM_NAME_SURN,GROOM_AGE,GROOM_BIR_YEAR,BRIDE_NAME_GN,BRIDE_FTHR_NAME_GN,BRIDE_MTHR_NAME_GN"
    )
    found = people("bsh.csv", f"{header}\n{{A}},Huwelijk,2,3,1850,Abe,de,Vos,27 jaar,1822,Aal,Jan,")
    assert (found["Abe de Vos"]["marriage"], found["Abe de Vos"]["birth"]) == (18500302, 18220000)
    assert found["Aal"]["kin"] == {("sdo:spouse", "Abe de Vos"), ("sdo:parent", "Jan")}
    assert len(found) == 3


@pytest.mark.parametrize(
    ("event", "part", "date"), [("Geboorte", "newborn", "birth"), ("Overlijden", "deceased", "death")]
)
def test_a_birth_or_death_of_open_archieven_on_one_row(people, event, part, date):
    abe = people(
        "bs.csv", f"EVENT_TYPE;EVENT_YEAR;PR_NAME_GN;PR_FTHR_NAME_GN;PR_MTHR_NAME_GN\n{event};1850;Abe;Jan;Aal"
    )["Abe"]
    assert (abe["part"], abe[date], abe["kin"]) == (part, 18500000, {("sdo:parent", "Jan"), ("sdo:parent", "Aal")})


def test_headers():
    headers = [
        "Naam van de vader van de bruid",
        "Mother's first name",
        "Getuige 2",
        "naam werkgever",
        "Beroep",
        "beroep",
    ]
    assert recognise(headers) == ["bride_father.name", "mother.given", "witness2.name", "", "occupation", ""]


def test_the_rows_of_a_record_may_differ_in_case(people):
    rows = "1,Huwelijk,Bruid,Aal Vos\n1,HUWELIJK.,Bruidegom,Abe Bos"
    assert people("a.csv", f"akte,gebeurtenis,rol,naam\n{rows}")["Aal Vos"]["kin"] == {("sdo:spouse", "Abe Bos")}
