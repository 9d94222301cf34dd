import csv
import io

import numpy as np
import openpyxl
import pytest
from openpyxl.xml.constants import REL_NS, SHARED_STRINGS, SHEET_MAIN_NS

from support.sheets import parts_of, save_csv, save_xlsx, zipped
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats import tables, xlsx
from yeadon_addon.formats.tables import csv_bytes, read_rows, write_csv

SHEET = "xl/worksheets/sheet1.xml"


def xml(content):
    return f'<w xmlns="{SHEET_MAIN_NS}">{content}</w>'


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("mark", ".,")
def test_the_separator_is_found(tmp_path, delimiter, mark):
    rows = [["time", "note"], [f"0{mark}5", "a, b; c"], [f"1{mark}5", f"2{mark}25"]]
    path = save_csv(tmp_path / "a.txt", rows, delimiter)
    assert [row.cells for row in read_rows(path)] == rows


def test_rows_keep_their_lines_and_a_stray_quote_costs_one_row(tmp_path):
    (tmp_path / "a").write_text('sep=;\n# remark\n"two\nlines";1\n\n;;\n"open;2\nlast; 3;\n')
    assert list(read_rows(tmp_path / "a")) == [
        (3, ["two\nlines", "1"]),
        (7, ["open;2"]),
        (8, ["last", "3"]),
    ]


def test_a_workbook_gives_its_first_sheet_of_numbers(tmp_path):
    data = [[], [None, "a & b", 1.5], [True, *[None] * 26, 2]]
    path = save_xlsx(tmp_path / "a.xlsx", notes=[["Read me"]], data=data)
    assert list(read_rows(path)) == [(2, ["", "a & b", "1.5"]), (3, ["TRUE", *[""] * 26, "2"])]


def test_shared_rich_text_and_saved_results_of_formulas(tmp_path):
    parts = parts_of(save_xlsx(tmp_path / "a.xlsx", data=[[1]]))
    link = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"</Types>", link.encode())
    parts["xl/sharedStrings.xml"] = xml(
        '<si><r><t>Ls</t></r><r><t>1_x004C_</t></r><rPh sb="0" eb="1"><t>sound</t></rPh></si>'
    )
    parts[SHEET] = xml('<row><c t="s"><v>0</v></c><c/><c><f>1+1</f><v>2</v></c></row>')
    (tmp_path / "a.xlsx").write_bytes(zipped(parts))
    assert list(read_rows(tmp_path / "a.xlsx")) == [(1, ["Ls1L", "", "2"])]


@pytest.mark.parametrize(
    "changes",
    [
        {
            SHEET_MAIN_NS: "http://purl.oclc.org/ooxml/spreadsheetml/main",
            REL_NS: "http://purl.oclc.org/ooxml/officeDocument/relationships",
        },
        {'ref="A1:B2"': 'ref="A1"'},
        {"<sheetFormatPr ": '<sheetFormatPr defaultColWidthPt="48" '},
    ],
    ids=["strict", "dimension", "settings"],
)
def test_a_workbook_gives_the_stored_numbers_of_its_visible_sheets(tmp_path, changes):
    book, path = openpyxl.Workbook(), tmp_path / "no suffix"
    book.active.append(["Ls1L", 11.2])
    book.active.append(["Ls2L", 20.5])
    book.active["B2"].number_format = "d-mmm"
    book.create_sheet("hidden", 0).append(["Ls1L", 99])
    book["hidden"].sheet_state, book.active = "hidden", 1
    book.save(path)
    parts = parts_of(path)
    for old, new in changes.items():
        assert any(old.encode() in part for part in parts.values())
        parts = {name: part.replace(old.encode(), new.encode()) for name, part in parts.items()}
    path.write_bytes(zipped(parts))
    assert list(read_rows(path)) == [(1, ["Ls1L", "11.2"]), (2, ["Ls2L", "20.5"])]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ('<!DOCTYPE w [<!ENTITY a "b">]><w/>', "not what a spreadsheet writes"),
        ("<a>" * 50_000, "not what a spreadsheet writes"),
        (xml('<row><c r="ZZZ1"><v>1</v></c></row>'), "limit of 16,384 cells"),
        (xml("<row><c><v>1</v></c></row>")[:-4], "is damaged"),
    ],
    ids=["entities", "nesting", "columns", "cut short"],
)
def test_a_sheet_that_no_spreadsheet_wrote_is_refused(tmp_path, monkeypatch, sheet, cause):
    monkeypatch.setattr(xlsx, "_MAX_ELEMENT_BYTES", 100_000)
    path = save_xlsx(tmp_path / "a.xlsx", data=[[1]])
    path.write_bytes(zipped(parts_of(path) | {SHEET: sheet}))
    with pytest.raises(YeadonError, match=cause):
        list(read_rows(path))


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    with pytest.raises(YeadonError, match="limit of 2 rows"):
        read_rows(save_csv(tmp_path / "a.csv", [[1, 2]] * 3))
    monkeypatch.setattr(xlsx, "MAX_SHEETS", 1)
    with pytest.raises(YeadonError, match="limit of 1 sheets"):
        read_rows(save_xlsx(tmp_path / "a.xlsx", first=[[1]], second=[[2]]))
    monkeypatch.setattr(xlsx, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(YeadonError, match="unpacks to"):
        read_rows(save_xlsx(tmp_path / "a.xlsx", data=[["x" * 30_000 + c] for c in "abcd"]))


def test_text_never_becomes_a_formula_and_reads_back(tmp_path):
    texts = ["=1+1", "+a", "-b", "@c", "'=d", "'e", "Zoë"]
    rows = [[*texts, -0.1, None, 3]]
    path = write_csv(tmp_path / "a.csv", rows)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        *written, number, _, _ = next(csv.reader(stream))
    assert not any(text[0] in "=+-@" for text in written)
    assert number == "-0.1"
    assert next(read_rows(path)).cells == [*texts, "-0.1", "", "3"]
    assert path.read_bytes() == csv_bytes(rows)


def test_an_array_keeps_every_digit_as_its_rows_do():
    labels = [("=1+1", 2), ('Ann, "A"\r\n', None), ("", None)]
    numbers = np.array([[0.1, 0.1, -0.0, 0.0], [1 / 3, 1 / 3, 1e-20, 1e-20], [1e22, 2, 3, 3]])
    expected = tables.csv_text([*a, *b] for a, b in zip(labels, numbers.tolist(), strict=True))
    lines = tables.csv_lines(labels, numbers)
    for row, other in zip(csv.reader(lines), csv.reader(io.StringIO(expected)), strict=True):
        assert row[:2] == other[:2]
        assert [repr(float(cell)) for cell in row[2:]] == other[2:]


def test_only_a_table_that_needs_it_gets_a_byte_order_mark(tmp_path):
    assert write_csv(tmp_path / "a.tsv", [["a", 1]]).read_bytes() == b"a\t1\r\n"
    assert write_csv(tmp_path / "a.tsv", [["é"]]).read_bytes() == b"\xef\xbb\xbf\xc3\xa9\r\n"


def test_a_failure_midway_keeps_the_earlier_file(tmp_path):
    def rows():
        yield [1]
        raise YeadonError("stop")

    path = write_csv(tmp_path / "a.csv", [["earlier"]])
    with pytest.raises(YeadonError):
        write_csv(path, rows())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier\n"]
