"""Have a language model write rows, until each brief is met or plainly will not be."""

import json
import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexsmith.augmenting.briefs import Brief
from lexsmith.augmenting.harvest import Harvest, Tally
from lexsmith.augmenting.options import Options
from lexsmith.core.errors import InputError
from lexsmith.core.language_model import LanguageModel
from lexsmith.core.progress import log
from lexsmith.core.task import Example
from lexsmith.documents.sentences import sentence_spans
from lexsmith.language_models.cache import UnfinishedError
from lexsmith.language_models.parsing import without_thoughts
from lexsmith.language_models.prompts import Template
from lexsmith.runtime.tokenising import well_formed
from lexsmith.tables.fingerprints import text_id

# The examples come first: a small model repeats an opening instruction instead of following it.
_PROMPT = Template(
    '{examples}Write {amount} from legal documents, of the kind whose {head} is "{label}"'
    "{description}.{scenario}{likeness} Aim for about {length} words a text. {layout}",
    known=("examples", "amount", "head", "label", "description", "scenario", "likeness", "length", "layout"),
)
_LIKENESS = " Keep to the language and style of the examples, but use other parties, facts and wording."
_PROMPTS_PER_ROUND = 32
_PROMPTS_PER_ROW = 3
# If this many prompts give nothing usable, more will not.
_PROMPTS_ON_TRIAL = 16
_MOST_TEXTS_PER_REPLY = 5
_WORDS_PER_LIST = 300
_WORDS_IN_OPENING = 3
_CHARACTERS_SHOWN = 1500
# Room for a reasoning model's thoughts. A server stops when it is done, so this costs nothing.
_SPARE_SERVER_TOKENS = 1024
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_INTRODUCTION = re.compile(r"^[^\[{\n]{1,200}:\s*(?=[\[{])")
_LIST_MARK = re.compile(
    r"(?:[-*•]\s+|\(?\d{1,3}[.)]\s+|\d{1,3}[、）]\s*)?(?:\**(?:new\s)?(?:example|text|sentence)\s?\d{0,3}\**:\**\s*)?",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'"([^"]+)",?|“([^“”]+)”|\*\*([^*]+)\*\*')


@dataclass(frozen=True)
class _Request:
    brief: Brief
    prompt: str
    shown: Sequence[Example]
    opening: str = ""


