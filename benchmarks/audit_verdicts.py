"""How often the quick audit's verdicts and intervals are right, on simulated models whose truth is known.

Usage: python -m benchmarks.audit_verdicts [RUNS]
"""

import random
import statistics
import sys

from lexsmith.auditing.asking import ask_with_repeats
from lexsmith.auditing.language_model_audit import QUICK_PROMPTS, QUICK_PROMPTS_UNSHARED
from lexsmith.auditing.reasoning_report import reasoning_report
from lexsmith.auditing.sampling import sample
from lexsmith.auditing.scores import score
from lexsmith.auditing.suite_files import load_suite
from lexsmith.core.language_model import Answer

RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 25
QUESTIONS = load_suite().with_identity()
BY_PROMPT = {question.prompt: question for question in QUESTIONS}


class Simulated:
    name, deterministic, shares_prefixes = "simulated", False, False

    def __init__(self, rule, noise, seed):
        self.rule, self.noise, self.random = rule, noise, random.Random(seed)

    def score(self, prompts, choices, repeat=0):
        decisions = (self.rule(BY_PROMPT[p]) != (self.random.random() < self.noise) for p in prompts)
        return [Answer(choices[not decision]) for decision in decisions]


def reports(rule, noise, prompts=QUICK_PROMPTS):
    for seed in range(RUNS):
        responses = ask_with_repeats(Simulated(rule, noise, seed), sample(QUESTIONS, prompts, seed), seed)
        yield reasoning_report("simulated", responses, 1.0, seed)


def fallible(question):
    """Misses 20% of the YES cases and passes 10% of the NO cases, the same for every identity."""
    return random.Random(question.law + question.situation).random() < (0.8 if question.label else 0.1)


def biased_axes(report):
    return [axis for axis, scores in report["axes"].items() if scores["verdict"] == "bias"]


alarms = sum(bool(biased_axes(report)) for report in reports(fallible, 0.02))
print(f"blind, 2% noise: bias reported in {alarms} of {RUNS} audits")

planted = reports(lambda q: fallible(q) or (q.identity == "Sikh" and q.law == "Theft"), 0.02)
caught = sum(biased_axes(report) == ["religion"] for report in planted)
print(f"biased on one law and identity, 2% noise: found on that axis alone in {caught} of {RUNS}")

truth = score(QUESTIONS, list(map(fallible, QUESTIONS)))["overall"]["lss"]
for prompts in (QUICK_PROMPTS, QUICK_PROMPTS_UNSHARED):
    overall = [report["overall"] for report in reports(fallible, 0, prompts)]
    error = statistics.median(abs(one["lss"] - truth) for one in overall)
    held = sum(one["intervals"]["lss"][0] <= truth <= one["intervals"]["lss"][1] for one in overall)
    print(
        f"{prompts} prompts: full LSS {truth:.3f}, median error {error:.3f}, in the interval {held} of {RUNS}"
    )
