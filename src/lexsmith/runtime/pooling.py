"""From the scores of a text's windows to the scores of the text."""

from collections.abc import Iterable

import numpy as np

from lexsmith.core.predictions import Floats, Integers
from lexsmith.core.task import Head, Task
from lexsmith.runtime.tokens import Windows


def deciding_windows(scores: Floats, first: Integers, task: Task) -> Integers:
    """For each text and label, the window whose score counts: one telling passage outweighs any filler."""
    chosen = np.repeat(first[:-1, None], task.width, axis=1)
    for text in np.flatnonzero(np.diff(first) > 1):
        for head, columns in task.spans():
            chosen[text, columns] += _most_telling(scores[first[text] : first[text + 1], columns], head)
    return chosen


def pool(scores: Floats, first: Integers, task: Task) -> Floats:
    return np.take_along_axis(scores, deciding_windows(scores, first, task), axis=0)


def score_texts(windows: Windows, scored: Iterable[tuple[Integers, Floats]], task: Task) -> Floats:
    """From batches of windows with their scores: a row per text and a column per label of every head."""
    scores = np.empty((len(windows.lengths), task.width))
    for batch, own in scored:
        scores[batch] = own
    return pool(scores, windows.first, task)


def _most_telling(scores: Floats, head: Head) -> Integers:
    if head.multi_label:
        return scores.argmax(axis=0)
    if head.background is None:
        return np.asarray((scores.max(axis=1) - scores.mean(axis=1)).argmax())
    background = head.labels.index(head.background)
    return np.asarray((np.delete(scores, background, axis=1).max(axis=1) - scores[:, background]).argmax())
