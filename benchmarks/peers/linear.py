"""The linear model beside fastText, from a CSV file to a CSV file, on one core and on two (Linux).

lexsmith is timed from the command's start to its exit, and writes every label's probability. fastText is
timed once it is loaded and warm, and writes only its label. It predicts on one core.
"""

import os
import time

from sklearn.metrics import f1_score

import lexsmith
from benchmarks.peers import other_classifiers as others
from benchmarks.peers.classifiers import file_to_file
from benchmarks.peers.comparison import Comparison, Side
from benchmarks.processes import apart, cost_of_command
from benchmarks.public_data import DATA, distinct_sentences
from lexsmith.core.files import Destination
from lexsmith.tables.writers import write_table

TASKS = {"2 labels": DATA / "overruling", "20 labels": DATA / "tasks" / "ledgar_provisions"}
COPIES = 4


def compare(scratch):
    cores, sentences = sorted(os.sched_getaffinity(0)), distinct_sentences() * COPIES
    long, out = scratch / "long.csv", scratch / "out.csv"
    for name, task in TASKS.items():
        # The test rows come first, so that one pass gives both speed and F1.
        test = others.read(task / "test.csv")
        truth, texts = [row["label"] for row in test], [row["text"] for row in test] + sentences
        write_table({"text": texts}, Destination(long, overwrite=True))
        lexsmith.train(task / "train.csv", model := scratch / task.name, model="linear")
        (scratch / "train.csv").write_bytes((task / "train.csv").read_bytes())
        rate, answers, seconds = apart(by_fasttext, scratch, long, out)
        peer = Side("fastText", rate, quality(truth, answers, seconds))
        for count in (1, 2):
            os.sched_setaffinity(0, cores[:count])
            cost = cost_of_command("predict", model, long, "--out", out, "--overwrite")
            os.sched_setaffinity(0, cores)
            answers = [row["predicted_label"] for row in others.read(out)]
            ours = Side(
                f"Linear, {name}, {count} core(s)",
                len(texts) / cost.seconds,
                quality(truth, answers, cost.processor_seconds),
            )
            yield Comparison("rows/s", ours, peer)


def by_fasttext(folder, path, out):
    predict = others.open_fasttext(folder, folder / "train.csv")
    started = time.process_time()
    return *file_to_file(lambda _: predict, folder, path, out), time.process_time() - started


def quality(truth, answers, seconds):
    return f"macro F1 {f1_score(truth, answers[: len(truth)], average='macro'):.3f}; {seconds:.1f} CPU s"
