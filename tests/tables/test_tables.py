import csv
import datetime
import io
import json

import openpyxl
import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsmith import InputError
from lexsmith.core.files import Destination
from lexsmith.tables.formats.number_formats import shown
from lexsmith.tables.formats.separated import separated_lines
from lexsmith.tables.table import Probabilities
from lexsmith.tables.tables import read_table
from lexsmith.tables.writers import write_sheets, write_table

WANTED = ("text", "label")
TEXTS = ["The Buyer’s fee, if any, is due.", "Either party may terminate; notice is “written”."]
CLEAN = f'text,label\n"{TEXTS[0]}",NA\n"{TEXTS[1]}",None\n'


def read(tmp_path, content, name="rows.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return read_table(tmp_path / name, wanted=WANTED)


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN, "cp1252"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace("\n", "\n\n,\n"), "utf-8"),
        (CLEAN.replace("text,label", "TEXT , Label"), "utf-8"),
        ("Clauses, as exported\n\n" + CLEAN, "utf-8"),
        ("sep=;\n" + CLEAN.replace('",', '";').replace("text,", "text;"), "utf-8"),
        (CLEAN.replace('",', '"\t').replace("text,", "text\t"), "utf-8"),
        (CLEAN + "text,label\n", "utf-8"),
    ],
)
def test_a_csv_as_people_save_it(tmp_path, content, encoding):
    table = read(tmp_path, content, encoding=encoding)
    assert table.strings("text") == TEXTS
    assert table.strings("label") == ["NA", "None"]


def test_utf8_whose_first_curly_quote_comes_late(tmp_path):
    table = read(tmp_path, "text,label\n" + "plain words here,a\n" * 8000 + "the “last” row,b\n")
    assert table.strings("text")[-1] == "the “last” row"


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "cp950"])
def test_chinese(tmp_path, encoding):
    text = "被告人在商店内取走他人的手机和现金，随后被警察查获。"
    text = "被告於商店內竊取他人之手機與現金，隨後為警察查獲。" if encoding == "cp950" else text
    assert (
        read(tmp_path, f"text,label\n{text},a\n{text},b\n", encoding=encoding).strings("text") == [text] * 2
    )


def test_rows_are_numbered_as_the_user_sees_them(tmp_path):
    assert read(tmp_path, "Title\ntext,label\na,x\n\nb,y\n").rows == [3, 5]


def test_tab_separated_text_without_quoting(tmp_path):
    table = read(tmp_path, 'text\tlabel\n"Goods" means the goods\tx\n', "rows.tsv")
    assert table.strings("text") == ['"Goods" means the goods']


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "a", "label": 1}, {"text": "b"}]',
        '{\n "text": "a",\n "label": 1\n}\n{\n "text": "b"\n}',
        '{"data": [{"text": "a", "label": 1}, {"text": "b"}]}',
        '{"text": "a", "label": 1.0}\n\n{"text": "b", "label": null}\n',
    ],
)
def test_json(tmp_path, content):
    table = read(tmp_path, content, "rows.json")
    assert (table.strings("text"), table.strings("label")) == (["a", "b"], ["1", ""])


def test_plain_text_is_a_row_a_line(tmp_path):
    assert read(tmp_path, "a, b\r\n\r\nc\u2028d\r\n", "rows.txt").strings("text") == ["a, b", "", "c\u2028d"]


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet("rows")
    for row in (["Export"], [], ["Text", "Label"], ["a", 0], ["b", 1], ["c"]):
        sheet.append(row)
    sheet.merge_cells("B5:B6")
    workbook.save(tmp_path / "rows.xlsx")
    table = read_table(tmp_path / "rows.xlsx", wanted=WANTED)
    assert (table.strings("label"), table.rows) == (["0", "1", "1"], [4, 5, 6])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.csv", "text,label\none, two,x\n", "row 2: 3 cells"),
        ("a.csv", 'text,label\nfine,x\n"open,x\nnext,y\n', "row 3: a quotation mark"),
        ("a.csv", 'id,text\n1,"one\n2,two\n3,three"\n', "row 2: a quotation mark opens"),
        ("a.csv", "text,text\na,b\n", "two columns"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "not valid JSON"),
        ("a.json", "[1, 2]", "expected a record"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.xlsx", "text,label\n", "not a readable XLSX"),
        ("a.parquet", "text,label\n", "not a readable Parquet"),
        ("a.xls", "text,label\n", "not a table format"),
    ],
    ids=range(12),
)
def test_bad_files_are_named_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)


cells = (
    st.tuples(st.text("'=-+@1", max_size=3), st.text('ab ,;"\n\t|汉é', max_size=8))
    .map("".join)
    .map("{}x".format)
)


