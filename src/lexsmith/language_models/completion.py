"""Read a chat completion, and the answer in it."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from scipy.special import logsumexp

from lexsmith.core.language_model import Answer
from lexsmith.language_models.parsing import parse_answer, without_thoughts

# OpenAI's stand-in for a token too unlikely to have been measured.
_UNMEASURED = -9999.0
# A model that gives all the choices together less than this is refusing, or saying something else.
_LEAST_CHANCE = 0.1


class Position(NamedTuple):
    """A written token, and the log-probabilities of the likeliest tokens in its place."""

    token: str
    candidates: dict[str, float]


class Completion(NamedTuple):
    text: str
    positions: list[Position]
    cut_short: bool
    prompt_tokens: int = 0
    """0 if the server does not say."""
    thought_apart: bool = False
    """The server reports thoughts that it kept out of the text."""
    filtered: bool = False

    @property
    def still_thinking(self) -> bool:
        return self.cut_short and not without_thoughts(self.text).strip()

    @property
    def shows_thinking(self) -> bool:
        return self.thought_apart or self.still_thinking or without_thoughts(self.text) != self.text

    def answer(self, choices: Sequence[str]) -> Answer:
        """The choice that the reply states, or else the one that was likeliest as its first word."""
        if self.filtered:
            return Answer(None, reply="", filtered=True)
        choice = parse_answer(self.text, choices)
        words = self._words()
        if choice is not None:
            words = [word for word in words if _begun_choice(word.token, choices) == choice]
        if not words:
            return Answer(choice, reply=self.text)
        found: dict[str | None, list[float]] = {}
        for token, score in words[0].candidates.items():
            found.setdefault(_begun_choice(token, choices), []).append(score)
        scores = {option: float(logsumexp(found[option])) for option in choices if option in found}
        if choice is None and len(scores) == len(choices) and _decisive(list(scores.values())):
            choice = max(scores, key=scores.__getitem__)
        return Answer(choice, tuple(scores.values()) if len(scores) == len(choices) else None, self.text)

    def _words(self) -> list[Position]:
        """The positions in the reply proper. A server may list those of its thoughts before them."""
        reply = without_thoughts(self.text).strip()
        start = "".join(position.token for position in self.positions).rfind(reply) if reply else -1
        words, end = [], 0
        for position in self.positions if start >= 0 else []:
            end += len(position.token)
            if end > start and any(map(str.isalnum, position.token)):
                words.append(position)
        return words


FILTERED = Completion("", [], cut_short=False, filtered=True)


def read_completion(body: str) -> Completion | None:
    """None if the body holds no reply. An empty reply and a refusal are replies."""
    try:
        response = json.loads(body)
        first = response["choices"][0]
        message, reason = first.get("message") or {}, first.get("finish_reason")
        text = message.get("content")
        usage = response.get("usage") or {}
        thought = bool(
            message.get("reasoning_content")
            or message.get("reasoning")
            or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        )
        if reason == "content_filter":
            return FILTERED
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        if text is None and (message.get("refusal") or thought or reason == "length"):
            text = message.get("refusal") or ""
        counted = int(usage.get("prompt_tokens") or 0)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    if not isinstance(text, str):
        return None
    return Completion(text, _positions(first.get("logprobs")), reason == "length", counted, thought)


def _positions(logprobs: Any) -> list[Position]:
    try:
        return [
            Position(
                str(entry["token"]),
                {
                    str(candidate["token"]): candidate["logprob"]
                    for candidate in [*(entry.get("top_logprobs") or []), entry]
                    if candidate["logprob"] is not None and _UNMEASURED < candidate["logprob"] < 1
                },
            )
            for entry in logprobs["content"]
        ]
    except (LookupError, TypeError, AttributeError):
        return []


def _begun_choice(token: str, choices: Sequence[str]) -> str | None:
    """The one choice that this token spells, or begins in the choice's own letter case, as Y does YES."""
    word = token.strip()
    spelt = [choice for choice in choices if choice.casefold() == word.casefold()]
    begun = spelt or [choice for choice in choices if word and choice.startswith(word)]
    return begun[0] if len(begun) == 1 else None


def _decisive(scores: Sequence[float]) -> bool:
    return sum(map(math.exp, scores)) >= _LEAST_CHANCE and scores.count(max(scores)) == 1
