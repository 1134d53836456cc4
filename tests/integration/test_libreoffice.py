"""Each workbook that Playhead writes, as LibreOffice reads it."""

import shutil
from datetime import date, datetime

import openpyxl
import pytest
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from tests.support.desk import Desk, reply

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice's `soffice` on PATH")

HEADINGS = ["Question", "Type", "Réponse attendue", "Source attendue", "Résultat du dernier passage", "Date"]


@pytest.fixture
def desk(project, provider):
    """A French workbook with a title, a table, a drop-down, and totals under the table."""
    desk = Desk(project, provider)
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Questions de la semaine"])
    sheet.append(HEADINGS)
    sheet.append(["How long does a refund take?", "cas standard", "A refund takes 5 days.", "refunds"])
    sheet.append(["How much is Pro?", "cas standard", "Pro costs 20 euros a month.", "plans"])
    sheet["G6"], sheet["H6"] = '=COUNTIF(E3:E4,"réussi")', "=COUNTA(A3:A4)"
    sheet.add_table(Table(displayName="Questions", ref="A2:F4"))
    sheet.add_data_validation(DataValidation("list", formula1='"cas standard,sans réponse"', sqref="B3:B4"))
    book.save(project.folder / "questions.xlsx")
    desk.settings(golden="questions.xlsx")
    desk.says(reply("Five days.", "refunds"), {"How much is Pro?": reply("It is 30 euros.", "plans")})
    return desk


def opened(project, name="questions.xlsx"):
    """The workbook's sheet, after LibreOffice has opened, computed and saved it."""
    profile = f"-env:UserInstallation={(project.folder / 'profile').as_uri()}"
    project.run("soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "opened", name, code=0)
    return openpyxl.load_workbook(project.folder / "opened" / name, data_only=True).active


def assert_filled_in(sheet):
    assert [sheet["E3"].value, sheet["E4"].value] == ["réussi", "échec : mauvaise réponse"]
    assert isinstance(sheet["F3"].value, datetime)
    assert abs((sheet["F3"].value.date() - date.today()).days) <= 1
    assert (sheet["G6"].value, sheet.tables["Questions"].ref) == (1, "A2:F4")


def test_results_are_written_back(desk):
    desk.gate("--write-back", code=2)

    assert_filled_in(opened(desk.project))


def test_the_console_s_download_is_filled_in(desk):
    desk.gate(code=2)
    desk.project.write("download.xlsx", desk.project.serve().request("GET", "/_/suites/desk/sheet").content)

    assert_filled_in(opened(desk.project, "download.xlsx"))


def test_an_added_row_joins_the_table_the_drop_down_and_the_totals(desk):
    desk.playhead("golden", "add", "desk", "--question", "=1+1", "--type", "unanswerable")

    sheet = opened(desk.project)

    assert (sheet["A5"].value, sheet["B5"].value) == ("=1+1", "sans réponse")
    assert sheet.tables["Questions"].ref == "A2:F5"
    assert [str(each.sqref) for each in sheet.data_validations.dataValidation] == ["B3:B5"]
    assert [cell.value for cell in sheet["H"] if isinstance(cell.value, int)] == [3]


def test_an_updated_fact_keeps_the_old_one_beside_it(desk):
    desk.playhead("golden", "update", "desk", "How much is Pro?", "--answer", "Pro costs 30 euros a month.")

    sheet = opened(desk.project)

    assert sheet["C4"].value == "Pro costs 30 euros a month."
    assert "Pro costs 20 euros a month." in [cell.value for cell in sheet[4]]
    assert sheet["H6"].value == 2
