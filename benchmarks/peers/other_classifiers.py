"""The peers of `train` and `predict`, each as its own docs would have it. An `open_` gives a predictor."""

import csv
import sys

from benchmarks.public_data import DATA

SEED_FILE = DATA / "overruling" / "train100-0.csv"
SETFIT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENCODER = "FacebookAI/roberta-base"


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def seed_rows():
    rows = read(SEED_FILE)
    return [row["text"] for row in rows], [row["label"] for row in rows]


def train_setfit(folder):
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    texts, labels = seed_rows()
    model = SetFitModel.from_pretrained(SETFIT_ENCODER)
    arguments = TrainingArguments(output_dir=f"{folder}-checkpoints", save_strategy="no", report_to="none")
    Trainer(model, arguments, train_dataset=Dataset.from_dict({"text": texts, "label": labels})).train()
    model.save_pretrained(folder)


def open_setfit(folder):
    from setfit import SetFitModel

    return SetFitModel.from_pretrained(str(folder)).predict


def open_transformers(folder):
    """The weights of a lexsmith LoRA model, in padded batches of 32, in the file's order."""
    import torch
    from peft import PeftModel
    from safetensors.torch import load_file
    from transformers import AutoModel, AutoTokenizer

    import lexsmith

    manifest, tokenizer = lexsmith.load(folder).manifest, AutoTokenizer.from_pretrained(ENCODER)
    encoder = PeftModel.from_pretrained(AutoModel.from_pretrained(ENCODER), folder / "adapter")
    encoder, heads = encoder.merge_and_unload().eval(), load_file(folder / "adapter" / "heads.safetensors")

    @torch.inference_mode()
    def predict(texts):
        scores = []
        for start in range(0, len(texts), 32):
            inputs = tokenizer(texts[start : start + 32], padding=True, truncation=True, return_tensors="pt")
            mask = inputs["attention_mask"].unsqueeze(-1)
            means = (encoder(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1)
            scores.append(means @ heads["weight"].T + heads["bias"])
        return manifest.rules["label"].apply(torch.cat(scores).numpy(), manifest.task.heads[0]).decisions()

    return predict


def open_tfidf(_):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    return model.fit(*seed_rows()).predict


def open_fasttext(folder, train=SEED_FILE):
    import fasttext

    lines = (f"__label__{row['label']} {' '.join(row['text'].split())}\n" for row in read(train))
    (data := folder / "fasttext.txt").write_text("".join(lines), encoding="utf-8")
    model = fasttext.train_supervised(str(data), epoch=50, lr=1.0, wordNgrams=2, thread=1, verbose=0)

    def predict(texts):
        labels, _ = model.predict([text.replace("\n", " ") for text in texts])
        return [own[0].removeprefix("__label__") for own in labels]

    return predict


if __name__ == "__main__":
    train_setfit(sys.argv[1])
