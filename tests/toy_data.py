"""Small, separable data sets and a miniature encoder."""

import csv
import random

SUBJECTS = ["the court", "the panel", "the majority", "this tribunal", "the judge", "the board"]
OBJECTS = ["the motion", "that ruling", "the earlier case", "the claim", "its order", "the appeal"]
ENDINGS = ["today", "in part", "with costs", "on the record", "after a hearing", "for these reasons"]
VERBS = {"overruling": ["overrules", "disapproves", "abrogates"], "other": ["cites", "reviews", "describes"]}


def rows(count=80, seed=0):
    """Three heads: `label` from the verb, `body` from the subject, and multi-label `tags`."""
    choose = random.Random(seed)
    made = {}
    while len(made) < count:
        label = ("overruling", "other")[len(made) % 2]
        subject, thing, ending = choose.choice(SUBJECTS), choose.choice(OBJECTS), choose.choice(ENDINGS)
        text = f"{subject} {choose.choice(VERBS[label])} {thing} {ending}."
        tags = ["paper" if thing in OBJECTS[:3] else "plea"] + ["timing"] * (ending in ENDINGS[:3])
        body = ("bench", "group", "person")[SUBJECTS.index(subject) // 2]
        made[text] = {"text": text, "label": label, "body": body, "tags": ";".join(tags), "doc": thing}
    return list(made.values())


def unseen_rows(count=40, apart_from=80):
    return rows(apart_from + count)[apart_from:]


def write_csv(path, records):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(records[0]))
        writer.writeheader()
        writer.writerows(records)
    return path


def save_tiny_encoder(folder):
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    words = " ".join([*SUBJECTS, *OBJECTS, *ENDINGS, *VERBS["other"], *VERBS["overruling"], "."]).split()
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words))]
    tokenizer = Tokenizer(models.WordPiece({token: i for i, token in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    specials = dict(
        zip(("pad_token", "unk_token", "cls_token", "sep_token", "mask_token"), tokens, strict=False)
    )
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **specials).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=64,
        initializer_range=0.1,
    )
    BertModel(config).save_pretrained(folder)
    return folder
