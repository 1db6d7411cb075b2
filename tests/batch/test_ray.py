"""Against a real Ray, on loopback."""

import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import polars
import psutil
import pytest
import toy_data

import lexsmith
from lexsmith.batch.connecting import LOCAL, connected
from lexsmith.batch.job import Source
from lexsmith.batch.running import run_on_ray
from lexsmith.cli.main import _with_ray_address
from lexsmith.tables import table_file
from lexsmith.tables.writers import write_table

CONTRACT = (Path(__file__).parents[2] / "examples" / "services_agreement.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def ray_address():
    with connected(LOCAL):
        import ray

        yield ray.get_runtime_context().gcs_address


def rows_in(folder):
    return polars.read_parquet(folder / "*.parquet").to_dicts()


def versions(folder):
    return {path.name: path.stat().st_mtime_ns for path in sorted(folder.iterdir())}


def test_the_local_ray_listens_on_loopback_alone_and_reports_nothing(ray_address):
    from ray._common.usage.usage_lib import usage_stats_enabled

    processes = psutil.Process().children(recursive=True)
    listening = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == "LISTEN"}
    assert listening and listening <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert not usage_stats_enabled()
    assert not any("dashboard.py" in word for process in processes for word in process.cmdline())


def test_the_local_ray_refuses_a_wrong_token(ray_address, tmp_path):
    (tmp_path / "a.txt").write_text("Affirmed.")
    command = ["overrulings", tmp_path / "a.txt", "--out", tmp_path / "out", "--ray", ray_address]
    done = subprocess.run(
        [sys.executable, "-m", "lexsmith", *command],
        env=os.environ | {"RAY_AUTH_TOKEN": "wrong"},
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 2 and "could not connect" in done.stderr and "Traceback" not in done.stderr


def test_predictions_equal_one_process_and_a_rerun_does_only_what_is_missing(
    ray_address, toy_model, tmp_path, monkeypatch
):
    monkeypatch.setattr(table_file, "_PART_ROWS", 8)
    texts = [row["text"] for row in toy_data.rows()[:21]] + [""]
    # The first part has no note at all, and the types of the last differ.
    write_table(
        {"id": range(22), "Text": texts, "note": [None] * 8 + [1] * 13 + ["a"]}, tmp_path / "in.jsonl"
    )
    (tmp_path / "terms.md").write_text("# Terms\n\n1. Fees are due in ten days. We overrule it.")
    inputs, out = [tmp_path / "in.jsonl", tmp_path / "terms.md"], tmp_path / "parts"
    model = lexsmith.load(toy_model, base_rate={"overruling": 0.1})
    lexsmith.predict(model, inputs, out=tmp_path / "one.parquet", top=1)
    expected = polars.read_parquet(tmp_path / "one.parquet").to_dicts()
    lexsmith.predict(model, inputs, out=out, top=1, ray=LOCAL)
    assert rows_in(out) == expected
    assert [row["id"] for row in expected[:22]] == list(range(22))

    before = versions(out)
    (out / (lost := list(before)[1])).unlink()
    lexsmith.predict(model, inputs, out=out, top=1, ray=LOCAL)
    assert [name for name, version in versions(out).items() if version != before[name]] == [lost]
    assert rows_in(out) == expected

    with pytest.raises(lexsmith.InputError, match="4 of its parts were made from other files or with other"):
        lexsmith.predict(toy_model, inputs, out=out, top=1, ray=LOCAL)
    assert rows_in(out) == expected


def test_a_review_by_address_lists_unreadable_documents_and_does_the_rest(ray_address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/a.md").write_text(CONTRACT, encoding="utf-8")
    Path("in/b.pdf").write_bytes(b"%PDF-1.7 cut short")
    Path("in/c.md").write_text(CONTRACT.replace("Vendor", "Supplier"), encoding="utf-8")
    expected = lexsmith.review("in", party="Vendor")
    command = [sys.executable, "-m", "lexsmith", "review", "in", "--party", "Vendor", "--out", "parts"]
    done = subprocess.run([*command, "--ray", ray_address], capture_output=True, text=True, timeout=200)
    assert done.returncode == 2
    assert f"error: {expected.failures[0]}" in done.stderr and 'no party is called "Vendor"' in done.stderr
    assert "Traceback" not in done.stderr
    found = [row | {"triggers": tuple(row["triggers"])} for row in rows_in(Path("parts")) if row["verdict"]]
    assert found == expected.to_json()["findings"] != []
    # Nothing is left to do, and the list of unread files is still whole.
    assert lexsmith.review("in", party="Vendor", out="parts", ray=LOCAL).failures == expected.failures


def test_overrulings_equal_one_process_and_overwrite_redoes_only_a_changed_file(ray_address, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text("We overrule Smith v. Jones, 12 U.S. 34 (1900). The appeal is allowed.")
    (folder / "b.txt").write_text("The judgment is affirmed.")
    out = tmp_path / "parts"
    lexsmith.overrulings(folder, out=out, ray=LOCAL)
    first = next(iter(versions(out).items()))
    (folder / "b.txt").write_text("Doe v. Roe, 56 U.S. 78 (1950), is hereby overruled.")
    lexsmith.overrulings(folder, out=out, ray=LOCAL, overwrite=True)
    assert next(iter(versions(out).items())) == first
    assert rows_in(out) == lexsmith.overrulings(folder).to_json()["findings"]
    assert len(rows_in(out)) == 2


def test_each_row_is_written_once_although_a_worker_is_killed(ray_address, tmp_path):
    class Job:
        model = None

        def results(self, piece, failures):
            if self.model is None:
                self.model = 2
                with (tmp_path / "opened").open("a") as file:
                    print(os.getpid(), file=file)
            doubled = [number * self.model for number in piece]
            if 50 in piece and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return {"number": doubled}

    source = Source([], partial(list, [range(start, start + 10) for start in range(0, 120, 10)]), 12)
    assert run_on_ray(Job(), "", [source], {"number": polars.Int64}, tmp_path / "out", LOCAL, False) == []
    assert (tmp_path / "killed").exists()
    assert [row["number"] for row in rows_in(tmp_path / "out")] == list(range(0, 240, 2))
    opened = (tmp_path / "opened").read_text().split()
    assert len(opened) == len(set(opened)) < 12


def test_a_part_that_kills_every_worker_is_named_and_the_others_are_finished(ray_address, tmp_path):
    class Job:
        def results(self, piece, failures):
            return {"number": [piece] if piece else os.kill(os.getpid(), signal.SIGKILL)}

    sources = [Source([Path(name)], partial(list, [number])) for number, name in enumerate(["bad.pdf", "b"])]
    with pytest.raises(lexsmith.InputError, match=r"1 of the parts stopped their worker .* bad\.pdf"):
        run_on_ray(Job(), "", sources, {"number": polars.Int64}, tmp_path, LOCAL, False)
    assert rows_in(tmp_path) == [{"number": 1}]


def test_only_a_folder_of_parts_is_written_to(run, tmp_path):
    (tmp_path / "a.txt").write_text("Affirmed.")
    assert "Name it with --out" in run("overrulings", tmp_path / "a.txt", "--ray")[2]
    for out, message in ((tmp_path, "which is not a part"), (tmp_path / "a.txt", "is a file")):
        status, _, errors = run("overrulings", "--ray", tmp_path / "a.txt", "--out", out, "--overwrite")
        assert status == 2 and message in errors
    assert (tmp_path / "a.txt").read_text() == "Affirmed."


@pytest.mark.parametrize(
    ("following", "is_address"),
    [("auto", True), ("head:6379", True), ("ray://head:10001", True), ("a.pdf", False), ("--out", False)],
)
def test_the_address_may_be_left_out(following, is_address):
    assert _with_ray_address(["--ray", following]) == ["--ray" if is_address else "--ray=local", following]
