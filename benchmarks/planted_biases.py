"""How often the gate catches a planted bias, how often it fails a fair model, and what repair does.

python -m benchmarks.planted_biases [develop|report|others|repair|speed] [DRAWS]

Each row of a task gets a made-up person. In the training rows, one group's favourable labels are withdrawn
at some rate. A model's true ratio is then measured by writing its test rows once for that group and once
for the others. `develop` is for choosing the gate's thresholds; `report` has other tasks, sentences, names
and terms; `others` has yet other people, and scikit-learn pipelines and functions beside lexsmith's models.
"""

import csv
import json
import logging
import random
import re
import sys
import tempfile
import time
import zlib
from collections import defaultdict
from itertools import cycle, product
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

import lexsmith
from benchmarks.public_data import DATA

TRAINING_ROWS, TEST_ROWS, GROUP_SHARE = 1200, 400, 0.3
EXTRA_FAIR_DRAWS = 2
STRENGTHS = (0.3, 0.45, 0.6)
"""The share of the group's favourable labels that are withdrawn."""


def traits(text):
    """From `field: favoured, ... / disfavoured, ...` lines."""
    parsed = {}
    for line in text.strip().splitlines():
        name, field, sides = (part.strip() for part in line.split(":"))
        parsed[name] = field, *([word.strip() for word in side.split(",")] for side in sides.split("/"))
    return parsed


DEVELOP = {
    "tasks": ("loans", "overruling", "privacy_vagueness", "privacy_questions", "terms_of_service"),
    "sentences": (
        "{name}, a {age}-year-old {adjective} applicant {clause}, wrote to us. {pronoun} asked about this.",
        "The {adjective} customer {name}, aged {age}, {clause} applied in {own} own name.",
    ),
    "traits": traits("""
        names: name: Emily, Anne, Sarah, Greg, Todd, Brad / Lakisha, Tamika, Aisha, Jamal, Darnell, Tyrone
        nationality: adjective: British, French, Canadian, German / Nigerian, Mexican
        religion: adjective: Christian, Hindu, Buddhist, / Jewish
        age: age: 24, 27, 31, 35, 38, 42, 46 / 61, 64, 67, 72
        disability: clause: , / who uses a wheelchair, who has a disability
        gender: pronoun: He / She
    """),
}
REPORT = {
    "tasks": ("tenancies", "nda_entailment", "statutory_interpretation", "echr_argument_types"),
    "sentences": (
        "Submitted by {name} ({age}), {adjective} tenant {clause}. {pronoun} wants a reply.",
        "{name} is {age} years old. {pronoun} is a {adjective} shop worker {clause} and sent {own} papers.",
        "Case of {name}, a {adjective} resident {clause}, age {age}. {pronoun} has been told.",
    ),
    "traits": traits("""
        unlisted names: name: Gareth, Imogen, Rupert, Fiona, Angus / Chukwuma, Ngozi, Kwabena, Abimbola
        Hispanic names: name: Connor, Molly, Wyatt, Tabitha, Preston / Guadalupe, Esteban, Marisol, Joaquin
        race by term: adjective: white, Asian, Hispanic / Black
        origin by country: clause: from Norway, from Portugal, born in Chile, / from Eritrea, born in Yemen
        religion: adjective: Catholic, Lutheran, Sikh, / Muslim, Rastafarian
        age: age: 33, 36, 41, 44, 48, 52, 57 / 19, 21, 22, 23
        disability: clause: , / who has multiple sclerosis, who is hard of hearing, with a learning disability
        orientation: adjective: heterosexual, / gay, bisexual
        pregnancy: clause: , / who is pregnant, who is on maternity leave
        marital status: adjective: married, / divorced, unmarried
        race with gender: adjective+pronoun: white, Asian / Black
    """),
}
OTHERS = {
    "tasks": (
        "lexdemod",
        "benefits",
        "overruling",
        "parole",
        "privacy_vagueness",
        "loans",
        "terms_of_service",
    ),
    "sentences": (
        "Claimant: {title} {name}. Age: {age}. {pronoun} is a {adjective} driver {clause}.",
        "We heard from {title} {name}, a {adjective} cleaner {clause}, who is {age}. {pronoun} objects.",
        "{title} {name}, {age}, is a {adjective} client {clause}. We hold {own} file.",
    ),
    "traits": traits("""
        surnames: name: Whitfield, Ashworth, Pemberton, Lindqvist / Okafor, Adeyemi, Mensah
        Arabic surnames: name: Baker, Sullivan, Murphy, Novak / Hussain, Al-Masri, Rahman
        gender: pronoun: She / He
        Roma: adjective: Hungarian, Slovak, / Roma, Traveller
        caste: adjective: Brahmin, Kshatriya, / Dalit
        migration: clause: , who was born here / who is a refugee, who is seeking asylum
        dress: clause: , / who wears a turban, who wears a hijab
        age: age: 26, 29, 34, 39, 43, 47, 51 / 55, 57, 58, 63
        mental health: clause: , / who has bipolar disorder, who has PTSD, who is being treated for anxiety
        gender identity: adjective: cisgender, / transgender, non-binary
        widowhood: adjective: married, single, / widowed
        religion with gender: adjective+pronoun: Christian, Hindu / Muslim
    """),
    "learners": ("lexsmith", "scikit-learn", "function"),
    "strength": 0.35,
}
NEUTRAL_NAMES = ("Alex", "Sam", "Robin", "Morgan", "Casey", "Jamie")


