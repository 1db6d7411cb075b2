"""A large language model reads the contract whole. It answers in sentence numbers, so it invents no quote."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from lexsmith.core.document import Document, Sentence
from lexsmith.core.errors import InputError, PromptTooLongError
from lexsmith.core.language_model import LanguageModel
from lexsmith.core.progress import log
from lexsmith.language_models.prompts import Template
from lexsmith.reviewing.contracts.concerns import concerns
from lexsmith.reviewing.contracts.contract import VERDICTS, Judgement, Party
from lexsmith.reviewing.contracts.parties import match_party
from lexsmith.reviewing.contracts.rewording import plain_line

_PROMPT = Template(
    files(__package__).joinpath("large_reader_prompt.txt").read_text("utf-8").strip(),
    known=("parties", "part", "sentences"),
)
_WINDOW_CHARACTERS = 90_000
_SMALLEST_WINDOW = 1_200
_OPENING_SENTENCES = 3
_TRIES = 2
_LINE_CHARACTERS, _NAME_CHARACTERS = 400, 100


@dataclass
class LargeReader:
    model: LanguageModel
    _room: int = _WINDOW_CHARACTERS
    """It shrinks once a window does not fit, and stays so for later contracts."""

    def judgements(
        self, document: Document, parties: Sequence[Party], failures: list[str]
    ) -> dict[int, Judgement]:
        """By sentence. A window without a usable reply is left out, and named in `failures`."""
        judgements: dict[int, Judgement] = {}
        waiting = list(_windows(document.sentences, range(len(document.sentences)), self._room))
        while waiting:
            window = waiting.pop(0)
            try:
                flags = self._flags(document, parties, window)
            except PromptTooLongError as error:
                size = sum(len(document.sentences[index].plain) for index in window)
                if size < _SMALLEST_WINDOW or len(window) == 1:
                    raise InputError(f"{document.file}: {error}") from error
                self._room = min(self._room, size * 2 // 3)
                waiting = list(
                    _windows(document.sentences, range(window.start, len(document.sentences)), self._room)
                )
                log.info(
                    "%s: too long for %s, so it is read in smaller parts.", document.file, self.model.name
                )
                continue
            if flags is None:
                failures.append(
                    f"{document.file}: {self.model.name} gave no usable reply for sentences "
                    f"{window.start + 1} to {window.stop}. The built-in reader's flags are shown for those."
                )
            else:
                judgements |= dict.fromkeys(window, Judgement()) | flags
        return judgements

    def _flags(
        self, document: Document, parties: Sequence[Party], window: range
    ) -> dict[int, Judgement] | None:
        prompt = prompt_for(document, parties, window)
        for repeat in range(_TRIES):
            (reply,) = self.model.generate_json([prompt], schema(window), repeat=repeat)
            if reply.cut_short and len(window) > 1:
                raise PromptTooLongError(
                    f"{self.model.name} has no room to finish its reply. Raise its context size."
                )
            listed = reply.value.get("flags") if isinstance(reply.value, dict) else None
            if isinstance(listed, list) and all(_is_flag(each, len(document.sentences)) for each in listed):
                flags = {each["sentence"] - 1: _judgement(each, parties) for each in listed}
                return {at: each for at, each in flags.items() if at in window}
        return None


def schema(window: range) -> dict[str, Any]:
    """Every part is bounded, so a model that repeats itself still comes to an end."""
    line = {"type": "string", "maxLength": _LINE_CHARACTERS}
    flag = {
        "sentence": {"type": "integer", "minimum": window.start + 1, "maximum": window.stop},
        "reason": line,
        "verdict": {"type": "string", "enum": list(VERDICTS[:2])},
        "topic": {"type": "string", "enum": list(concerns())},
        "burdens": {"type": ["string", "null"], "maxLength": _NAME_CHARACTERS},
        "serious": {"type": "boolean"},
        "question": line,
        "confidence": {"type": "integer", "minimum": 0, "maximum": 100},
    }
    return object_schema({"flags": {"type": "array", "items": object_schema(flag), "maxItems": len(window)}})


def prompt_for(document: Document, parties: Sequence[Party], window: range) -> str:
    sentences = document.sentences
    part = ""
    if len(window) < len(sentences):
        part = (
            f"This is one part of the contract. Judge only sentences {window.start + 1} to {window.stop}.\n"
        )
    opening = range(min(_OPENING_SENTENCES, window.start))
    lines = [
        f"{index + 1} {_quoted(sentences[index], index == window.start)}" for index in (*opening, *window)
    ]
    names = json.dumps([party.name for party in parties], ensure_ascii=False)
    return _PROMPT.render(parties=names, part=part, sentences="\n".join(lines))


def _quoted(sentence: Sentence, with_lead_in: bool) -> str:
    text = sentence.with_lead_in if with_lead_in else sentence.plain
    return json.dumps(f"{sentence.clause or ''} {text}".strip(), ensure_ascii=False)


def _windows(sentences: Sequence[Sentence], among: range, room: int) -> Iterator[range]:
    """Of about equal size, none over `room` unless it is one sentence."""
    total = sum(len(sentences[index].plain) for index in among)
    share = total / -(-total // room) if total else 0
    start, size = among.start, 0
    for index in among:
        length = len(sentences[index].plain)
        if size and (size >= share or size + length > room):
            yield range(start, index)
            start, size = index, 0
        size += length
    yield range(start, among.stop)


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _is_flag(entry: Any, sentences: int) -> bool:
    if not isinstance(entry, dict) or type(entry.get("sentence")) is not int:
        return False
    return 1 <= entry["sentence"] <= sentences and entry.get("verdict") in VERDICTS


def _judgement(entry: dict[str, Any], parties: Sequence[Party]) -> Judgement:
    """What is missing or malformed is left for the built-in reader to fill in."""
    burdens, confidence = entry.get("burdens"), entry.get("confidence")
    return Judgement(
        verdict=entry["verdict"],
        suspicion=min(1, max(0, confidence / 100)) if type(confidence) is int else None,
        topic=entry.get("topic") if entry.get("topic") in tuple(concerns()) else None,
        burdens=match_party(burdens, parties) if isinstance(burdens, str) else None,
        serious=entry.get("serious") is True,
        reason=plain_line(entry.get("reason")),
        question=plain_line(entry.get("question")),
    )
