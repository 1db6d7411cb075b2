"""Folders of Parquet parts, written by this machine's processes and by a real Ray on loopback."""

import os
import secrets
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import polars
import pytest
import toy_data

import lexsmith
from lexsmith.batch.folder import map_to_parts
from lexsmith.cli.main import _with_ray_address
from lexsmith.core.files import Destination, Source
from lexsmith.tables import table_file
from lexsmith.tables.writers import write_table

LOCAL = "local"
CONTRACT = (Path(__file__).parents[2] / "examples" / "services_agreement.md").read_text(encoding="utf-8")


def rows_in(folder):
    return polars.read_parquet(folder / "*.parquet").to_dicts()


def versions(folder):
    return {path.name: path.stat().st_mtime_ns for path in sorted(folder.iterdir())}


def test_predictions_equal_one_process_and_a_rerun_does_only_what_is_missing(
    toy_model, tmp_path, monkeypatch
):
    monkeypatch.setattr(table_file, "_PART_ROWS", 8)
    texts = [row["text"] for row in toy_data.rows()[:21]] + [""]
    # The first part has no note at all, and the types of the last differ.
    write_table(
        {"id": range(22), "Text": texts, "note": [None] * 8 + [1] * 13 + ["a"]},
        Destination(tmp_path / "in.jsonl"),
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


def test_a_review_lists_unreadable_documents_and_does_the_rest(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.md").write_text(CONTRACT, encoding="utf-8")
    (folder / "b.pdf").write_bytes(b"%PDF-1.7 cut short")
    expected = lexsmith.review(folder)
    # The second time nothing is left to do, and the list of unread files is still whole.
    for _ in range(2):
        assert lexsmith.review(folder, out=tmp_path / "parts", ray=LOCAL).failures == expected.failures != []
    found = [row["text"] for row in rows_in(tmp_path / "parts") if row["verdict"]]
    assert found == [finding["text"] for finding in expected.to_json()["findings"]] != []


def test_overrulings_equal_one_process_and_overwrite_redoes_only_a_changed_file(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text("We overrule Smith v. Jones, 12 U.S. 34 (1900). The appeal is allowed.")
    (folder / "b.txt").write_text("The judgment is affirmed.")
    out = tmp_path / "parts"
    lexsmith.overrulings(folder, out=out, ray=LOCAL)
    first = next(iter(versions(out).items()))
    (folder / "b.txt").write_text("Doe v. Roe, 56 U.S. 78 (1950), is hereby overruled.")
    lexsmith.overrulings(folder, out=out, ray=LOCAL, overwrite=True)
    assert next(iter(versions(out).items())) == first
    findings = lexsmith.overrulings(folder).to_json()["findings"]
    assert [row["text"] for row in rows_in(out)] == [finding["text"] for finding in findings]
    assert len(rows_in(out)) == 2


@pytest.fixture
def ray_address(monkeypatch):
    """A Ray that listens on loopback alone and contacts nothing."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
    import ray

    # Ray's API server and its search for TPUs would ask the clouds' metadata addresses, and no setting stops
    # the server. Should these names move, patching fails before anything has started.
    with (
        mock.patch("ray._private.node.Node.start_api_server"),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder,
    ):
        try:
            ray.init(LOCAL, num_cpus=2, resources={"TPU": 0}, include_dashboard=False, _temp_dir=folder)
            yield ray.get_runtime_context().gcs_address
        finally:
            ray.shutdown()


def test_on_a_cluster(ray_address, toy_model, tmp_path, monkeypatch):
    """One test, since Ray takes long to start: a command joins it, and then a program uses its own."""
    monkeypatch.chdir(tmp_path)
    toy_data.write_csv(Path("in.csv"), toy_data.unseen_rows(22))
    Path("bad.pdf").write_bytes(b"%PDF-1.7 cut short")
    command = [sys.executable, "-m", "lexsmith", "predict", toy_model, "in.csv", "bad.pdf", "--out", "parts"]
    done = subprocess.run([*command, "--ray", ray_address], capture_output=True, text=True, timeout=300)
    assert done.returncode == 2 and "error: bad.pdf" in done.stderr and "Traceback" not in done.stderr
    expected = lexsmith.predict(toy_model, "in.csv").to_frame()
    assert polars.read_parquet("parts/*.parquet").select(expected.columns).equals(expected)

    def job(source, failures):
        if source.path.name == "always" or (source.path.name == "once" and not source.path.exists()):
            source.path.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        yield {"name": source.path.name}

    sources, out = [Source(Path(name)) for name in ("once", "always", "never")], Destination(Path("names"))
    failures = map_to_parts(job, sources, out, schema={"name": polars.String}, settings="", ray=LOCAL)
    assert [line.split(",")[0] for line in failures] == ["always: not done"]
    assert rows_in(out.path) == [{"name": "once"}, {"name": "never"}]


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
