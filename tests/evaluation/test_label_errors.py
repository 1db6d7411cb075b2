import json

import pytest
import toy_data

import lexsmith
from lexsmith import InputError
from lexsmith.tables.table import records
from lexsmith.tables.tables import read_table

OTHER = {"other": "overruling", "overruling": "other"}
PLANTED = list(range(3, 300, 15))


def with_errors():
    rows = toy_data.rows(300)
    for index in PLANTED:
        rows[index]["label"] = OTHER[rows[index]["label"]]
    return rows


@pytest.mark.parametrize(
    ("suffix", "options"), [(".xlsx", {}), (".csv", {"dev": toy_data.unseen_rows(40, 300)})]
)
def test_all_errors_head_a_table_that_can_be_fixed_and_trained_on(tmp_path, suffix, options):
    table = tmp_path / f"errors{suffix}"
    report = lexsmith.train(with_errors(), tmp_path / "a", model="linear", label_errors=table, **options)
    likely = [each.row for each in report.label_errors]
    rows = list(records(read_table(table).columns))
    assert len(rows) == 300
    first = [int(row["original_row"]) for row in rows[:20]]
    assert sorted(row - 1 for row in first) == PLANTED and first[: len(likely)] == likely and len(likely) > 17
    assert rows[0]["suggested_label"] == OTHER[rows[0]["label"]]
    fixed = [row | {"label": OTHER[row["label"]]} for row in rows[:20]] + rows[20:]
    again = lexsmith.train(fixed, tmp_path / "b", model="linear", label_errors=table, overwrite=True)
    assert again.label_errors == [] and list(read_table(table).columns) == list(rows[0])


def test_the_command_counts_them_and_the_folder_quotes_none(run, tmp_path):
    rows = with_errors()
    _, out, err = run(
        "train", toy_data.write_csv(tmp_path / "a.csv", rows), "--out", tmp_path / "m", "--model", "linear"
    )
    count = len(json.loads((tmp_path / "m" / "report.json").read_bytes())["label_errors"])
    assert f"the first 5 of {count}" in out and f"{count}. For a table to fix, pass --label-errors" in err
    assert all(rows[PLANTED[0]]["text"].encode() not in p.read_bytes() for p in (tmp_path / "m").glob("*.*"))


def test_a_missing_label_of_several_and_a_copy_that_disagrees(tmp_path):
    rows = toy_data.rows(200)
    lacking = next(index for index, row in enumerate(rows) if "timing" in row["tags"])
    rows[lacking]["tags"], rows[50]["tags"] = rows[lacking]["tags"].removesuffix(";timing"), None
    rows.append(rows[30] | {"label": OTHER[rows[30]["label"]]})
    table = tmp_path / "errors.csv"
    report = lexsmith.train(
        rows, tmp_path / "m", model="linear", label="label", multi_label="tags", label_errors=table
    )
    assert {(each.row, each.head) for each in report.label_errors} == {(lacking + 1, "tags"), (201, "label")}
    written = {row["original_row"]: row for row in records(read_table(table).columns)}
    assert (written["201"]["doubted_column"], written["51"]["tags"]) == ("label", "?")


def test_cases_can_be_fixed_in_a_spreadsheet(tmp_path):
    cases = [{"fact": row["text"], "meta": {"accusation": [row["label"]]}} for row in toy_data.rows()]
    lexsmith.train(cases, tmp_path / "a", model="linear", label_errors=tmp_path / "cases.xlsx")
    report = lexsmith.train(tmp_path / "cases.xlsx", tmp_path / "b", model="linear")
    assert report.models[0].heads["charge"].multi_label and report.rows == 80


@pytest.mark.parametrize(
    ("name", "message"),
    [("m/errors.csv", "holds no training text"), ("a.csv", "another --label-errors"), ("e.pdf", "extension")],
)
def test_a_bad_place_for_the_table_is_refused_before_training(tmp_path, name, message):
    data = toy_data.write_csv(tmp_path / "a.csv", toy_data.rows())
    with pytest.raises(InputError, match=message):
        lexsmith.train(data, tmp_path / "m", model="linear", label_errors=tmp_path / name, overwrite=True)
    assert not (tmp_path / "m").exists()
