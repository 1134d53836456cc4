import io
import json
import os
import unicodedata
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from playhead.errors import PlayheadError
from playhead_gate.golden import open_sheet
from playhead_gate.support.questions import COLUMNS
from tests.support.desk import Desk, reply
from tests.support.suite import why

HEADINGS = ["Question", "TYPE", "Réponse attendue", "Source attendue", "Résultat", "Date", "Notes"]
CELLS = ["Quel délai ?", "Cas standard", "5 jours", "refunds", "", "", "à revoir"]
FRENCH = f"{';'.join(HEADINGS)}\r\n{';'.join(CELLS)}\r\n"
SAVED_AS = {
    "semicolons": FRENCH.encode(),
    "commas": FRENCH.replace(";", ",").encode(),
    "a BOM": FRENCH.encode("utf-8-sig"),
    "Windows-1252": FRENCH.encode("cp1252"),
    "UTF-16 with tabs": FRENCH.replace(";", "\t").encode("utf-16"),
    "a title and empty rows": f"Nos questions, 2026\r\n;;\r\n{FRENCH};;;\r\n\r\n".encode(),
    "stray spaces": FRENCH.replace(";", " ; ").replace(" ?", "\u00a0?").encode(),
    "decomposed accents": unicodedata.normalize("NFD", FRENCH).encode(),
    "no last line break": FRENCH.strip().encode(),
}


@pytest.fixture
def desk(project, provider):
    desk = Desk(project, provider)
    desk.says(None, {"Quel délai ?": reply("Cinq jours.", "refunds")})
    return desk


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([cell or None for cell in row])
    return book


def parts(file):
    with zipfile.ZipFile(io.BytesIO(file.read_bytes())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_csv_file_reads_the_same_however_it_was_saved(project, form):
    (row,) = open_sheet(project.write("q.csv", SAVED_AS[form]), COLUMNS).rows

    assert list(row.fields.values()) == CELLS
    assert row.fields["expected answer"] == "5 jours"


@pytest.mark.parametrize(
    ("form", "encoding"), [("a BOM", "utf-8"), ("Windows-1252", "cp1252"), ("a title and empty rows", "utf-8")]
)
def test_write_back_changes_two_cells_and_no_other_byte(desk, form, encoding):
    file = desk.project.write("questions.csv", SAVED_AS[form])

    desk.save("--write-back")

    assert file.read_bytes() == SAVED_AS[form].replace(
        b"refunds;;;", f"refunds;réussi;{date.today()};".encode(encoding)
    )


def test_write_back_adds_its_columns_and_gives_the_reason(desk):
    desk.sheet("Quel délai ?,standard,9 jours,refunds", header="question,type,answer,source")

    desk.gate("--write-back", code=2)

    assert desk.project.read("questions.csv").splitlines() == [
        "question,type,answer,source,last result,date",
        f"Quel délai ?,standard,9 jours,refunds,fail: wrong_answer,{date.today()}",
    ]


def test_write_back_keeps_a_json_row_s_own_keys(desk):
    row = dict(zip(HEADINGS, CELLS, strict=True))
    file = desk.project.write("questions.jsonl", [row])
    desk.settings(golden=file.name)

    desk.save("--write-back")

    assert f'"Résultat": "réussi", "Date": "{date.today()}", "Notes": "à revoir"' in file.read_text()


def test_write_back_keeps_a_workbook_s_formats_formulas_and_charts(desk):
    book, file = workbook(["Nos questions"], [], HEADINGS, CELLS), desk.project.folder / "questions.xlsx"
    book.active["E4"].font, book.active["H4"] = Font(bold=True), "=LEN(A4)"
    chart = BarChart()
    chart.add_data(Reference(book.active, min_col=8, min_row=4))
    book.create_sheet("Figures", 0).add_chart(chart)
    book.save(file)
    before = parts(file)
    desk.settings(golden=file.name)

    desk.save("--write-back")

    tab = openpyxl.load_workbook(file)["Sheet"]
    today = datetime.combine(date.today(), time())
    assert [cell.value for cell in tab[4][4:]] == ["réussi", today, "à revoir", "=LEN(A4)"]
    assert tab["E4"].font.bold
    changed = {name for name, part in parts(file).items() if part != before[name]}
    assert changed == {"xl/worksheets/sheet2.xml", "xl/styles.xml"}


@pytest.mark.parametrize("name", ["q.csv", "q.xlsx"])
def test_written_text_is_never_a_formula_and_reads_back(project, name):
    file, text = project.write(name, FRENCH.encode()), '=SUM(1;2) "or"\nmore'
    if name == "q.xlsx":
        workbook(HEADINGS, CELLS).save(file)
    sheet = open_sheet(file, COLUMNS)

    sheet.append({"question": text})
    sheet.save()

    assert open_sheet(file, COLUMNS).rows[1].fields["question"] == text
    if name == "q.xlsx":
        assert openpyxl.load_workbook(file).active["A3"].data_type == "s"
    else:
        assert "\n\"'=SUM" in file.read_text()


@pytest.mark.parametrize(
    ("obstacle", "message"),
    [
        (lambda file: file.chmod(0o444), "read-only"),
        (lambda file: file.with_name("~$q.csv").touch(), "open in a spreadsheet program"),
        (lambda file: os.truncate(file, 20), "someone has just changed it"),
    ],
)
def test_a_sheet_that_cannot_be_written_is_left_whole(project, obstacle, message):
    file = project.write("q.csv", FRENCH.encode())
    sheet = open_sheet(file, COLUMNS)
    sheet.append({"question": "Why?"})
    obstacle(file)
    before = file.read_bytes()

    with pytest.raises(PlayheadError, match=message):
        sheet.save()
    assert file.read_bytes() == before


def test_text_that_the_encoding_lacks_is_not_written(project):
    sheet = open_sheet(project.write("q.csv", SAVED_AS["Windows-1252"]), COLUMNS)
    sheet.append({"question": "世界"})

    with pytest.raises(PlayheadError, match="Save it as UTF-8"):
        sheet.save()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", f'{FRENCH}"Why?;edge\r\nHow?;edge\r\n', "row 3: a quote is never closed"),
        ("q.csv", f"{FRENCH}a;b;c;d;e;f;g;h\r\n", "row 3: it has more cells than the header"),
        ("q.csv", "question,type,answer\n", "no column `expected source`"),
        ("q.csv", FRENCH.replace("Notes", "Answer"), "two columns stand for `expected answer`"),
        ("q.xlsx", FRENCH, "not a readable XLSX file"),
        ("q.ods", FRENCH, "Save the sheet as XLSX or CSV"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(project, name, content, message):
    with pytest.raises(PlayheadError, match=message):
        open_sheet(project.write(name, content.encode()), COLUMNS)


def test_cells_are_typed_for_a_suite_of_fields(suite):
    right = [("1", 1), ("1", "1"), ("007", "007"), ("VRAI", True), ("0,5", 0.5), ("[1, 2]", [1, 2])]
    right += [(text, 1234.5) for text in ("1,234.5", "1.234,5", "1\u00a0234,5")]
    cases = [*right, ("1,234", 1234), ("1,234", 1.234), ("1", True)]
    rows = [f"t{number};Ticket {number};{cell}" for number, (cell, _) in enumerate(cases)]
    suite.project.write("golden.csv", "\n".join(["id;request;Category", *rows]))
    suite.replies = {number: json.dumps({"category": said}) for number, (_, said) in enumerate(cases)}
    suite.settings(golden='"golden.csv"')

    assert list(why(suite.save())) == [f"t{number}" for number in range(len(right), len(cases))]
