import json
import subprocess
import sys

import pytest
import toy_data
from launching import launch

import lexsmith
from lexsmith.core.files import Destination
from lexsmith.tables.writers import write_table

LOOP = """
import json, sys, torch
from lexsmith.learners.loop import Check, Schedule, run_training
from lexsmith.learners.processes import gathered, own_share, process_index

torch.manual_seed(0)
network, inputs = torch.nn.Linear(3, 1), torch.randn(22, 3)
batches = lambda epoch: [range(0, 7), range(7, 21), range(21, 22)]
# In bf16, the halves of a batch would round differently from the whole.
in_fp32 = torch.autocast("cpu", enabled=False)
loss = in_fp32(lambda rows: (network(inputs[list(rows)]) - 1).square().mean())
run_training(network, batches, loss, Check, Schedule(epochs=2, learning_rate=0.1))
shares = gathered([list(own_share(range(21)))])
with open(f"{sys.argv[1]}-{process_index()}.json", "w") as file:
    json.dump({"weights": network.weight.flatten().tolist(), "shares": shares}, file)
"""


def test_two_processes_take_the_same_steps_as_one_and_share_rows_without_repeats(tmp_path):
    (script := tmp_path / "loop.py").write_text(LOOP)
    subprocess.run([sys.executable, script, tmp_path / "one"], check=True)
    done = launch(script, tmp_path / "two")
    assert done.returncode == 0, done.stderr
    one, first, second = (
        json.loads((tmp_path / f"{n}.json").read_text()) for n in ("one-0", "two-0", "two-1")
    )
    assert first == second
    assert first["weights"] == pytest.approx(one["weights"], abs=1e-5)
    assert first["shares"] == [list(range(10)), list(range(10, 21))]


EXIT = """
import atexit, pathlib
threads = lambda: [name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")]
gloo_runs = lambda: any("gloo" in name for name in threads())
# Registered first, so it runs last.
atexit.register(lambda: print(f"at exit {gloo_runs()}"))

from lexsmith.learners.processes import gathered

gathered([1])
# A job imports this late, and it brings in modules of torch that hold on to the group.
import peft
print(f"at work {gloo_runs()}")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the threads' names from /proc")
def test_no_thread_of_the_process_group_is_left_to_abort_the_exit(tmp_path):
    (script := tmp_path / "exit.py").write_text(EXIT)
    done = launch(script)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("at work True") == done.stdout.count("at exit False") == 2


def test_train_has_one_writer_and_judges_each_dev_row_once(tmp_path, tiny_encoder):
    rows = toy_data.rows()
    for name, own in (("train", rows[23:]), ("dev", rows[:23])):
        write_table(
            {key: [row[key] for row in own] for key in ("text", "label")},
            Destination(tmp_path / f"{name}.csv"),
        )
    options = ["--dev", tmp_path / "dev.csv", "--model", tiny_encoder, "--lora", "--epochs", 2, "--json"]
    done = launch("-m", "lexsmith", "train", tmp_path / "train.csv", "--out", tmp_path / "model", *options)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Saved the model") == 1
    report = json.loads(done.stdout)
    assert report == json.loads((tmp_path / "model" / "report.json").read_text())
    assert sum(map(sum, report["models"][0]["heads"]["label"]["confusion"])) == 23
    assert len(lexsmith.predict(tmp_path / "model", tmp_path / "dev.csv")) == 23
    assert {path.name for path in tmp_path.iterdir()} == {"train.csv", "dev.csv", "model"}
