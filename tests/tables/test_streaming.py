"""Reading and writing in parts gives what the whole would, and holds only a part."""

import json
import tracemalloc
from pathlib import Path

import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexsmith
from lexsmith.core.files import Destination, Source
from lexsmith.core.lazy import Lazy
from lexsmith.reviewing.outputs.json_pieces import json_pieces
from lexsmith.tables import table_file
from lexsmith.tables.tables import open_table, read_table
from lexsmith.tables.writers import write_parts, write_table

CONTRACT = Path(__file__).parents[2] / "examples" / "services_agreement.md"
COLUMNS = {"id": [str(n) for n in range(22)], "text": [f"We overrule “case” {n},\nnow." for n in range(22)]}


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(table_file, "_PART_ROWS", 8)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl", "parquet"])
def test_22_rows_in_parts_of_8_come_out_once_and_in_order(small_parts, run, toy_model, tmp_path, suffix):
    write_table(COLUMNS, Destination(source := tmp_path / f"in.{suffix}"))
    assert [len(part.rows) for part in open_table(source).parts()] == [8, 8, 6]
    assert run("predict", toy_model, source, "--out", out := tmp_path / f"out.{suffix}")[0] == 0
    assert {name: read_table(out).columns[name] for name in COLUMNS} == COLUMNS


def test_a_field_that_first_occurs_late_is_in_every_row(small_parts, toy_model, tmp_path):
    records = [{"text": "a"}] * 20 + [{"text": "b", "court": "High"}]
    (source := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    rows = lexsmith.predict(toy_model, source, out=tmp_path / "out.csv", low_memory=True)
    assert [row["court"] for row in rows] == [None] * 20 + ["High"]
    assert read_table(tmp_path / "out.csv").columns["court"] == [""] * 20 + ["High"]


def test_a_fault_in_the_last_row_stops_the_command_before_any_output(small_parts, run, toy_model, tmp_path):
    (source := tmp_path / "in.csv").write_text("text\n" + "fine\n" * 30 + '"not closed\n')
    status, output, errors = run("predict", toy_model, source)
    assert (status, output) == (2, "") and "row 32" in errors


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_the_encoding_is_found_however_late_it_shows(tmp_path, encoding):
    texts = [f"The fee is due in {n} days." for n in range(5000)] + ["The “Café” shall not be liable."] * 99
    (path := tmp_path / "in.csv").write_bytes("\n".join(["text", *texts]).encode(encoding))
    assert read_table(path).columns == {"text": texts}
    assert Source(path).text() == "\n".join(["text", *texts])


def test_a_parquet_column_takes_the_type_that_holds_all_its_parts(tmp_path):
    parts = [
        {"late": [None], "number": [1], "mixed": [1], "lists": [[]], "unlike": [["a"]]},
        {"late": [2], "number": [0.5], "mixed": ["a"], "lists": [["b"]], "unlike": [{"c": 1}]},
    ]
    write_parts(iter(parts), Destination(tmp_path / "out.parquet"))
    assert polars.read_parquet(tmp_path / "out.parquet").to_dict(as_series=False) == {
        "late": [None, 2],
        "number": [1, 0.5],
        "mixed": ["1", "a"],
        "lists": [[], ["b"]],
        "unlike": ['["a"]', '{"c": 1}'],
    }


def peak_bytes(run, *arguments):
    tracemalloc.start()
    try:
        assert run(*arguments)[0] == 0
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_ten_times_the_rows_take_no_more_memory(monkeypatch, run, toy_model, tmp_path):
    monkeypatch.setattr(table_file, "_PART_ROWS", 200)
    peaks = []
    for count in (1000, 1000, 10_000):
        write_table(
            {"text": ["The court overrules the case."] * count}, Destination(tmp_path / "in.csv", True)
        )
        peaks.append(
            peak_bytes(
                run, "predict", toy_model, tmp_path / "in.csv", "--out", tmp_path / "o.csv", "--overwrite"
            )
        )
    assert peaks[2] < 1.5 * peaks[1]


@pytest.mark.parametrize("suffix", ["json", "csv", "html"])
@pytest.mark.parametrize("job", ["review", "overrulings"])
def test_low_memory_changes_nothing_in_the_findings_that_are_written(tmp_path, job, suffix):
    (opinion := tmp_path / "a.txt").write_text(
        "We overrule Smith v. Jones, 12 U.S. 34 (1900). It is so ordered."
    )
    outs = [tmp_path / f"{name}.{suffix}" for name in ("memory", "disk")]
    results = [
        getattr(lexsmith, job)([CONTRACT, opinion], out=out, low_memory=out is outs[1]) for out in outs
    ]
    assert results[0].findings == results[1].findings and results[0].findings
    assert outs[0].read_bytes() == outs[1].read_bytes()


@given(st.lists(st.dictionaries(st.text(), st.text() | st.lists(st.integers()))))
def test_json_in_pieces_is_what_the_library_writes(items):
    written = "".join(json_pieces({"n": 1, "lazy": Lazy(lambda: items), "whole": items}))
    assert written == json.dumps({"n": 1, "lazy": items, "whole": items}, ensure_ascii=False, indent=2) + "\n"


def test_only_a_table_with_lines_may_be_larger_than_memory(monkeypatch, tmp_path):
    monkeypatch.setattr(table_file, "MAX_TABLE_BYTES", 100)
    (path := tmp_path / "in.csv").write_text("text\n" + "a fee\n" * 100)
    assert open_table(path).height == 100
    path.write_bytes(bytes(2 * 1024**2))
    with pytest.raises(lexsmith.InputError, match="over the limit"):
        open_table(path)
