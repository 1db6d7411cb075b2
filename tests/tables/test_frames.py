"""Tables that are in memory, and predictions on them."""

import json

import numpy as np
import pandas
import polars
import pyarrow
import pytest
import toy_data

import lexsmith
from lexsmith.tables import table_file
from lexsmith.tables.tables import read_table

COLUMNS = {"text": ["a", None, "c"], "label": [1, None, 0], "topics": [["x", "y"], [], None]}


@pytest.mark.parametrize(
    "make",
    [
        dict,
        polars.DataFrame,
        polars.LazyFrame,
        pyarrow.table,
        lambda columns: polars.DataFrame(columns).to_dicts(),
        lambda columns: pandas.DataFrame(columns, index=[7, 7, 2]),
        lambda columns: pandas.DataFrame(columns).convert_dtypes(),
        lambda columns: pandas.DataFrame(columns).astype({"label": "category", "text": "category"}),
        lambda columns: pandas.DataFrame(columns).set_index("text"),
        lambda columns: pyarrow.table(columns).to_pandas(),
    ],
)
def test_every_kind_gives_the_same_table(make):
    table = read_table(make(COLUMNS))
    assert (table.columns, table.rows, table.strings("label")) == (COLUMNS, [1, 2, 3], ["1", "", "0"])


def test_a_hugging_face_dataset_gives_its_class_names():
    datasets = pytest.importorskip("datasets")
    names = datasets.ClassLabel(names=["fair", "unfair"])
    features = datasets.Features(text=datasets.Value("string"), label=names, topics=datasets.Sequence(names))
    rows = {"text": ["a", "b"], "label": [1, -1], "topics": [[0, 1], []]}
    dataset = datasets.Dataset.from_dict(rows, features).select([1, 0]).with_format("numpy")
    expected = {"text": ["b", "a"], "label": [None, "unfair"], "topics": [[], ["fair", "unfair"]]}
    assert read_table(dataset).columns == expected
    with pytest.raises(lexsmith.InputError, match=r'data\["train"\]'):
        read_table(datasets.DatasetDict(train=dataset))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pandas.DataFrame([["a", "b"]], columns=["text", "text"]), "same name"),
        (pandas.DataFrame({"text": []}), "no rows"),
        ({"text": "a"}, "a list for each column"),
        ({"text": ["a"], "label": []}, "differ in length"),
        ([("a", "fair")], "expected a record"),
        (3, "not int"),
    ],
)
def test_what_is_no_table_is_refused(data, message):
    with pytest.raises(lexsmith.InputError, match=message):
        read_table(data)


NEW = toy_data.unseen_rows(20)


@pytest.mark.parametrize("make", [list, pandas.DataFrame, polars.DataFrame, pyarrow.Table.from_pylist])
def test_each_row_of_a_frame_is_predicted(toy_model, make):
    rows = lexsmith.predict(toy_model, texts=make(NEW))
    assert [row["predicted"]["label"] for row in rows] == [row["label"] for row in NEW]
    assert rows == lexsmith.predict(toy_model, make(NEW)) == json.loads(json.dumps(rows))


@pytest.mark.parametrize("make", [list, iter, np.array, pandas.Series, polars.Series, pyarrow.array])
def test_each_text_of_a_column_is_predicted(toy_model, make):
    rows = lexsmith.predict(toy_model, texts=make([NEW[0]["text"], None]))
    assert [row["predicted"]["label"] for row in rows] == [NEW[0]["label"], None]
    assert lexsmith.predict(toy_model, texts=[]) == []


@pytest.mark.parametrize("low_memory", [False, True])
def test_predictions_in_a_notebook(toy_model, tmp_path, monkeypatch, low_memory):
    monkeypatch.setattr(table_file, "_PART_ROWS", 8)
    source = toy_data.write_csv(tmp_path / "in.csv", [NEW[0] | {"text": " "}, *NEW[1:]])
    rows = lexsmith.predict(toy_model, source, out=tmp_path / "out.parquet", low_memory=low_memory)
    assert rows.to_frame().equals(polars.read_parquet(tmp_path / "out.parquet"))
    assert repr(rows).endswith(": 20 rows>") and NEW[1]["text"] in rows._repr_html_()
    assert [row["doc"] for row in (rows[-1], *rows[7:9])] == [NEW[i]["doc"] for i in (-1, 7, 8)]
