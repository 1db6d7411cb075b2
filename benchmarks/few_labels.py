"""Macro F1 on nine tasks, from 100 labels each.

python -m benchmarks.few_labels [SYSTEM ...] [--draws 3] [--develop] [--folder DIR]

The systems are `default`, `alone` (no unlabelled text), `undescribed`, `thorough`, `descriptions` (no label),
`command` (the `lexsmith` that is installed, timed, with no descriptions), and the peers `tfidf`, `setfit`
and `model2vec`. Results and the encoders' vectors are kept in the folder, so that a run can be resumed and
a changed learner costs seconds. Use --develop, which reads no test file, for trying ideas.
"""

import argparse
import json
import logging
import pickle
import resource
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.metrics import f1_score

from benchmarks import few_labels_peers
from benchmarks.tasks import NINE, SEVEN, Task, write

OPTIONS = {
    "default": {},
    "alone": {"unlabeled": ()},
    "undescribed": {"task": None},
    "thorough": {"effort": "thorough"},
    "descriptions": {"data": None},
}


class TrainedError(Exception):
    """Ends a run before its export, which would not use the kept vectors."""


@contextmanager
def kept_vectors(file):
    from lexsmith.learners.frozen import FrozenEncoder

    kept, read = pickle.loads(file.read_bytes()) if file.exists() else {}, FrozenEncoder.read

    def remembering(encoder, windows):
        blocks = [(block.kind, block.layer) for block in encoder._blocks]
        encoder._by_window = kept.setdefault((encoder.name, *blocks), {})
        read(encoder, windows)

    before = sum(map(len, kept.values()))
    with patch.object(FrozenEncoder, "read", remembering):
        yield
    if sum(map(len, kept.values())) > before:
        file.write_bytes(pickle.dumps(kept))


def trained(**options):
    import lexsmith

    with patch("lexsmith.training.saving.export", side_effect=TrainedError) as export, suppress(TrainedError):
        lexsmith.train(**options)
    return export.call_args.args[0]


def in_process(system, task, rows, pool, texts, scratch):
    lines = [f"{json.dumps(label)} = {json.dumps(text)}" for label, text in task.descriptions().items()]
    (scratch / "task.toml").write_text("\n".join(["[heads.label.descriptions]", *lines]), "utf-8")
    options = {"data": rows, "unlabeled": pool, "task": scratch / "task.toml", "min_count": 1}
    chosen = trained(out=scratch / "model", **options | OPTIONS[system]).chosen
    return chosen.predict(chosen.final, texts)["label"].decisions(), {"saved": chosen.name}


def by_command(rows, pool, texts, scratch):
    import lexsmith

    files = [write(scratch / "rows.csv", rows), "--unlabeled", write(scratch / "pool.csv", pool)]
    cpu, wall = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    command = ["lexsmith", "train", *files, "--out", scratch / "model", "--min-count", "1"]
    subprocess.run(command, check=True, capture_output=True)
    cpu, wall = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu, time.monotonic() - wall
    model = lexsmith.load(scratch / "model")
    found, facts = timed(lambda: model.predict(texts)["label"].decisions())
    return found, facts | {"cpu": cpu, "wall": wall, "mb": model.size_bytes / 1e6}


def by_peer(system, rows, texts):
    started = time.process_time()
    predict = getattr(few_labels_peers, system)([r["text"] for r in rows], [r["label"] for r in rows])
    cpu = time.process_time() - started
    found, facts = timed(lambda: list(predict(texts)))
    return found, facts | {"cpu": cpu}


def timed(predict):
    started = time.process_time()
    found = predict()
    return found, {"texts_per_second": len(found) / (time.process_time() - started)}


def measure(system, task, draw, develop, folder):
    if develop:
        rows, pool, test = task.development(draw)
    else:
        rows, test = task.labelled(draw), task.test()
        pool = task.unlabelled(() if system == "descriptions" else rows)
    texts = [row["text"] for row in test]
    with tempfile.TemporaryDirectory() as scratch:
        if system in OPTIONS:
            with kept_vectors(folder / f"{task.name}.pickle"):
                found, facts = in_process(system, task, rows, pool, texts, Path(scratch))
        elif system == "command":
            found, facts = by_command(rows, pool, texts, Path(scratch))
        else:
            found, facts = by_peer(system, rows, texts)
    return {"f1": f1_score([row["label"] for row in test], found, average="macro"), **facts}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=["default", "alone", "tfidf"])
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--folder", type=Path, default=Path("build", "few-labels"))
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    given.folder.mkdir(parents=True, exist_ok=True)
    print("| system | nine | seven |", " | ".join(NINE), "|")
    for system in given.systems:
        file = given.folder / f"{system}{'-develop' * given.develop}.json"
        results = json.loads(file.read_text()) if file.exists() else {}
        for draw, name in ((draw, name) for draw in range(given.draws) for name in NINE):
            if f"{name} {draw}" not in results:
                results[f"{name} {draw}"] = measure(system, Task(name), draw, given.develop, given.folder)
                file.write_text(json.dumps(results, indent=1))
        f1 = {name: np.mean([results[f"{name} {n}"]["f1"] for n in range(given.draws)]) for name in NINE}
        means = [np.mean([f1[name] for name in names]) for names in (NINE, SEVEN)]
        print(
            f"| {system} |", " | ".join(f"{value:.3f}" for value in (*means, *f1.values())), "|", flush=True
        )


if __name__ == "__main__":
    main()