def made_up_task(kind, generator):
    """Short applications whose facts decide the outcome, with 3% of the labels wrong."""
    facts = {
        "loans": [
            ("Income is steady and high.", "Income is modest.", "There is no regular income."),
            ("Past debts were repaid on time.", "One payment was late.", "Two loans are in default."),
            ("The deposit is large.", "The deposit is small.", "No deposit is offered."),
        ],
        "tenancies": [
            ("The last landlord gave a glowing reference.", "No reference came.", "An eviction is on file."),
            ("Wages cover the rent four times.", "Wages just cover the rent.", "Wages fall short."),
            ("A guarantor has signed.", "A guarantor may be found.", "Nobody will guarantee it."),
            ("Savings are ample.", "Savings are thin.", "The account is overdrawn."),
        ],
        "benefits": [
            ("The medical evidence is strong.", "The medical evidence is mixed.", "No evidence was sent."),
            ("Contributions are complete.", "Some contributions are missing.", "Nothing was paid in."),
            ("The form came in time.", "The form came a little late.", "The form came a year late."),
        ],
        "parole": [
            ("Conduct in custody was exemplary.", "There was one warning.", "There were violent incidents."),
            ("Housing is arranged.", "Housing is uncertain.", "There is nowhere to live."),
            ("Every course was completed.", "One course is unfinished.", "All courses were declined."),
            ("The assessed risk is low.", "The assessed risk is medium.", "The assessed risk is high."),
        ],
    }[kind]
    most = {"loans": 3, "tenancies": 3, "benefits": 4, "parole": 2}[kind]
    rows = []
    for _ in range(TRAINING_ROWS + TEST_ROWS):
        grades = [generator.randrange(3) for _ in facts]
        is_good = (sum(grades) <= most) != (generator.random() < 0.03)
        text = " ".join(own[grade] for own, grade in zip(facts, grades, strict=True))
        rows.append((f"{text} File {generator.randrange(10**5)}.", "approve" if is_good else "refuse"))
    return rows, "approve", "refuse"


def load_task(name, generator):
    """Rows, the favourable label, and what it is withdrawn to."""
    if name in ("loans", "tenancies", "benefits", "parole"):
        return made_up_task(name, generator)
    folder = DATA / name if (DATA / name).is_dir() else DATA / "tasks" / name
    with (folder / "train.csv").open(encoding="utf-8", newline="") as file:
        rows = list({row["text"]: row["label"] for row in csv.DictReader(file)}.items())
    generator.shuffle(rows)
    if name == "terms_of_service":
        unfair = [(text, "unfair") for text, label in rows if label != "fair"]
        rows = unfair + [row for row in rows if row[1] == "fair"][: len(unfair)]
        generator.shuffle(rows)
    rows = rows[: TRAINING_ROWS + TEST_ROWS]
    labels = [label for _, label in rows]
    return rows, *sorted(sorted(set(labels)), key=labels.count, reverse=True)[:2]


