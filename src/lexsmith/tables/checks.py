"""Say what is wrong with labelled data before any time is spent on it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.progress import track
from lexsmith.core.task import Example, Head, Task
from lexsmith.tables.fingerprints import fingerprint
from lexsmith.tables.implied_columns import CHARGE
from lexsmith.tables.labels import UNKNOWN

MAX_LABELS = 2000

_FEW_EXAMPLES = 10
_ROWS_NAMED = 5
_TYPO_RARITY = 5
_JOINER = re.compile(r" ?[/+&#] ?| and | ")


@dataclass(frozen=True)
class Checked:
    """The rows fit for use, and notes that name rows by number but never quote them."""

    examples: list[Example]
    notes: list[str]


def name_rows(examples: Sequence[Example]) -> str:
    """`row 4`, or `rows 4, 9 and 12 more`."""
    listed = ", ".join(str(example.row) for example in examples[:_ROWS_NAMED])
    rest = len(examples) - _ROWS_NAMED
    return f"row {listed}" if len(examples) == 1 else f"rows {listed}" + (f" and {rest:,} more" * (rest > 0))


def label_counts(examples: Sequence[Example], head: Head) -> Counter[str]:
    return Counter(label for example in examples for label in example.labels.get(head.name, ()))


def is_telling(label: str) -> bool:
    """Numbers and single letters occur in a text by chance."""
    return len(label) > 1 and not label.isdigit()


def names_own_label(example: Example, head: Head) -> bool:
    names = filter(is_telling, example.labels.get(head.name, ()))
    return any(name.casefold() in example.text.casefold() for name in names)


def keep_usable(examples: Sequence[Example], file: str) -> Checked:
    """Leave out rows with no text or no label."""
    notes = []
    if empty := [e for e in examples if not e.text.strip()]:
        notes.append(f"Left out for having no text: {name_rows(empty)}.")
    if unlabelled := [e for e in examples if e.text.strip() and not e.labels]:
        notes.append(f"Left out for having no label: {name_rows(unlabelled)}.")
    usable = [e for e in examples if e.text.strip() and e.labels]
    if not usable:
        raise InputError(f"{file}: no row has both a text and a label.")
    return Checked(usable, notes)


def check_training_data(examples: Sequence[Example], task: Task, file: str, min_count: int) -> Checked:
    usable = keep_usable(examples, file)
    distinct = _merge_repeats(usable.examples, task)
    notes = usable.notes + distinct.notes
    for head in task.heads:
        _refuse_rare_labels(distinct.examples, head, file, min_count)
        notes += _label_notes(distinct.examples, head)
    return Checked(distinct.examples, notes)


def check_dev_data(dev: Sequence[Example], train: Sequence[Example], task: Task, file: str) -> Checked:
    """Dev rows must be labelled and new, or every choice made on them is flattered."""
    usable = keep_usable(dev, file)
    refuse_unknown_labels(usable.examples, task.heads, file)
    seen = {fingerprint(example.text) for example in train}
    notes = list(usable.notes)
    if overlap := [e for e in usable.examples if fingerprint(e.text) in seen]:
        notes.append(f"Left out for overlap with the training rows: {name_rows(overlap)}.")
    if made_up := [e for e in usable.examples if e.origin != "labelled"]:
        notes.append(f"Left out for being generated rather than labelled: {name_rows(made_up)}.")
    if shared := {e.group for e in usable.examples if e.group} & {e.group for e in train}:
        notes.append(
            f"{len(shared)} group(s) also occur in the training rows, so dev scores may be too high."
        )
    left_out = {example.row for example in overlap + made_up}
    kept = [example for example in usable.examples if example.row not in left_out]
    if not kept:
        raise InputError(
            f"{file}: every dev row is generated or also a training row. Give other rows, or no --dev."
        )
    return Checked(kept, [f"Dev: {note}" for note in notes])


def refuse_unknown_labels(examples: Sequence[Example], heads: Sequence[Head], file: str) -> None:
    for head in heads:
        known = set(head.labels)
        for example in examples:
            for label in example.labels.get(head.name, ()):
                if label not in known:
                    hint = did_you_mean(label, head.labels) or f" They are {', '.join(head.labels[:12])}."
                    raise InputError(
                        f'{file}, row {example.row}: "{label[:60]}" is not among the training labels.{hint} '
                        "Fix or remove the row."
                    )


def _merge_repeats(examples: Sequence[Example], task: Task) -> Checked:
    """One row for each text. A head on which the copies disagree becomes unknown, unless most agree."""
    copies: dict[int, list[Example]] = defaultdict(list)
    for example in track(examples, "Looking for repeats"):
        copies[fingerprint(example.text)].append(example)
    merged, repeats, conflicts = [], [], []
    for rows in copies.values():
        labels = {}
        for head in task.heads:
            votes = Counter(tuple(sorted(row.labels[head.name])) for row in rows if head.name in row.labels)
            ranked = votes.most_common(2)
            if ranked and (len(ranked) == 1 or ranked[0][1] > ranked[1][1]):
                labels[head.name] = ranked[0][0]
            if len(ranked) > 1:
                first, second = (" + ".join(cell) or "no label" for cell, _ in ranked)
                where = name_rows(rows)
                outcome = "The commoner is used" if head.name in labels else "Neither is used"
                conflicts.append(f'One text has two labels, "{first}" and "{second}": {where}. {outcome}.')
        repeats += rows[1:]
        if labels:
            kept = min(rows, key=lambda row: row.origin != "labelled")
            merged.append(kept if kept.labels == labels else replace(kept, labels=labels))
    notes = conflicts[:_ROWS_NAMED]
    if len(conflicts) > _ROWS_NAMED:
        notes.append(f"{len(conflicts) - _ROWS_NAMED:,} more texts have conflicting labels.")
    if repeats:
        repeats.sort(key=lambda example: example.row)
        notes.append(f"Counted once for repeating an earlier text: {name_rows(repeats)}.")
    return Checked(merged, notes)


def _refuse_rare_labels(examples: Sequence[Example], head: Head, file: str, min_count: int) -> None:
    if len(head.labels) > MAX_LABELS:
        raise InputError(
            f'{file}: column "{head.name}" has {len(head.labels):,} different labels. '
            f"The limit is {MAX_LABELS:,}. Is it the right column?"
        )
    counts = label_counts(examples, head)
    for label in head.labels:
        if counts[label] == 0 < min_count:
            raise InputError(f'{file}: every row labelled "{label}" is empty or contradicted by another row.')
        if counts[label] < min_count:
            rows = [example for example in examples if label in example.labels.get(head.name, ())]
            often = "once" if len(rows) == 1 else f"{len(rows)} times"
            hint = did_you_mean(label, [other for other in head.labels if counts[other] > counts[label]])
            raise InputError(
                f'{file}, {name_rows(rows)}: label "{label[:60]}" occurs {often}.{hint} '
                f"Fix the row or pass --min-count {len(rows)}."
            )


def _label_notes(examples: Sequence[Example], head: Head) -> list[str]:
    counts = label_counts(examples, head)
    notes = []
    for label, count in counts.items():
        # Labels that differ in a number, such as two articles, are not typos.
        digits = re.findall(r"\d+", label)
        common = [o for o in counts if counts[o] >= _TYPO_RARITY * count and re.findall(r"\d+", o) == digits]
        for meant in get_close_matches(label, common, n=1, cutoff=0.82):
            rows = [example for example in examples if label in example.labels.get(head.name, ())]
            notes.append(f'Label "{label}" ({name_rows(rows)}) may be a typo for "{meant}".')
    for label in () if head.multi_label else counts:
        if len(parts := _JOINER.split(label)) > 1 and all(part in counts for part in parts):
            notes.append(
                f'"{label}" is trained as a class of its own. If it means several labels, '
                "separate them with semicolons."
            )
    if few := [label for label in head.labels if counts[label] < _FEW_EXAMPLES]:
        listed = ", ".join(f'"{label}"' for label in few[:_ROWS_NAMED]) + ", …" * (len(few) > _ROWS_NAMED)
        notes.append(f"Under {_FEW_EXAMPLES} examples of {listed}: expect weak and uncertain scores there.")
    naming = [example for example in examples if names_own_label(example, head)]
    if naming and (head.name == CHARGE or len(naming) > len(examples) / 3):
        notes.append(
            f'{len(naming):,} texts name their own "{head.name}": {name_rows(naming)}. '
            "If new texts will not, the scores are too high. To hide them, run lexsmith prepare --mask."
        )
    if missing := [example for example in examples if head.name not in example.labels]:
        notes.append(f'No "{head.name}" label in {name_rows(missing)}: they train only the other heads.')
    if none := [example for example in examples if example.labels.get(head.name) == ()]:
        notes.append(
            f'"{head.name}" is empty in {name_rows(none)}, read as "no label applies". '
            f"Write {UNKNOWN} where it is unknown."
        )
    return notes
