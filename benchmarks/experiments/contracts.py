"""The experiments of the contract paper: python -m benchmarks.experiments.contracts"""

import json
from dataclasses import dataclass

from matplotlib.figure import Figure

from benchmarks.experiments.bench import Bench, accuracy_of, counts_of, print_table, read_rows, sample
from benchmarks.public_data import DATA
from scripts.cuad import labelled_sentences, read_contracts

ENCODER = "hf:google-bert/bert-base-cased"
VERDICTS = ("fair", "potentially_unfair", "clearly_unfair")
DESCRIPTIONS = {
    "terms": (
        "Takes nothing from the consumer that the law would give them.",
        "Limits the provider's liability, or lets it end or change the service for stated reasons.",
        "Lets the provider act for no reason or without notice, or forces disputes abroad.",
    ),
    "contracts": (
        "Binds both parties alike, or is precise, or is no right or duty at all.",
        "A right or duty that matters is worded vaguely, or a right has no bounds.",
        "Gives one party a right, or puts a burden on it, that is plainly one-sided.",
    ),
}


@dataclass(frozen=True)
class Size:
    train: int
    dev: int
    test: int | None
    pool: int
    prompted: int | None
    epochs: int
    rounds: int
    max_length: int


SMALL = Size(train=200, dev=100, test=200, pool=100, prompted=50, epochs=3, rounds=2, max_length=128)
PAPER = Size(train=600, dev=240, test=None, pool=4740, prompted=None, epochs=12, rounds=5, max_length=256)


def enriched(rows, most):
    """With the paper's shares of the three classes, as far as there are rows."""
    shares = dict(zip(VERDICTS, (0.66, 0.26, 0.08), strict=True))
    if most is None:
        return rows
    return [
        row for v in VERDICTS for row in sample([r for r in rows if r["label"] == v], round(shares[v] * most))
    ]


def terms_of_service():
    names = ("train600", "dev", "test", "unlabeled")
    return [read_rows(DATA / "terms_of_service" / f"{name}.csv") for name in names]


def contract_sentences():
    contracts = {part: read_contracts(part) for part in ("train", "dev", "test")}
    parts = [
        [
            {"text": contract.document.sentences[position].with_lead_in, "label": label.verdict}
            for contract, position, label in labelled_sentences(own, part)
        ]
        for part, own in contracts.items()
    ]
    pool = [
        {"text": sentence.with_lead_in, "doc": contract.name}
        for contract in contracts["train"]
        for sentence in contract.document.sentences
        if not (sentence.is_heading or sentence.is_lead_in) and 6 <= len(sentence.with_lead_in.split()) <= 120
    ]
    return [*parts, pool]


def sized(parts, size):
    *labelled, pool = parts
    rows = [
        enriched(own, most) for own, most in zip(labelled, (size.train, size.dev, size.test), strict=True)
    ]
    return [[{"text": r["text"], "label": r["label"]} for r in own] for own in rows] + [
        sample(pool, size.pool)
    ]


def run(bench, name, size):
    """Prints table 3, and returns dev macro F1 by round of self-training."""
    read = terms_of_service if name == "terms" else contract_sentences
    train, dev, test, pool = bench.step(f"rows of {name}", lambda: sized(read(), size))
    pool_file, task_file = bench.folder / f"{name}-pool.jsonl", bench.folder / f"{name}.toml"
    pool_file.write_text("\n".join(map(json.dumps, pool)), encoding="utf-8")
    described = (
        f"{label} = {json.dumps(text)}" for label, text in zip(VERDICTS, DESCRIPTIONS[name], strict=True)
    )
    heads = "\n".join(["[heads.label.descriptions]", *described])
    task_file.write_text(heads, encoding="utf-8")

    # As in the paper, the rarest class is filled up to the size of the next.
    fill_to = sum(row["label"] == "potentially_unfair" for row in train)
    made = bench.augmented(name, train, "generate", fill_to=fill_to, task=task_file, teacher="none")
    tuned = {"model": ENCODER, "dev": dev, "epochs": size.epochs, "max_length": size.max_length}
    taught = tuned | {"unlabeled": pool_file, "rounds": size.rounds}
    results = {
        "TF-IDF": bench.trained(f"{name} tfidf", train, test, model="tfidf", dev=dev),
        "BERT": bench.trained(f"{name} plain", train, test, **tuned),
        "BERT, augmented": bench.trained(f"{name} augmented", train + made, test, **tuned),
        "BERT, augmented and self-trained": bench.trained(
            f"{name} self-trained", train + made, test, **taught
        ),
    }
    table = [figures(technique, result, test) for technique, result in results.items()]
    asked = enriched(test, size.prompted)
    for technique, reasoning in (("direct prompt", False), ("chain of thought", True)):
        table.append(
            figures(
                technique, bench.prompted(f"{name} {technique}", heads, train, asked, 3, reasoning), asked
            )
        )
    title = f"{name}: {len(train)} rows, {len(made)} generated, {len(pool)} unlabelled"
    print_table(title, ["technique", "test rows", *VERDICTS, "macro F1", "accuracy"], table)
    return results["BERT, augmented and self-trained"]["dev_f1_by_round"]


def figures(technique, result, test):
    counts = counts_of(result, test)
    f1 = dict(zip(result["labels"], counts.per_label().f1.tolist(), strict=True))
    return [
        technique,
        len(test),
        *(f1[v] for v in VERDICTS),
        float(counts.macro().f1),
        accuracy_of(result, test),
    ]


def main():
    bench = Bench(__doc__, list(DESCRIPTIONS))
    figure = Figure(figsize=(5, 3.5), layout="constrained")
    axes = figure.subplots()
    for name in bench.parts:
        curve = run(bench, name, PAPER if bench.options.paper_size else SMALL)
        print("\nDev macro F1 by round of self-training:", ", ".join(f"{f1:.3f}" for f1 in curve))
        axes.plot(curve, marker="o", label=name)
    axes.set(xlabel="round of self-training", ylabel="dev macro F1")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.legend(frameon=False)
    figure.savefig(bench.folder / "self-training.png", dpi=100)


if __name__ == "__main__":
    main()
