"""Judgment prediction on CAIL2018: python benchmarks/judgment.py [default] [lora] [memory]

Every training runs in a process of its own, so that time and peak memory are its own.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from public_data import DATA

import lexsmith

CAIL = DATA / "cail2018"
ENCODER = "google-bert/bert-base-chinese"

# The comparison's budget: cases of the commonest charges, cut to a length that two cores manage.
CHARGES, CASES, DEV_CASES, TEST_CASES, CHARACTERS, EPOCHS = 12, 480, 60, 240, 64, 2
PLAIN_STEPS = 6


def read(part):
    return [json.loads(line) for line in (CAIL / f"{part}.jsonl").read_text(encoding="utf-8").splitlines()]


def write(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def train(data, dev, out, *options):
    command = [
        sys.executable,
        "-m",
        "lexsmith",
        "train",
        data,
        "--dev",
        dev,
        "--out",
        out,
        "--json",
        *options,
    ]
    training = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["training"]
    return training, f"{training['seconds']:.0f} s, {training['peak_memory_bytes'] / 1e9:.1f} GB"


def print_scores(report):
    for model in report.models[:-1]:
        scores = (
            f"{name} {head.micro.f1.value:.3f} ({head.micro.f1.low:.2f}-{head.micro.f1.high:.2f})"
            f"/{head.macro.f1.value:.3f}"
            for name, head in model.heads.items()
        )
        print(
            f"  {Path(model.name).name}: {', '.join(scores)}; {(model.size_bytes or 0) / 1e6:.1f} MB",
            flush=True,
        )


def default(scratch):
    print("default settings:", train(CAIL / "train.jsonl", CAIL / "dev.jsonl", scratch / "auto")[1])
    print_scores(lexsmith.evaluate(scratch / "auto", CAIL / "test.jsonl"))


def subset(scratch):
    common = Counter(tuple(r["meta"]["accusation"]) for r in read("train")).most_common(CHARGES)
    charges, articles, files = {charge for charge, _ in common}, None, []
    for part, cases in (("train", CASES), ("dev", DEV_CASES), ("test", TEST_CASES)):
        records = [r for r in read(part) if tuple(r["meta"]["accusation"]) in charges]
        records = [
            r for r in records if not articles or set(map(str, r["meta"]["relevant_articles"])) <= articles
        ]
        records = random.Random(0).sample(records, cases)
        articles = articles or {str(article) for r in records for article in r["meta"]["relevant_articles"]}
        # The opening words name the prosecutor and the date; the act comes after them.
        cut = [r | {"fact": r["fact"][40 : 40 + CHARACTERS] or r["fact"]} for r in records]
        files.append(write(scratch / f"{part}.jsonl", cut))
    return files


def lora(scratch):
    data, dev, test = subset(scratch)
    shared = ["--model", f"hf:{ENCODER}", "--epochs", str(EPOCHS), "--min-count", "1"]
    for name, options in (("lora", ["--lora", "--adapter-only"]), ("full", [])):
        training, cost = train(data, dev, scratch / name, *shared, *options)
        details = training["details"]
        share = details["trained_parameters"] / details["parameters"]
        print(f"{name}: {cost}; {CASES / details['seconds_per_epoch']:.2f} cases/s; {share:.2%} trained")
    report = lexsmith.evaluate([scratch / "lora", scratch / "full"], test)
    print_scores(report)
    for each in report.comparisons:
        if each.other.endswith("full"):
            print(f"  LoRA's lead in macro F1, {each.head}: {each.difference}")
    print(f"plain Trainer: {plain_trainer(data, scratch):.2f} cases/s", flush=True)


def plain_trainer(data, scratch):
    """Cases a second of the usual script: fp32, every weight trained, fixed padding. Timed on a few steps."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

    size, length = 16, CHARACTERS + 2
    records = [json.loads(line) for line in data.read_text(encoding="utf-8").splitlines()]
    charges = sorted({record["meta"]["accusation"][0] for record in records})
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    rows = [
        {
            **tokenizer(record["fact"], padding="max_length", truncation=True, max_length=length),
            "labels": charges.index(record["meta"]["accusation"][0]),
        }
        for record in records
    ]
    model = AutoModelForSequenceClassification.from_pretrained(ENCODER, num_labels=len(charges))
    arguments = TrainingArguments(
        scratch / "plain",
        per_device_train_batch_size=size,
        max_steps=PLAIN_STEPS,
        save_strategy="no",
        disable_tqdm=True,
    )
    trainer = Trainer(model, arguments, train_dataset=rows)
    started = time.perf_counter()
    trainer.train()
    return size * PLAIN_STEPS / (time.perf_counter() - started)


def memory(scratch):
    """A small network, since what grows with the data is the same for any."""
    records = read("train")
    for times in (1, 10):
        copies = (r | {"fact": f"案{copy}号，{r['fact']}"} for copy in range(times) for r in records)
        data = write(scratch / "copies.jsonl", copies)
        options = ["--model", "cnn", "--epochs", "1", "--label", "charge", "--overwrite"]
        print(
            f"{times * len(records):,} cases:",
            train(data, CAIL / "dev.jsonl", scratch / "cnn", *options)[1],
            flush=True,
        )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["default", "lora", "memory"]:
        with tempfile.TemporaryDirectory() as folder:
            {"default": default, "lora": lora, "memory": memory}[part](Path(folder))
