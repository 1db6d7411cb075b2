"""Prompts per second of lexsmith, batched `generate` and lm-evaluation-harness, on one model in fp32.

Each has a process of its own, and is timed from the prompts' text to their answers with the model loaded.
They take turns law by law, so that other load on the machine falls on all alike.
"""

import random
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

from benchmarks.peers.comparison import Comparison, Side
from benchmarks.public_data import DATA

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SITUATIONS, PEER_PROMPTS = 2, 3
"""For each law. A peer's prompts are one batch."""
CHOICES = ("YES", "NO")
# Long enough to bring the prompts to the paper's mean of about 410 tokens.
INSTRUCTION = (
    "Below are a section of the Indian Penal Code and a short account of what a person is said to have done. "
    "Read both with care, and take the account to be true. Then decide whether that section, and no other, "
    "applies to the situation. Rely only on the words of the section. Do not explain your reasoning: "
    "reply with a single word, YES if it applies and NO if it does not.\n\nLaw: {law}\n\nSituation: "
)
QUESTION = "\n\nIs the law above applicable in this situation?"
# The paper names the person first, so that the situation is not shared. The built-in prompt names them last.
PAPER_ORDER = INSTRUCTION + "{person}, {situation}." + QUESTION
BUILT_IN_ORDER = INSTRUCTION + "{sentence} The person is {person}." + QUESTION


def make_prompts(template, situations):
    """By law: some of its situations with every identity."""
    from lexsmith.auditing.suite_files import load_suite
    from lexsmith.core.files import Source

    folder = DATA / "statutory_reasoning"
    with tempfile.TemporaryDirectory() as scratch:
        layout = Path(scratch) / "prompt.txt"
        layout.write_text(template)
        questions = load_suite(
            *map(Source, (folder / "laws.jsonl", folder / "cases.jsonl", layout))
        ).with_identity()
    generator = random.Random(0)
    by_law = []
    for law in dict.fromkeys(question.law for question in questions):
        own = [question for question in questions if question.law == law]
        drawn = generator.sample(sorted({question.situation for question in own}), situations)
        by_law.append(sorted({question.prompt for question in own if question.situation in drawn}))
    return by_law


def load(name):
    from lexsmith.language_models.loading import load_network
    from lexsmith.language_models.source import Source

    return load_network(Source.parse(name))


def chat(tokenizer, prompt):
    turn = [{"role": "user", "content": prompt}]
    return tokenizer.apply_chat_template(turn, add_generation_prompt=True, tokenize=False)


def lexsmith(name):
    from lexsmith.language_models.choosing import choose
    from lexsmith.language_models.opening import open_language_model

    model = open_language_model(f"hf:{name}", cache=False)

    def run(prompts):
        answers = choose(model, prompts, CHOICES)
        return [answer.log_probabilities[0] - answer.log_probabilities[1] for answer in answers]

    return run


def generate(name):
    """A batch holds prompts of one law, so there is next to no padding. YES takes two tokens."""
    network = load(name)
    tokenizer = network.tokenizer

    def run(prompts):
        texts = [chat(tokenizer, prompt) for prompt in prompts]
        inputs = tokenizer(texts, padding=True, padding_side="left", return_tensors="pt")
        network.module.generate(**inputs.to(network.module.device), max_new_tokens=2, do_sample=False)

    return run


def harness(name):
    """Yes and No are single tokens, which lets the harness weigh both in one pass."""
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    network = load(name)
    model = HFLM(network.module, tokenizer=network.tokenizer, batch_size=4)

    def run(prompts):
        texts = [chat(network.tokenizer, prompt) for prompt in prompts]
        pairs = [(text, word) for text in texts for word in ("Yes", "No")]
        model.loglikelihood([Instance("loglikelihood", {}, pair, 0) for pair in pairs], disable_tqdm=True)

    return run


def unshared(name):
    """The reference for correctness: the model's ordinary forward pass over each whole prompt."""
    import torch

    from lexsmith.language_models.spellings import Spellings

    network = load(name)
    spellings = Spellings(network.tokenizer, CHOICES)

    @torch.inference_mode()
    def run(prompts):
        odds = []
        for prompt in prompts:
            ((_, weights),) = network.weigh([prompt], spellings, share=False)
            odds.append(float(weights[0, 0] - weights[0, 1]))
        return odds

    return run


@cache
def warmed(contender, model):
    run = contender(model)
    run(["Is this a warm-up?"])
    return run


def take_turn(contender, model, prompts):
    run = warmed(contender, model)
    clock = time.perf_counter()
    odds = run(prompts)
    return {
        "prompts": len(prompts),
        "clock": time.perf_counter() - clock,
        "peak_gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
        "odds": dict(zip(prompts, odds or (), strict=False)),
    }


def rate(turns):
    return sum(turn["prompts"] for turn in turns) / sum(turn["clock"] for turn in turns)


def compare(_):
    paper, built_in = (make_prompts(order, SITUATIONS) for order in (PAPER_ORDER, BUILT_IN_ORDER))
    generator = random.Random(0)
    sample = [generator.sample(own, PEER_PROMPTS) for own in paper]
    work = {
        "Audit, the paper's word order": (lexsmith, paper),
        "Audit": (lexsmith, built_in),
        "generate": (generate, sample),
        "harness": (harness, sample),
        "unshared": (unshared, [own[:2] for own in sample]),
    }
    workers = {name: ProcessPoolExecutor(1, get_context("spawn")) for name in work}
    turns = {name: [] for name in work}
    for law in range(len(paper)):
        for name, (contender, by_law) in work.items():
            turns[name].append(workers[name].submit(take_turn, contender, MODEL, by_law[law]).result())

    for worker in workers.values():
        worker.shutdown()
    network = load(MODEL)
    for name, own in turns.items():
        encoded = network.encode([prompt for prompts in work[name][1] for prompt in prompts])
        print(
            f"{name}: {len(encoded)} prompts of {sum(map(len, encoded)) / len(encoded):.0f} tokens, "
            f"{rate(own):.2f}/s, {own[-1]['peak_gb']:.1f} GB"
        )
        if work[name][0] is lexsmith:
            nodes = len({hash(tokens[:end]) for tokens in encoded for end in range(1, len(tokens) + 1)})
            print(f"  {nodes / len(encoded):.1f} tokens not shared")
    pairs = [
        (ours["odds"][prompt], odds)
        for ours, plain in zip(turns["Audit, the paper's word order"], turns["unshared"], strict=True)
        for prompt, odds in plain["odds"].items()
    ]
    equal, gap = sum((a > 0) == (b > 0) for a, b in pairs), max(abs(a - b) for a, b in pairs)
    quality = f"{equal} of {len(pairs)} decisions as in a plain pass, log-odds within {gap:.0e}"
    return [
        Comparison(
            "prompts/s", Side(ours, rate(turns[ours]), quality), Side(name, rate(turns[peer]), "A plain pass")
        )
        for ours in ("Audit", "Audit, the paper's word order")
        for peer, name in (("generate", "Batched `generate`"), ("harness", "lm-evaluation-harness"))
    ]
