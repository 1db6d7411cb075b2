"""Tune the encoder on all heads at once, in lexsmith's training loop."""

import random

import numpy as np
import torch
from sklearn.metrics import average_precision_score
from torch.nn import functional

from lexsmith.learners.loop import Check, Schedule, mixed_precision, run_training
from lexsmith.reviewing.contracts.reader.passages import AFTERTHOUGHT, HEADING_END
from lexsmith.reviewing.contracts.reader.screen import FLAG
from lexsmith.reviewing.contracts.reader.sides import screen_terms
from scripts.contract_reader.base_model import placeholder_ids, small_encoder
from scripts.contract_reader.labels import reader_task

TOKENS = 160

FIRST_ROUND = Schedule(5, 1.3e-4, warmup_share=0.05)
LAST_ROUND = Schedule(1, 7e-5, warmup_share=0.05, seed=1)
HEAD_PACE = 2
"""The heads start from nothing, so they learn this much faster than the encoder."""
_LOSS_WEIGHTS = {
    **{"verdict": 0.3, "topic": 0.2, "concern": 0.8, "burdens": 2.0, "serious": 0.3, "harshness": 0.7},
    **{"form": 0.4, "vague": 0.4, "cuad_type": 0.6, "everyday_type": 0.6},
}
_FLAG_WEIGHT = 2.0
_HEAD_PENALTY = 2e-4
_COMMON_TOKENS, _DROPPED_SHARE = 3000, 0.12
_SHOWINGS = {"flags": 1.0, "excerpts": 0.7, "redrafted": 0.8, "drafted": 0.45, "twins": 0.5}
_FLAGGED_BY_GRADE = (0.0, 0.02, 0.07, 0.25, 0.5, 0.72, 0.86, 0.93, 0.97, 1.0)
"""Roughly the share of real sentences of each harshness that a reading of the whole contract flags."""


class ReaderNetwork(torch.nn.Module):
    def __init__(self, encoder, width, placeholders):
        super().__init__()
        self.encoder, self.placeholders = encoder, placeholders
        self.heads = torch.nn.Linear(3 * encoder.config.hidden_size, width)
        self.register_buffer("centre", torch.zeros(self.heads.in_features))

    def features(self, input_ids, attention_mask=None):
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state.float()
        present = (torch.ones_like(input_ids) if attention_mask is None else attention_mask)[
            ..., None
        ].float()
        mean = (states * present).sum(dim=1) / present.sum(dim=1)
        # A few words often decide a long sentence.
        peak = (states + 100 * (present - 1)).amax(dim=1)
        # Whom a sentence hurts shows in the words around each mention of a party.
        first, second = ((input_ids == letter)[..., None].float() for letter in self.placeholders[:2])
        shares = first / first.sum(1, keepdim=True).clamp(min=1) - second / second.sum(1, keepdim=True).clamp(
            min=1
        )
        contrast = (states * shares).sum(dim=1)
        return torch.cat([mean, (peak - peak.mean(1, keepdim=True)) / 2, contrast], dim=1) - self.centre

    def forward(self, input_ids, attention_mask=None):
        features = self.features(input_ids, attention_mask)
        with torch.autocast(input_ids.device.type, enabled=False):
            return HEAD_PACE * self.heads(features)


def new_network(tokenizer):
    return ReaderNetwork(small_encoder(tokenizer), reader_task().width, placeholder_ids(tokenizer))


def start_heads(network, tokenizer, rows):
    """Fit the heads to the encoder as it is. Untrained heads would wreck it in the first steps."""
    features = torch.from_numpy(
        _outputs(network.eval().features, tokenizer, [row.passage.text for row in rows])
    )
    network.centre.copy_(features.mean(dim=0))
    features -= network.centre
    targets, known = _targets(rows)
    with torch.no_grad():
        network.heads.weight.zero_()
        network.heads.bias.copy_(((targets.sum(dim=0) + 1) / len(rows)).log() / HEAD_PACE)
    optimiser = torch.optim.Adam(network.heads.parameters(), 0.02 / HEAD_PACE)
    for _ in range(120):
        penalty = _HEAD_PENALTY * (HEAD_PACE * network.heads.weight).square().sum()
        (_loss(HEAD_PACE * network.heads(features), targets, known) + penalty).backward()
        optimiser.step()
        optimiser.zero_grad()