@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=5),
    st.sampled_from(["csv", "tsv", "jsonl", "json"]),
)
def test_what_is_written_is_read_back(tmp_path_factory, rows, suffix):
    columns = {"text": [text for text, _ in rows], "label": [label for _, label in rows]}
    path = tmp_path_factory.mktemp("tables") / f"rows.{suffix}"
    write_table(columns, Destination(path))
    assert read_table(path, wanted=WANTED).columns == columns


@given(
    st.binary(max_size=60) | st.text('text,label\n"; []{}:', max_size=40), st.sampled_from(["csv", "json"])
)
def test_any_bytes_give_a_table_or_a_clear_error(tmp_path_factory, content, suffix):
    try:
        table = read(tmp_path_factory.mktemp("tables"), content, f"rows.{suffix}")
    except InputError as error:
        assert f"rows.{suffix}" in str(error)
    else:
        assert all(len(values) == len(table.rows) for values in table.columns.values())


FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "{=A1}", "http://example.com/"]


def test_text_stays_text_in_xlsx(tmp_path):
    write_table({"=name": FORMULAS}, Destination(tmp_path / "out.xlsx"))
    column = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in column] == [(text, "s") for text in ["=name", *FORMULAS]]


def test_text_stays_text_in_csv_and_numbers_stay_numbers(tmp_path):
    write_table({"text": [*FORMULAS[:4], "-12.5"]}, Destination(tmp_path / "out.csv"))
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["text"] for row in csv.DictReader(file)] == [
            "'=1+1",
            "'+SUM(A1)",
            "'-2+3",
            "'@cmd",
            "-12.5",
        ]


def test_a_workbook_of_several_sheets(tmp_path):
    sheets = {"Cap / basket": [{"a": [1]}, {"a": [2]}], "Flags": [{"b": []}]}
    write_sheets(sheets, Destination(tmp_path / "out.xlsx"))
    written = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "out.xlsx")}
    assert written == {"Cap   basket": [("a",), (1,), (2,)], "Flags": [("b",)]}