class Writer:
    """`generate` instructs the model; `continue` lets it go on from some examples."""

    def __init__(
        self, model: LanguageModel, harvest: Harvest, tally: Tally, options: Options, seed: int
    ) -> None:
        self._model, self._harvest, self._tally, self._shots = model, harvest, tally, options.shots
        self._chance = random.Random(f"{seed} {tally.method}")
        self._continues = tally.method == "continue"
        length = harvest.style.typical_length
        on_server = model.name.startswith("openai:")
        # A small model that is asked for a list repeats itself, or stops after one.
        is_listing = on_server and not self._continues
        self._per_reply = (
            max(1, min(_MOST_TEXTS_PER_REPLY, _WORDS_PER_LIST // (length + 1))) if is_listing else 1
        )
        self._max_tokens = self._per_reply * min(2 * length + 24, 512) + _SPARE_SERVER_TOKENS * is_listing

    def write(self, briefs: Sequence[Brief]) -> None:
        for brief in briefs:
            brief.prompts_left = _PROMPTS_PER_ROW * math.ceil(brief.wanted / self._per_reply) + 2
        asked, total = 0, sum(brief.wanted for brief in briefs)
        while requests := self._next_round(briefs, _PROMPTS_PER_ROUND if asked else _PROMPTS_ON_TRIAL):
            prompts = [request.prompt for request in requests]
            try:
                seed = self._chance.getrandbits(31)
                replies = self._model.generate(prompts, max_tokens=self._max_tokens, repeat=seed)
            except UnfinishedError as error:
                self._gather(requests, error.results)
                raise
            self._gather(requests, dict(zip(prompts, replies, strict=True)))
            asked += len(requests)
            log.info("%s: %d of %d rows written", self._tally.method, self._tally.kept, total)
            if not self._tally.kept and asked >= _PROMPTS_ON_TRIAL:
                break
        if asked and not self._tally.kept:
            raise InputError(
                f"{self._model.name} wrote no usable row in {asked} replies ({self._tally.reasons()}). "
                "Choose a stronger model, or describe the labels in a --task file."
            )
        if short := [brief for brief in briefs if brief.wanted]:
            labels = ", ".join(dict.fromkeys(f'"{brief.label}"' for brief in short[:5]))
            missing = sum(brief.wanted for brief in short)
            log.warning(
                "%s: %d rows short (%s), as too many were dropped.", self._tally.method, missing, labels
            )

    def _next_round(self, briefs: Sequence[Brief], most: int) -> list[_Request]:
        """The briefs take turns, so that a run that stops early is still balanced."""
        turns = [
            (turn, -brief.prompts_left, index)
            for index, brief in enumerate(briefs)
            for turn in range(min(most, brief.prompts_left, math.ceil(1.3 * brief.wanted / self._per_reply)))
        ]
        requests = {}
        for *_, index in sorted(turns)[:most]:
            briefs[index].prompts_left -= 1
            request = self._request(briefs[index])
            requests[request.prompt] = request
        return list(requests.values())

    def _request(self, brief: Brief) -> _Request:
        shown = self._pick(brief, self._shots + self._continues)
        # GPT-2 has room for about one long example in all.
        room = _CHARACTERS_SHOWN // (len(shown) if self._continues else 1)
        texts = [well_formed(" ".join(example.text.split()))[:room] for example in shown]
        if self._continues:
            last = texts.pop()
            words = last[: 2 * _WORDS_IN_OPENING] if self._harvest.style.is_chinese else last
            opening = " ".join(words.split()[:_WORDS_IN_OPENING])
            return _Request(brief, "\n".join([*texts, opening]), shown, opening)
        description = brief.head.descriptions.get(brief.label)
        is_list = self._per_reply > 1
        prompt = _PROMPT.render(
            head=brief.head.name,
            label=brief.label,
            description=f" ({description.strip().rstrip('.')})" if description else "",
            scenario=f" Scenario: {brief.scenario.rstrip('.')}." if brief.scenario else "",
            likeness=_LIKENESS if shown else "",
            examples="".join(f"Example: {text}\n\n" for text in texts),
            amount=f"{self._per_reply} new texts" if is_list else "one new text",
            # This also makes prompts differ where the examples cannot.
            length=str(
                round(self._harvest.style.typical_length * self._chance.uniform(0.6, 1.2))
                + self._chance.randint(1, 8)
            ),
            layout="Reply with one text a line, and nothing else."
            if is_list
            else "Reply with that text only.",
        )
        return _Request(brief, prompt, shown)

    def _pick(self, brief: Brief, count: int) -> list[Example]:
        """Examples that agree in all their labels for the head, since the new row is given those."""
        if not (count and brief.examples):
            return []
        labels = set(self._chance.choice(brief.examples).labels[brief.head.name])
        alike = [example for example in brief.examples if set(example.labels[brief.head.name]) == labels]
        return self._chance.sample(alike, min(count, len(alike)))

    def _gather(self, requests: Sequence[_Request], replies: dict[str, str]) -> None:
        style = self._harvest.style
        for request in (request for request in requests if request.prompt in replies):
            reply, head, shown = replies[request.prompt], request.brief.head.name, request.shown
            texts = (
                [continued_text(request.opening, reply, style.typical_length)]
                if self._continues
                else listed_texts(reply)
            )
            groups = {example.group for example in shown}
            rows = [
                Example(
                    style.adopt(text),
                    {head: shown[0].labels[head] if shown else (request.brief.label,)},
                    group=next(iter(groups)) if len(groups) == 1 else None,
                    origin="generated",
                    parents=tuple(text_id(example.text) for example in shown),
                    method=self._tally.method,
                )
                for text in texts or [""]
            ]
            written = [(row, request.prompt) for row in rows]
            request.brief.wanted -= self._harvest.add_written(written, request.brief.wanted, self._tally)


def listed_texts(reply: str) -> list[str]:
    """One text a line, or a JSON list. A line that only introduces the list is left out."""
    body = _FENCE.sub("", without_thoughts(reply)).strip()
    lines = _json_strings(body) or [_unwrapped(line.strip()) for line in body.splitlines()]
    return [text for line in lines if (text := line.strip()) and not text.endswith((":", "："))]


def continued_text(opening: str, reply: str, typical_length: int) -> str:
    """The opening and what follows it, to the end of the line or of about as many sentences as are usual."""
    text = (opening + reply).strip().split("\n")[0]
    ends = [end for _, end in sentence_spans(text)]
    # The last sentence was probably cut short.
    whole = ends[:-1] or ends
    return (
        text[: next((end for end in whole if 2 * len(text[:end].split()) >= typical_length), whole[-1])]
        if ends
        else ""
    )


def _json_strings(body: str) -> list[str]:
    try:
        value = json.loads(_INTRODUCTION.sub("", body, count=1))
    except (ValueError, RecursionError):
        return []
    if isinstance(value, dict):
        value = next((inner for inner in value.values() if isinstance(inner, list)), None)
    items = (
        [item.get("text") if isinstance(item, dict) else item for item in value]
        if isinstance(value, list)
        else []
    )
    return [item for item in items if isinstance(item, str)]


def _unwrapped(line: str) -> str:
    line = _LIST_MARK.sub("", line, count=1)
    quoted = _QUOTED.fullmatch(line)
    return quoted[quoted.lastindex or 0] if quoted else line