def start(tokenizer, train, chances):
    network = new_network(tokenizer)
    start_heads(network, tokenizer, random.Random(0).choices(train, chances, k=7000))
    return network


def tune(network, tokenizer, train, chances, dev, schedule, resume_file=None):
    """One round. `dev` only chooses among the checks, and without it the last weights are kept."""
    (targets, known), size = _softened(train), int(chances.sum())

    def batches(epoch):
        draw = np.random.default_rng([round(schedule.learning_rate * 1e6), schedule.epochs, epoch])
        # Systematic sampling takes each row by its chance, and as many rows in every epoch.
        order = draw.permutation(len(train))
        rows = order[np.searchsorted(np.cumsum(chances[order]), draw.random() + np.arange(size - 1))]
        texts = [_varied(train[row], draw.random()) for row in rows]
        thinned = [
            _thinned(ids, draw) if train[row].source == "contracts" else ids
            for row, ids in zip(rows, _ids(tokenizer, texts), strict=True)
        ]
        return _in_batches(list(zip(rows, thinned, strict=True)), draw, count=size // 32)

    def loss(batch):
        rows = [row for row, _ in batch]
        return _loss(network(*_padded([ids for _, ids in batch])), targets[rows], known[rows])

    def check(step):
        if not dev:
            return Check(step)
        figures = _figures(_outputs(network, tokenizer, [row.passage.text for row in dev]), dev)
        print(step, {name: round(value, 3) for name, value in figures.items()}, flush=True)
        return Check(2 * figures["flags"] + figures["types"] + figures["sides"], details=figures)

    run_training(network, batches, loss, check, schedule, resume_file)


def worth_checking(rows, screen):
    """Plain sentences would only slow the checks down."""
    return [row for row, rank in zip(rows, _ranks(rows, screen).max(axis=1), strict=True) if rank > 0.72]


@torch.no_grad()
def _outputs(function, tokenizer, texts):
    ids = _ids(tokenizer, texts)
    order = sorted(range(len(ids)), key=lambda row: len(ids[row]))
    with mixed_precision(torch.device("cpu")):
        parts = [
            function(*_padded([ids[row] for row in order[at : at + 32]])) for at in range(0, len(order), 32)
        ]
    return torch.cat(parts).numpy()[np.argsort(order)]


def _ranks(rows, screen):
    """From 0 to 1: how much the screen takes each row for a flag, and for one of CUAD's types."""
    logits = screen.weigh([screen_terms(row.passage) for row in rows])
    cuad = next(head for head in reader_task().heads if head.name == "cuad_type")
    likeness = logits[:, [screen.labels.index(label) for label in cuad.labels]].max(axis=1)
    both = np.column_stack([logits[:, screen.labels.index(FLAG)], likeness])
    return both.argsort(axis=0).argsort(axis=0) / len(rows)


def chances_of(rows, screen):
    """How often each row is shown in an epoch. Plain sentences, most of any contract, teach least."""
    chances = []
    for row, (suspect, typical) in zip(rows, _ranks(rows, screen), strict=True):
        if row.source == "terms":
            chances.append(0.5 if row.is_flag else 0.4 * suspect**4)
        elif row.source not in ("contracts", "whole"):
            chances.append(_SHOWINGS[row.source])
        elif row.is_flag:
            chances.append(_SHOWINGS["flags"])
        else:
            chances.append(
                max(
                    0.03 + 0.9 * suspect**3 if "verdict" in row.labels else 0.0,
                    0.8 if row.labels.get("cuad_type") else 0.02 + 0.7 * typical**8,
                    0.5 * any(head in row.labels for head in ("everyday_type", "vague")),
                    0.45 * ("harshness" in row.labels),
                    0.9 * any(head in row.labels for head in ("burdens", "concern")),
                )
            )
    return np.array(chances)


def _varied(row, luck):
    """Headings and context are often absent, and `predict` shows the names as they are."""
    if luck < 0.06:
        return row.plain
    if luck < 0.3 and "…" not in row.passage.text:
        return row.passage.text.split(HEADING_END, 1)[-1]
    if luck < 0.36 and row.source != "twins":
        return row.passage.text.split(AFTERTHOUGHT)[0]
    return row.passage.text


def _thinned(ids, draw):
    """Without this, the few real flags are learnt by heart, by their rare words."""
    return [each for each in ids if each < _COMMON_TOKENS or draw.random() > _DROPPED_SHARE]


def _ids(tokenizer, texts):
    """A long sentence keeps its start and its end."""
    whole = (encoding.ids for encoding in tokenizer.encode_batch_fast(texts))
    return [ids if len(ids) <= TOKENS else ids[: TOKENS - 50] + ids[-50:] for ids in whole]


def _in_batches(items, draw, count):
    """Of like length, so that little is padding, and of about equal work."""
    items.sort(key=lambda item: len(item[1]) * draw.uniform(0.93, 1.07))
    work = np.cumsum([len(ids) + 40 for _, ids in items])
    ends = np.searchsorted(work, np.linspace(0, work[-1], count + 1), side="right")
    return [items[ends[index] : ends[index + 1]] for index in draw.permutation(count)]


def _padded(rows):
    # Few distinct shapes keep the matrix library's cache of kernels warm.
    ids = torch.zeros(len(rows), -(-max(map(len, rows)) // 4) * 4, dtype=torch.long)
    for index, row in enumerate(rows):
        ids[index, : len(row)] = torch.tensor(row)
    return ids, (ids > 0).long()


def _targets(rows):
    task = reader_task()
    targets, known = torch.zeros(len(rows), task.width), torch.zeros(len(rows), len(task.heads))
    for position, (head, columns) in enumerate(task.spans()):
        for index, row in enumerate(rows):
            if (labels := row.labels.get(head.name)) is not None:
                known[index, position] = 1
                for label in labels if head.multi_label else (labels,):
                    targets[index, columns.start + head.labels.index(label)] = 1
        if head.name == "harshness":
            # A grade one off is nearly right.
            grades = torch.arange(len(head.labels))
            targets[:, columns] = targets[:, columns] @ (-((grades - grades[:, None]) ** 2) / 1.5).softmax(1)
    return targets, known


def _softened(rows):
    """A grade is a second opinion on a verdict, and stands in for it where no whole contract was read."""
    targets, known = _targets(rows)
    for index, row in enumerate(rows):
        if grade := row.labels.get("harshness"):
            chance, clear = _FLAGGED_BY_GRADE[int(grade)], int(grade) / 12
            opinion = torch.tensor([chance * clear, chance * (1 - clear), 1 - chance])
            share = 0.35 if row.source == "contracts" and known[index, 0] else 1.0
            targets[index, :3] = targets[index, :3].lerp(opinion, share)
            known[index, 0] = 1
    return targets, known


def _flag_logit(verdicts):
    return verdicts[:, :2].logsumexp(dim=1) - verdicts[:, 2]


def _loss(scores, targets, known):
    total = 0
    for position, (head, columns) in enumerate(reader_task().spans()):
        given, wanted = scores[:, columns], targets[:, columns]
        if head.multi_label:
            losses = functional.binary_cross_entropy_with_logits(given, wanted, reduction="none").sum(dim=1)
        else:
            losses = functional.cross_entropy(given, wanted, reduction="none")
        losses = _LOSS_WEIGHTS[head.name] * losses
        if head.name == "verdict":
            # Flag or no flag is the steady part of a verdict.
            flagged = 0.01 + 0.96 * (1 - wanted[:, 2])
            losses += _FLAG_WEIGHT * functional.binary_cross_entropy_with_logits(
                _flag_logit(given), flagged, reduction="none"
            )
        total += (losses * known[:, position]).mean()
    return total


def _figures(scores, rows):
    """Average precision of flags and of CUAD's types, and the share of sides that are right."""
    targets, known = _targets(rows)
    of = {
        head.name: (torch.from_numpy(scores[:, columns])[seen], targets[seen][:, columns])
        for (head, columns), seen in zip(reader_task().spans(), known.T.bool(), strict=True)
    }
    (verdicts, flags), (types, true_types), (sides, true_sides) = (
        of["verdict"],
        of["cuad_type"],
        of["burdens"],
    )
    named = true_sides[:, 2] == 0
    return {
        "flags": float(average_precision_score(1 - flags[:, 2], _flag_logit(verdicts))),
        "types": float(average_precision_score(true_types.ravel(), types.ravel())),
        "sides": float((sides[named, :2].argmax(1) == true_sides[named].argmax(1)).float().mean()),
    }
