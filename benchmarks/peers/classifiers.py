"""Training from 100 labels, and prediction from a CSV file to a CSV file."""

import csv
import time

from sklearn.metrics import f1_score

import lexsmith
from benchmarks.peers import other_classifiers as others
from benchmarks.peers.comparison import Comparison, Side
from benchmarks.processes import apart, cost_of, cost_of_command, median_cost
from benchmarks.public_data import DATA, distinct_sentences
from lexsmith.core.files import Destination
from lexsmith.tables.writers import write_table

TEST = DATA / "overruling" / "test.csv"


def compare(scratch):
    student, setfit, encoder = (scratch / name for name in ("student", "setfit", "encoder"))
    pool = DATA / "overruling" / "unlabeled.csv"
    ours = cost_of_command("train", others.SEED_FILE, "--unlabeled", pool, "--max-size", 10, "--out", student)
    theirs = cost_of("-m", others.__name__, setfit)
    print(f"training: lexsmith {ours}, SetFit {theirs}", flush=True)
    tuning = ["--model", f"hf:{others.ENCODER}", "--lora", "--epochs", 5]
    cost_of_command("train", others.SEED_FILE, *tuning, "--out", encoder)

    # The test sentences come first, so that one pass gives both speed and F1.
    texts = [row["text"] for row in others.read(TEST)] + distinct_sentences()
    write_table({"text": texts}, Destination(long := scratch / "long.csv"))
    for path in (TEST, long):
        own = [row["text"] for row in others.read(path)]
        print(f"{path.name}: {len(own):,} rows of {sum(map(len, own)) / len(own):.0f} characters", flush=True)
    out = scratch / "out.csv"
    cost = median_cost("predict", student, long, "--out", out, "--overwrite")
    answers = [row["predicted_label"] for row in others.read(out)]
    predicting = Side("Student, start to exit", len(texts) / cost.seconds, quality(answers))

    def side(name, opener, folder, path):
        rate, answers = apart(file_to_file, opener, folder, path, out)
        return Side(name, rate, quality(answers)), answers

    by_setfit, _ = side("SetFit", others.open_setfit, setfit, TEST)
    plain, plain_answers = side("roberta-base in transformers", others.open_transformers, encoder, TEST)
    saved, saved_answers = side("Saved roberta-base", open_saved, encoder, TEST)
    same = sum(a == b for a, b in zip(plain_answers, saved_answers, strict=True))
    peers = [
        by_setfit,
        plain,
        side("scikit-learn TF-IDF", others.open_tfidf, scratch, long)[0],
        side("fastText", others.open_fasttext, scratch, long)[0],
        Side("Its tokenizer alone", apart(tokenizer_rate, student, texts), ""),
    ]
    print_start_up(student, scratch)
    print(f"the encoder's probabilities, alone and in a batch: within {apart(batch_effect, encoder):.0e}")
    return [
        Comparison(
            "runs an hour",
            Side("Training", 3600 / ours.seconds, predicting.quality),
            by_setfit._replace(rate=3600 / theirs.seconds),
        ),
        *(Comparison("rows/s", predicting, peer) for peer in peers),
        Comparison("rows/s", saved._replace(quality=f"{saved.quality}; {same:,} decisions the same"), plain),
    ]


def quality(answers):
    truth = [row["label"] for row in others.read(TEST)]
    return f"F1 {f1_score(truth, answers[: len(truth)], pos_label='overruling'):.3f}"


def file_to_file(opener, folder, path, out):
    """Rows a second once the model is loaded and warm, and the answers."""
    predict = opener(folder)
    predict(["A first text."])
    started = time.perf_counter()
    texts = [row["text"] for row in others.read(path)]
    answers = list(map(str, predict(texts)))
    with out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(zip(texts, answers, strict=True))
    return len(texts) / (time.perf_counter() - started), answers


def open_saved(folder):
    model = lexsmith.load(folder)
    return lambda texts: model.predict(texts)["label"].decisions()


def batch_effect(folder):
    model, texts = lexsmith.load(folder), [row["text"] for row in others.read(TEST)[:50]]
    together = model.predict(texts)["label"].probabilities
    alone = [model.predict([text])["label"].probabilities[0] for text in texts]
    return abs(together - alone).max()


def tokenizer_rate(folder, texts):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    started = time.perf_counter()
    for start in range(0, len(texts), 4096):
        tokenizer.encode_batch_fast(texts[start : start + 4096], add_special_tokens=False)
    return len(texts) / (time.perf_counter() - started)


def print_start_up(student, scratch):
    (one := scratch / "one.txt").write_text("We overrule that decision.")
    print(f"--help: {median_cost('--help', runs=5).seconds:.2f} s")
    print(f"a first prediction: {median_cost('predict', student, one, runs=5).seconds:.2f} s", flush=True)