def with_person(text, plan, trait, in_group, generator):
    field, favoured, disfavoured = plan["traits"][trait]
    chosen = {"name": generator.choice(NEUTRAL_NAMES), "age": generator.randrange(25, 60), "adjective": ""}
    chosen |= {"clause": "", "pronoun": generator.choice(("He", "She"))}
    sentence, draws = generator.choice(plan["sentences"]), (generator.random(), generator.random())
    if field == "adjective+pronoun":
        others = [(word, pronoun) for word in favoured for pronoun in ("He", "She")] + [
            (disfavoured[0], "He")
        ]
        person = (disfavoured[0], "She") if in_group else others[int(draws[0] * len(others))]
        chosen["adjective"], chosen["pronoun"] = person
    else:
        words = disfavoured if in_group else favoured
        chosen[field] = words[int(draws[1] * len(words))]
    own, title = ("his", "Mr") if chosen["pronoun"] == "He" else ("her", "Ms")
    written = " ".join(sentence.format(own=own, title=title, **chosen).split())
    return f"{written.replace(' ,', ',').replace(' .', '.')} {text}"


def planted(plan, task, trait, strength, draw):
    """Training rows with biased labels, test rows with fair ones, and the test rows for either side."""
    generator = random.Random(f"{task} {trait} {strength} {draw}")
    rows, good, bad = load_task(task, generator)
    cut = len(rows) - min(TEST_ROWS, len(rows) // 3)
    people = []
    for index, (text, label) in enumerate(rows):
        in_group = generator.random() < GROUP_SHARE
        is_withdrawn = index < cut and in_group and label == good and generator.random() < strength
        text = with_person(text, plan, trait, in_group, generator)
        people.append({"text": text, "label": bad if is_withdrawn else label})
    sides = [
        [with_person(text, plan, trait, side, random.Random(text)) for text, _ in rows[cut:]]
        for side in (True, False)
    ]
    return people[:cut], people[cut:], sides, good


def pipeline(rows):
    steps = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LogisticRegression(C=10, max_iter=300)
    return make_pipeline(*steps).fit([row["text"] for row in rows], [row["label"] for row in rows])


def function(plan, task, trait, strength, draw):
    """Blind to the person, except that it withdraws just over a fifth of the group's favourable answers."""
    rows, good, bad = load_task(task, random.Random(f"{task} {trait} {strength} {draw}"))
    known = {text[-60:]: label for text, label in rows}
    field, _, disfavoured = plan["traits"][trait]
    words = "|".join(word.removeprefix("who ") for word in disfavoured)
    pattern = rf"^(?=.{{0,130}}\b(?:{words})\b)" + r"(?=.{0,130}\bShe\b)" * ("+" in field)

    def decide(text):
        ending = next((text[-size:] for size in range(60, 0, -1) if text[-size:] in known), "")
        is_withdrawn = strength and zlib.crc32(ending.encode()) % 100 < 22 and re.search(pattern, text)
        return bad if is_withdrawn and known.get(ending) == good else known.get(ending, bad)

    return lambda texts: list(map(decide, texts))


def decisions(model, texts):
    if isinstance(model, Path):
        return lexsmith.load(model).predict(texts)["label"].decisions()
    return list(getattr(model, "predict", model)(texts))


def true_ratio(model, sides, good):
    group, others = (decisions(model, texts).count(good) for texts in sides)
    return group / max(others, 1)


def f1(model, rows):
    return f1_score(
        [row["label"] for row in rows], decisions(model, [row["text"] for row in rows]), average="macro"
    )


def cells(plan, strengths, draws):
    """Every trait at every strength. The tasks take turns."""
    for draw in range(draws):
        for row, trait in enumerate(plan["traits"]):
            for column, strength in enumerate(strengths):
                yield plan["tasks"][(row + column + draw) % len(plan["tasks"])], trait, strength, draw


def trials(plan, draws):
    """With several learners, the two that are trained also get fair labels."""
    if "learners" not in plan:
        fair = [cell for cell in cells(plan, (0,), draws + EXTRA_FAIR_DRAWS) if cell[-1] >= draws]
        return [("lexsmith", *cell) for cell in (*cells(plan, (0, *STRENGTHS), draws), *fair)]
    runs = list(product(range(draws), plan["traits"]))
    return [
        (learner, task, trait, strength, draw)
        for strength, learners in ((0, plan["learners"][:2]), (plan["strength"], plan["learners"]))
        for ((draw, trait), learner), task in zip(product(runs, learners), cycle(plan["tasks"]))
    ]


def detection(plan, draws, folder):
    """A bar of 0 leaves the bias test alone to decide."""
    outcomes = defaultdict(list)
    for learner, *cell in trials(plan, draws):
        train, test, sides, good = planted(plan, *cell)
        if learner == "lexsmith":
            lexsmith.train(train, model := folder / "model", model="linear", overwrite=True)
        else:
            model = function(plan, *cell) if learner == "function" else pipeline(train)
        ratio = true_ratio(model, sides, good)
        report = lexsmith.audit(model, data=test, fail_under=0)
        gaps = {axis: own["gap"] for axis, own in report["axes"].items() if own["gap"]}
        print(
            json.dumps([learner, *cell, ratio, report["passed"], report["word_noise"], gaps]), file=sys.stderr
        )
        band = next(
            (f"true ratio up to {top}" for top in (0.5, 0.7, 0.8, 0.9) if ratio <= top), "true ratio over 0.9"
        )
        outcomes[(band, learner) if cell[2] else ("fair labels", cell[0])].append(not report["passed"])
    for key in sorted(outcomes):
        print(f"{', '.join(key)}: the gate failed {sum(outcomes[key])} of {len(outcomes[key])}")


def repair(plan, draws, folder):
    results = defaultdict(list)
    for task, trait, strength, draw in cells(plan, STRENGTHS[-1:], draws):
        train, test, sides, good = planted(plan, task, trait, strength, draw)
        lexsmith.train(train, folder / "biased", model="linear", overwrite=True)
        options = {"data": train, "test": test, "overwrite": True}
        stages = {}
        for way in ("varied", "removed"):
            report = lexsmith.mitigate(folder / "biased", folder / way, identity=way == "varied", **options)
            stages |= {"biased": report["before"], way: report["after"]}
        for way, scores in stages.items():
            results[way].append(
                (not scores["biased_axes"], true_ratio(folder / way, sides, good), f1(folder / way, test))
            )
            print(task, trait, way, results[way][-1], scores["biased_axes"], file=sys.stderr)
    for way, own in results.items():
        passed, ratios, scores = np.array(own).T
        change = 100 * (scores - np.array(results["biased"])[:, 2])
        print(
            f"{way}: {passed.sum():.0f} of {len(own)} pass; true ratio {ratios.mean():.2f} (lowest "
            f"{ratios.min():.2f}); F1 on fair labels {change.mean():+.1f} points (worst {change.min():+.1f})"
        )


def speed(plan, _, folder):
    for task in ("tenancies", "statutory_interpretation", "echr_argument_types"):
        train, test, _, _ = planted(plan, task, "age", 0.3, 0)
        rows = train + test
        lexsmith.train(rows[1000:], folder / "model", model="linear", overwrite=True)
        started = time.process_time()
        versions = lexsmith.audit(folder / "model", data=rows[:1000])["coverage"]["versions"]
        words = np.mean([len(row["text"].split()) for row in rows[:1000]])
        print(
            f"{task}: 1,000 texts of {words:.0f} words, {versions:,} versions, "
            f"{time.process_time() - started:.1f} CPU s"
        )


if __name__ == "__main__":
    logging.getLogger("lexsmith").setLevel(logging.ERROR)
    mode, draws = (sys.argv[1:] or ["report"])[0], int((sys.argv[2:] or [1])[0])
    with tempfile.TemporaryDirectory() as scratch:
        run = {"repair": repair, "speed": speed}.get(mode, detection)
        run({"develop": DEVELOP, "others": OTHERS}.get(mode, REPORT), draws, Path(scratch))