def test_a_text_too_long_for_excel_is_refused_rather_than_cut(tmp_path):
    with pytest.raises(InputError, match="do not fit"):
        write_table({"text": ["a" * 40_000]}, Destination(tmp_path / "out.xlsx"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_types_survive(tmp_path, suffix):
    columns = {"text": ["a"], "id": ["007"], "count": [3], "day": [datetime.date(2020, 1, 2)], "ok": [True]}
    write_table(columns, Destination(tmp_path / f"out.{suffix}"))
    assert read_table(tmp_path / f"out.{suffix}").columns == columns


def test_mixed_and_missing_values(tmp_path):
    columns = {"mixed": [1, "a"], "number": [float("nan"), 1.5]}
    write_table(columns, Destination(tmp_path / "out.parquet"))
    write_table(columns, Destination(tmp_path / "out.json"))
    assert polars.read_parquet(tmp_path / "out.parquet")["mixed"].to_list() == ["1", "a"]
    assert polars.read_parquet(tmp_path / "out.parquet")["number"].dtype == polars.Float64
    assert json.loads((tmp_path / "out.json").read_text())[0] == {"mixed": 1, "number": None}


@pytest.mark.parametrize(
    ("suffix", "body"),
    [
        ("csv", "text,label\na,x\nb,y"),
        ("tsv", "text\tlabel\na\tx\nb\ty"),
        ("jsonl", '{"text": "a", "label": "x"}\n{"text": "b", "label": "y"}'),
        ("json", '[{"text": "a", "label": "x"},\n{"text": "b", "label": "y"}]'),
    ],
)
@pytest.mark.parametrize(
    "around", ["```{}\n{}\n```\n", "Here it is:\n\n~~~{}\n{}\n~~~\n\nAsk, if you need more."]
)
def test_a_table_in_a_markdown_fence(tmp_path, suffix, body, around):
    table = read(tmp_path, around.format(suffix, body), f"in.{suffix}")
    assert table.columns == {"text": ["a", "b"], "label": ["x", "y"]}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", ["{number}\t{text}", "{text}\t{number}"])
def test_stray_quotation_marks_do_not_join_rows(tmp_path, layout, line_end):
    texts = ['"Rent is due.', "The tenant repairs.", 'Notice is in writing."', "Scots law applies."]
    rows = [layout.format(number=number, text=text) for number, text in [("id", "text"), *enumerate(texts)]]
    assert read(tmp_path, line_end.join(rows), "in.tsv").strings("text") == texts


@pytest.mark.parametrize("text", ["Rent:\nis due", "Rent:\n(a)\tis due", 'The "Rent":\nis\tdue', "1.\tRent"])
def test_a_quoted_cell_of_a_tsv_keeps_its_tabs_and_lines(tmp_path, text):
    quoted = text.replace('"', '""')
    assert read(tmp_path, f'id\ttext\n1\t"{quoted}"\n2\tb\n', "in.tsv").strings("text") == [text, "b"]


def test_only_a_csv_like_our_own_loses_the_apostrophe_before_a_sign(tmp_path):
    content = "text\n'- Fees\n'Goods' are things\n"
    assert read(tmp_path, content, encoding="utf-8-sig").strings("text") == ["- Fees", "'Goods' are things"]
    assert read(tmp_path, content).strings("text") == ["'- Fees", "'Goods' are things"]


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (1.1, "0.00", "1.10"),
        (0.07, "0%", "7%"),
        (0.0525, "0%", "5.25%"),
        (123, "00000", "00123"),
        (123456789, "000\\-00\\-0000", "123-45-6789"),
        (1234567.5, '"$"#,##0.00', "$1,234,567.50"),
        (5, "#,##0.00\\ [$€-407]", "5.00 €"),
        (-1200, "#,##0_);[Red](#,##0)", "(1,200)"),
        (-0.5, "0.0#", "-0.5"),
        (0.5, ".00", ".50"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', "$-"),
        (30, '0" days"', "30 days"),
        (1500, "0.00E+00", 1500),
        (0.5, "# ?/?", 0.5),
    ],
)
def test_number_formats(number, code, text):
    assert shown(number, code) == text


def test_a_workbook_is_read_as_it_is_shown_and_its_numbers_stay_numbers_in_another(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet("rows")
    for row in (["text", "clause", "share"], ["a", 1.1, 0.05], ["b", 1.1, 3]):
        sheet.append(row)
    sheet["B2"].number_format, sheet["C2"].number_format = "0.00", "0%"
    workbook.save(tmp_path / "in.xlsx")
    columns = read_table(tmp_path / "in.xlsx").columns
    assert columns == {"text": ["a", "b"], "clause": ["1.10", 1.1], "share": ["5%", 3]}
    for suffix in ("xlsx", "json", "parquet", "csv"):
        write_table(columns, Destination(tmp_path / f"out.{suffix}"))
        assert read_table(tmp_path / f"out.{suffix}").strings("clause") == ["1.10", "1.1"]
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["C2"].value == 0.05


def test_utf_8_with_control_characters_is_not_taken_for_utf_16(tmp_path):
    (path := tmp_path / "in.csv").write_text("text,kind\n\x1b[32ma\x1b[0m,a café\n", encoding="utf-8")
    assert read_table(path).columns == {"text": ["\x1b[32ma\x1b[0m"], "kind": ["a café"]}


@given(st.lists(st.tuples(*[st.text('ab ,"\r\n\t').map("x{}".format) | st.just("")] * 2), min_size=1))
def test_cells_are_quoted_as_the_standard_library_would(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("quoted") / "out.csv"
    for width in (1, 2):
        columns = {name: [row[i] for row in rows] for i, name in enumerate(["a,", "b"][:width])}
        write_table(columns, Destination(path, overwrite=True))
        csv.writer(expected := io.StringIO()).writerows([list(columns), *(row[:width] for row in rows)])
        assert path.read_bytes().decode("utf-8-sig") == expected.getvalue()


@given(st.lists(st.integers(0, 10**6).map(lambda n: n / 1e6) | st.just(1.0), min_size=1), st.floats(-2, 2))
def test_numbers_are_written_exactly(tmp_path_factory, probabilities, other):
    columns = {"text": probabilities, "label": [*probabilities[1:], other]}
    write_table(columns, Destination(path := tmp_path_factory.mktemp("numbers") / "out.csv"))
    assert {name: list(map(float, cells)) for name, cells in read_table(path).columns.items()} == columns


@given(st.lists(st.integers(0, 10**6) | st.sampled_from([0, 1000, 10**6, None])), st.sampled_from(",\t"))
def test_a_block_of_probabilities_is_written_as_its_cells_would_be(millionths, separator):
    values = [float("nan") if n is None else n / 1e6 for n in millionths]
    cells = ["" if n is None else f"{n / 1e6:.6f}".rstrip("0").rstrip(".") for n in millionths]
    columns = {"a": Probabilities("d", values), "b": Probabilities("d", values[::-1]), "c": cells}
    assert separated_lines(columns, separator).splitlines() == [
        separator.join(row) for row in zip(cells, cells[::-1], cells, strict=True)
    ]
