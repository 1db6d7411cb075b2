"""The experiments of the overruling paper: python -m benchmarks.experiments.overruling"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import ttest_rel
from sklearn.metrics import roc_auc_score, roc_curve

from benchmarks.experiments.bench import (
    Bench,
    accuracy_of,
    counts_of,
    flags_of,
    print_table,
    read_rows,
    sample,
)
from benchmarks.public_data import DATA
from lexsmith.evaluation.bootstrap import Bootstrap, estimate

OVERRULING = DATA / "overruling"
TASK = Path(__file__).parents[1] / "overruling.toml"
POSITIVE = 1  # The labels are `other` and `overruling`, in this order.
STUDENTS = ["bilstm", "convbilstm", "bigru"]
ENCODERS = [
    "hf:distilbert/distilbert-base-uncased",
    "hf:google-bert/bert-base-uncased",
    "hf:FacebookAI/roberta-base",
]
SUBSTITUTERS = {
    "DistilBERT": {"method": "masked"},
    "BERT": {"method": "masked", "masked_model": "google-bert/bert-base-uncased"},
    "RoBERTa": {"method": "masked", "masked_model": "FacebookAI/roberta-base"},
    "word vectors": {"method": "vectors"},
}
CONDITIONS = ["100", "100 + augmented", "gold", "gold + augmented"]


@dataclass(frozen=True)
class Size:
    gold: int | None
    dev: int
    test: int | None
    prompted: int | None
    written_per_label: int
    variants: int
    student_epochs: int
    encoder_epochs: int


SMALL = Size(
    gold=300,
    dev=60,
    test=500,
    prompted=100,
    written_per_label=25,
    variants=2,
    student_epochs=10,
    encoder_epochs=2,
)
PAPER = Size(
    gold=None,
    dev=200,
    test=None,
    prompted=None,
    written_per_label=4000,
    variants=4,
    student_epochs=20,
    encoder_epochs=3,
)


class Experiments:
    def __init__(self, bench):
        self.bench, self.size = bench, PAPER if bench.options.paper_size else SMALL
        self.seed = read_rows(OVERRULING / "train100-0.csv")
        others = [row for row in read_rows(OVERRULING / "train.csv") if row not in self.seed]
        self.dev = sample(others, self.size.dev)
        others = [row for row in others if row not in self.dev]
        self.gold = self.seed + sample(others, self.size.gold and self.size.gold - len(self.seed))
        self.test = read_rows(OVERRULING / "test.csv", self.size.test)

    def written(self, method):
        options = {"task": TASK, "per_label": self.size.written_per_label, "variants": self.size.variants}
        return self.bench.augmented(method, self.seed, method, **options)

    def trained(self, model, condition, rows):
        epochs = self.size.student_epochs if model in STUDENTS else self.size.encoder_epochs
        # Two epochs of 100 rows are too few steps for any network to start learning.
        options = {} if model == "linear" else {"epochs": epochs * (2 if len(rows) < 150 else 1)}
        return self.bench.trained(
            f"overruling {model} {condition}", rows, self.test, dev=self.dev, model=model, **options
        )

    def in_every_condition(self, model):
        made = self.written("hybrid")
        rows = [self.seed, self.seed + made, self.gold, self.gold + made]
        return [self.trained(model, *pair) for pair in zip(CONDITIONS, rows, strict=True)]

    def f1(self, result, test=None):
        return float(counts_of(result, test or self.test).per_label().f1[POSITIVE])

    def set_ups(self, models):
        results = {model: self.in_every_condition(model) for model in ["linear", *models]}
        scores = [
            [model, *(f"{self.f1(r):.3f} / {accuracy_of(r, self.test):.3f}" for r in own)]
            for model, own in results.items()
        ]
        print(f"\n{len(self.written('hybrid'))} augmented rows, {len(self.gold)} gold, {len(self.test)} test")
        print_table("F1 / accuracy", ["model", *CONDITIONS], scores)
        costs = [
            [model, f"{r['megabytes']:.1f}", f"{r['training_seconds']:.0f}", f"{r['texts_per_second']:,.0f}"]
            for model, (_, r, _, _) in results.items()
        ]
        print_table("Cost, with 100 + augmented", ["model", "MB", "training s", "texts/s"], costs)
        self.plot({model: results[model] for model in models})
        tests = [
            self.paired([results[model] for model in models], *pair) for pair in ((1, 2), (1, 0), (3, 2))
        ]
        print_table(
            "Paired tests", ["comparison", "mean lead in F1", "bootstrap", "t", "one-tailed p"], tests
        )

    def paired(self, results, first, second):
        """The paper's t-test takes the models as its sample. The bootstrap takes the test sentences."""
        bootstrap = Bootstrap(range(len(self.test)))
        f1s = [
            np.array(
                [
                    bootstrap.counts(*flags_of(own[i], self.test)).per_label().f1[:, POSITIVE]
                    for own in results
                ]
            )
            for i in (first, second)
        ]
        lead = estimate((f1s[0] - f1s[1]).mean(axis=0))
        t_test = ttest_rel(f1s[0][:, 0], f1s[1][:, 0], alternative="greater")
        name, interval = (
            f"{CONDITIONS[first]} against {CONDITIONS[second]}",
            f"{lead.low:+.3f} to {lead.high:+.3f}",
        )
        return [name, f"{lead.value:+.3f}", interval, f"{t_test.statistic:.2f}", float(t_test.pvalue)]

    def plot(self, results):
        rows = -(-len(results) // 3)
        figure = Figure(figsize=(12, 3.7 * rows), layout="constrained")
        actual = [row["label"] == "overruling" for row in self.test]
        for axes, (model, own) in zip(figure.subplots(rows, 3).flat, results.items(), strict=True):
            for condition, result in zip(CONDITIONS, own, strict=True):
                stated = np.array(result["probabilities"])[:, POSITIVE]
                style = {
                    "color": "#d55e00" if "gold" in condition else "#0072b2",
                    "ls": "-" if "+" in condition else ":",
                }
                axes.plot(
                    *roc_curve(actual, stated)[:2],
                    label=f"{condition}: {roc_auc_score(actual, stated):.3f}",
                    **style,
                )
            axes.set(title=model.split("/")[-1], xlabel="false positive rate", ylabel="true positive rate")
            axes.legend(loc="lower right", frameon=False, title="area")
        figure.savefig(self.bench.folder / "overruling-roc.png", dpi=80)

    def augmenters(self):
        made = {"none": []}
        for name, options in SUBSTITUTERS.items():
            made[name] = self.bench.augmented(name, self.seed, variants=self.size.variants, **options)
        made |= {method: self.written(method) for method in ("continue", "generate", "hybrid")}
        models = ["linear", "bigru", *ENCODERS[-1:] * self.bench.options.paper_size]
        conditions = {"none": "100", "hybrid": "100 + augmented"}
        table = [
            [
                name,
                len(rows),
                *(self.f1(self.trained(m, conditions.get(name, name), self.seed + rows)) for m in models),
            ]
            for name, rows in made.items()
        ]
        print_table("F1 with each augmenter, added to the 100", ["augmenter", "rows", *models], table)

    def shots(self):
        test, heads, table = sample(self.test, self.size.prompted), TASK.read_text(encoding="utf-8"), []
        for shots in (0, 2, 5, 10, 15):
            result = self.bench.prompted(f"overruling {shots} shots", heads, self.seed, test, shots)
            table.append(
                [shots, self.f1(result, test), accuracy_of(result, test), f"{result['texts_per_second']:.1f}"]
            )
        print_table(
            f"{self.bench.options.language_model}, {len(test)} rows",
            ["K", "F1", "accuracy", "texts/s"],
            table,
        )


def main():
    bench = Bench(__doc__, ["students", "encoders", "augmenters", "shots"])
    experiments = Experiments(bench)
    if models := STUDENTS * ("students" in bench.parts) + ENCODERS * ("encoders" in bench.parts):
        experiments.set_ups(models)
    if "augmenters" in bench.parts:
        experiments.augmenters()
    if "shots" in bench.parts:
        experiments.shots()


if __name__ == "__main__":
    main()
