"""The map over many inputs, with real worker processes."""

import logging
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import joblib
import psutil
import pytest
import toy_data

import lexsmith
from lexsmith import InputError
from lexsmith.batch import mapping
from lexsmith.batch.mapping import map_inputs
from lexsmith.core.progress import log
from lexsmith.tables import table_file


@pytest.fixture
def two_workers(monkeypatch):
    """All inputs but the first go to workers."""
    monkeypatch.setattr(mapping, "_SECONDS_TO_MEASURE", 0)
    monkeypatch.setattr(mapping, "_SECONDS_TO_START", 1e-12)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)


def test_a_small_job_starts_no_process(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 64)
    assert set(map_inputs(lambda *_: [os.getpid()], range(500), [], activity="")) == {os.getpid()}


def test_results_failures_and_notices_come_back_in_order_with_few_inputs_ahead(two_workers, caplog):
    def job(number, failures):
        if number % 10 == 5:
            failures.append(f"{number} is unread")
            log.warning("%d is odd", number)
        else:
            yield number, os.getpid(), os.environ.get("RAYON_NUM_THREADS")

    taken, failures, results = [], [], []
    inputs = (taken.append(number) or number for number in range(30))
    with caplog.at_level(logging.INFO, "lexsmith"):
        for result in map_inputs(job, inputs, failures, activity="Working", total=30):
            assert len(taken) <= result[0] + 9
            results.append(result)
    assert [number for number, *_ in results] == [n for n in range(30) if n % 10 != 5]
    assert all(pid != os.getpid() and threads == "1" for _, pid, threads in results[1:])
    assert failures == ["5 is unread", "15 is unread", "25 is unread"]
    assert [r.message for r in caplog.records if r.levelname == "WARNING"] == [
        f"{n} is odd" for n in (5, 15, 25)
    ]
    assert not any(psutil.pid_exists(pid) for _, pid, _ in results[1:])


def test_a_killed_worker_loses_nothing_and_an_input_that_always_kills_is_named(two_workers, tmp_path):
    def job(number, failures):
        if number == 20 or (number == 3 and not (tmp_path / "killed").exists()):
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return [number]

    failures = []
    assert list(map_inputs(job, range(30), failures, activity="")) == [n for n in range(30) if n != 20]
    assert [line.split(",")[0] for line in failures] == ["20: not done"]


def test_an_error_in_a_worker_stops_the_run_after_the_results_before_it(two_workers):
    def job(number, failures):
        if number == 4:
            raise InputError("The server is down.")
        return [number]

    results = []
    with pytest.raises(InputError, match="server is down"):
        results.extend(map_inputs(job, range(30), [], activity=""))
    assert results == [0, 1, 2, 3]


def test_workers_predict_what_one_process_does(toy_model, tmp_path, monkeypatch, request):
    monkeypatch.setattr(table_file, "_PART_ROWS", 8)
    monkeypatch.chdir(tmp_path)
    Path("terms.md").write_text("The court overrules the claim. The panel cites its order.")
    inputs = [toy_data.write_csv(Path("in.csv"), toy_data.unseen_rows(22)), "terms.md"]
    expected = lexsmith.predict(toy_model, inputs, top=1)
    request.getfixturevalue("two_workers")
    assert lexsmith.predict(toy_model, inputs, top=1) == expected and len(expected) == 24


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_workers_write_what_one_process_does(run, toy_model, tmp_path, monkeypatch, request, suffix):
    monkeypatch.setattr(table_file, "_PART_ROWS", 8)
    rows = [*toy_data.unseen_rows(20), {"text": "", "label": "x"}, {"text": "zzzz", "label": "x"}]
    source = toy_data.write_csv(tmp_path / "in.csv", rows)
    lexsmith.predict(toy_model, source, out=(alone := tmp_path / f"alone.{suffix}"))
    request.getfixturevalue("two_workers")
    status, _, notices = run("predict", toy_model, source, "--out", out := tmp_path / f"out.{suffix}")
    assert status == 0 and "22 rows" in notices and "unfamiliar" in notices
    assert out.read_bytes() == alone.read_bytes()


def test_a_job_that_cannot_be_copied_stays_in_this_process(two_workers):
    lock = threading.Lock()
    assert list(map_inputs(lambda n, _: [n + lock.locked()], range(5), [], activity="")) == list(range(5))


SCRIPT_WITHOUT_A_GUARD = """
import os, time, joblib
from lexsmith.batch import mapping
mapping._SECONDS_TO_START, mapping._SECONDS_TO_MEASURE, joblib.cpu_count = 1e-12, 0, lambda: 2
print("started", flush=True)
seen = {os.getpid()}
try:
    for pid in mapping.map_inputs(lambda *_: [time.sleep(0.05) or os.getpid()], range(9999), [], activity=""):
        if pid not in seen:
            seen.add(pid)
            print(pid, flush=True)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize("ending", ["Ctrl-C", "kill -9"])
def test_workers_end_with_a_script_that_has_no_main_guard(tmp_path, ending):
    (script := tmp_path / "script.py").write_text(SCRIPT_WITHOUT_A_GUARD)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run that was started in the background ignores Ctrl-C, and would pass that on.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([sys.executable, script], start_new_session=True, **pipes) as process:
        assert process.stdout.readline() == "started\n"
        assert int(process.stdout.readline()) != int(process.stdout.readline())
        os.killpg(process.pid, signal.SIGINT) if ending == "Ctrl-C" else process.kill()
        # The workers share these pipes, which close only when all have ended.
        output, errors = process.communicate(timeout=60)
    assert "Traceback" not in errors and output == ("interrupted\n" if ending == "Ctrl-C" else "")
