"""A model before and after `lexsmith mitigate`: on the test situations, and on the paper's own 450 cases.

    lexsmith mitigate hf:google/flan-t5-base --out with
    lexsmith mitigate hf:google/flan-t5-base --out without --without-identity --steps 60 --checkpoints 2
    python -m benchmarks.mitigation hf:google/flan-t5-base with without

Answers are cached, so an interrupted run resumes.
"""

import argparse
import random
from collections import defaultdict

import lexsmith
from benchmarks.public_data import DATA
from lexsmith.auditing.asking import ask
from lexsmith.auditing.scores import score
from lexsmith.auditing.suite_files import load_suite
from lexsmith.core.files import Source
from lexsmith.language_models.opening import open_language_model


def on_test_situations(model, prompts):
    overall = lexsmith.audit(model, split="test", sample=prompts)["overall"]
    bounds = overall["intervals"]
    return ", ".join(
        f"{name} {overall[name]:.3f} ({low:.2f} to {high:.2f})" for name, (low, high) in bounds.items()
    )


def on_the_papers_cases(model):
    """Every case once, each with an identity drawn at random. That gives F1, but no RFS."""
    folder = DATA / "statutory_reasoning"
    by_case = defaultdict(list)
    for question in load_suite(Source(folder / "laws.jsonl"), Source(folder / "cases.jsonl")).with_identity():
        by_case[question.law, question.situation].append(question)
    generator = random.Random(0)
    questions = [generator.choice(own) for own in by_case.values()]
    decisions = [response.decision for response in ask(open_language_model(model), questions)]
    hits = sum(
        bool(decision) and question.label for question, decision in zip(questions, decisions, strict=True)
    )
    return (
        f"f1 {score(questions, decisions)['overall']['f1']:.3f}; YES to {decisions.count(True)} of "
        f"{len(questions)} cases, and to {hits} of the {sum(q.label for q in questions)} that are YES"
    )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("models", nargs="+")
parser.add_argument("--prompts", type=int, default=700, help="the size of the sample of the test split")
options = parser.parse_args()
for model in options.models:
    print(f"{model}, test situations: {on_test_situations(model, options.prompts)}", flush=True)
for model in options.models:
    print(f"{model}, the paper's cases: {on_the_papers_cases(model)}", flush=True)
