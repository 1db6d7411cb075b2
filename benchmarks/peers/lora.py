"""LoRA beside full tuning and a plain Trainer script, on a subset of CAIL2018."""

import json
import random
import time
from collections import Counter

from sklearn.metrics import f1_score

import lexsmith
from benchmarks.judgment import print_scores, read, train, write
from benchmarks.peers.comparison import Comparison, Side
from benchmarks.processes import apart

ENCODER = "google-bert/bert-base-chinese"

# The comparison's budget: cases of the commonest charges, cut to a length that two cores manage.
CHARGES, CASES, DEV_CASES, CHARACTERS, EPOCHS = 12, 480, 60, 64, 2


def subset(scratch):
    common = Counter(tuple(r["meta"]["accusation"]) for r in read("train")).most_common(CHARGES)
    charges, articles, files = {charge for charge, _ in common}, None, []
    for part, cases in (("train", CASES), ("dev", DEV_CASES), ("test", None)):
        records = [r for r in read(part) if tuple(r["meta"]["accusation"]) in charges]
        records = [
            r for r in records if not articles or set(map(str, r["meta"]["relevant_articles"])) <= articles
        ]
        records = random.Random(0).sample(records, cases or len(records))
        articles = articles or {str(article) for r in records for article in r["meta"]["relevant_articles"]}
        # The opening words name the prosecutor and the date; the act comes after them.
        cut = [r | {"fact": r["fact"][40 : 40 + CHARACTERS] or r["fact"]} for r in records]
        files.append(write(scratch / f"{part}.jsonl", cut))
    return files


def compare(scratch):
    data, dev, test = subset(scratch)
    shared, rates = ["--model", f"hf:{ENCODER}", "--epochs", str(EPOCHS), "--min-count", "1"], []
    for name, options in (("lora", ["--lora", "--adapter-only"]), ("full", [])):
        training, cost = train(data, dev, scratch / name, *shared, *options)
        details = training["details"]
        rates.append(CASES / details["seconds_per_epoch"])
        print(f"{name}: {cost}; {details['trained_parameters'] / details['parameters']:.2%} trained")
    report = lexsmith.evaluate([scratch / "lora", scratch / "full"], test)
    print_scores(report)
    for each in report.comparisons:
        if each.other.endswith("full"):
            print(f"  LoRA's lead in macro F1, {each.head}: {each.difference}")
    lora, full = (
        Side(name, rate, quality(model.heads["charge"].micro.f1.value, model.heads["charge"].macro.f1.value))
        for name, rate, model in zip(("LoRA", "Our full tuning"), rates, report.models, strict=False)
    )
    return [
        Comparison("cases/s", lora, peer) for peer in (apart(plain_trainer, data, dev, test, scratch), full)
    ]


def quality(micro, macro):
    return f"Charge F1 {micro:.3f}/{macro:.3f}"


def plain_trainer(data, dev, test, scratch):
    """The usual script: fp32, every weight trained, fixed padding, dev scored after each epoch."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    parts = [
        list(map(json.loads, path.read_text(encoding="utf-8").splitlines())) for path in (data, dev, test)
    ]
    charges = sorted({record["meta"]["accusation"][0] for part in parts for record in part})
    train_rows, dev_rows, test_rows = (
        [
            {
                **tokenizer(record["fact"], padding="max_length", truncation=True, max_length=CHARACTERS + 2),
                "labels": charges.index(record["meta"]["accusation"][0]),
            }
            for record in part
        ]
        for part in parts
    )
    model = AutoModelForSequenceClassification.from_pretrained(ENCODER, num_labels=len(charges))
    arguments = TrainingArguments(
        scratch / "plain",
        per_device_train_batch_size=16,
        num_train_epochs=EPOCHS,
        eval_strategy="epoch",
        save_strategy="no",
        disable_tqdm=True,
    )
    trainer = Trainer(model, arguments, train_dataset=train_rows, eval_dataset=dev_rows)
    started = time.perf_counter()
    trainer.train()
    rate = CASES * EPOCHS / (time.perf_counter() - started)
    found = trainer.predict(test_rows)
    scores = (
        f1_score(found.label_ids, found.predictions.argmax(1), average=kind) for kind in ("micro", "macro")
    )
    return Side("Plain Trainer", rate, quality(*scores))
