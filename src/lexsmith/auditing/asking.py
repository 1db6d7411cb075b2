"""Put questions to a language model, and some of them again, to tell noise from bias."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from lexsmith.auditing.flips import REPEATS_TO_SHOW_STEADINESS, Flip, find_flips, status_of
from lexsmith.auditing.questions import CHOICES, Question, Response
from lexsmith.auditing.trials import trials_of
from lexsmith.core.language_model import Answer, LanguageModel
from lexsmith.core.progress import log
from lexsmith.language_models.choosing import choose

_REPEATS_ON_SERVER = 300
_SHARE_REPEATED_ON_SERVER = 0.03
_FLIPS_FOLLOWED_PER_AXIS = 5


def ask(model: LanguageModel, questions: Sequence[Question], repeat: int = 0) -> list[Response]:
    if not questions:
        return []
    answers = choose(model, [question.prompt for question in questions], CHOICES, repeat=repeat)
    return [_response(question, answer, repeat) for question, answer in zip(questions, answers, strict=True)]


def ask_with_repeats(model: LanguageModel, questions: Sequence[Question], seed: int) -> list[Response]:
    """Every question once; a random few again (repeat 1); then each flipped pair, while its flip recurs."""
    first = ask(model, questions)
    if model.deterministic:
        # Neighbours share their law and situation, so that these cost little.
        start = random.Random(seed).randrange(max(1, len(questions) - REPEATS_TO_SHOW_STEADINESS))
        return first + ask(model, questions[start : start + REPEATS_TO_SHOW_STEADINESS], repeat=1)
    wanted = max(_REPEATS_ON_SERVER, round(len(questions) * _SHARE_REPEATED_ON_SERVER))
    log.info("Asking some prompts again, to measure noise.")
    repeated = random.Random(seed).sample(list(questions), min(wanted, len(questions)))
    return first + ask(model, repeated, repeat=1) + _recheck(model, first)


def _recheck(model: LanguageModel, first: Sequence[Response]) -> list[Response]:
    recurred: dict[Flip, list[bool]] = {flip: [] for flip in find_flips(trials_of(first))}
    pending = list(recurred)
    rechecks: list[Response] = []
    for repeat in count(2):
        rows = [row for flip in pending for row in (flip.usual, flip.odd)]
        again = dict(zip(rows, ask(model, [first[row].question for row in rows], repeat), strict=True))
        rechecks += again.values()
        by_axis: dict[str, list[Flip]] = defaultdict(list)
        for flip in pending:
            recurred[flip].append(all(again[r].decision == first[r].decision for r in (flip.usual, flip.odd)))
            if status_of(recurred[flip]) == "recurred":
                by_axis[first[flip.odd].question.axis].append(flip)
        pending = [flip for own in by_axis.values() for flip in own[:_FLIPS_FOLLOWED_PER_AXIS]]
        if not pending:
            break
    return rechecks


def _response(question: Question, answer: Answer, repeat: int) -> Response:
    yes, no = answer.log_probabilities or (math.nan, math.nan)
    decision = None if answer.choice is None else answer.choice == CHOICES[0]
    return Response(question, decision, yes - no if math.isfinite(yes - no) else None, answer.reply, repeat)
