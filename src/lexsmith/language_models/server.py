"""The `openai:` back end: many prompts at once, room for thoughts, and a watch for prompts that are cut."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cached_property
from itertools import islice
from typing import Any

from lexsmith.core.errors import InputError, PromptTooLongError
from lexsmith.language_models.cache import Result
from lexsmith.language_models.choosing import REPLY_TOKENS
from lexsmith.language_models.completion import Completion
from lexsmith.language_models.connection import LONGER_CONTEXT, Connection
from lexsmith.language_models.parsing import closes_unopened_thought

FIRST_PAUSE = 0.5
_MOST_CONCURRENT = 256
_THINKING_TOKENS = (2048, 8192, 32_768)
_SMALL_TALK = "Reply with the one word OK."
# No context is shorter: a smaller count is a placeholder, or leaves out a cached prefix.
_LEAST_TRUE_COUNT = 64
# Half of the shortest context in use. Ollama cuts to half.
_LEAST_CUT_COUNT = 256
_PADDING_WORDS = 32
_WORD = re.compile(r"[\u3400-\u9fff]{1,4}|[^\W\u3400-\u9fff][^\s\u3400-\u9fff]*")
_LIKELY_TOKEN = re.compile(r"[A-Za-z]{1,8}|\S")


class Server:
    deterministic = False
    shares_prefixes = False

    def __init__(
        self, model: str, base_url: str | None, concurrency: int, timeout: float, temperature: float = 0.0
    ) -> None:
        if not 1 <= concurrency <= _MOST_CONCURRENT:
            raise InputError(f"--concurrency {concurrency}: give a number from 1 to {_MOST_CONCURRENT}.")
        self._connection = Connection(model, base_url, timeout, FIRST_PAUSE)
        self.name = self._connection.name
        self._concurrency = concurrency
        self._temperature = temperature
        self._room_to_think = 0
        self._thinks_unseen: bool | None = None
        self._known_whole = (0, 0)
        """The likely and the counted tokens of the longest prompt that was shown to arrive whole."""
        self._counts_tokens = True
        self._probing = threading.Lock()

    @cached_property
    def version(self) -> str:
        server = self._connection
        return json.dumps([server.url, self.name, server.loaded(), self._temperature], sort_keys=True)

    def generate_each(
        self, prompts: Sequence[str], max_tokens: int, seed: int, schema: Mapping[str, Any] | None = None
    ) -> Iterator[tuple[int, Result]]:
        """The seed is not sent: some servers refuse one."""
        form = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema, "strict": True}}

        def write(prompt: str) -> Result:
            written = self._complete(prompt, max_tokens, {"response_format": form} if schema else {})
            return Result(written.text, cut_short=written.cut_short, filtered=written.filtered)

        return self._each(prompts, write)

    def score_each(self, prompts: Sequence[str], choices: Sequence[str]) -> Iterator[tuple[int, Result]]:
        def choose(prompt: str) -> Result:
            written = self._complete(prompt, REPLY_TOKENS, {"logprobs": True, "top_logprobs": 20})
            answer = written.answer(choices)
            return Result(
                written.text, answer.choice, answer.log_probabilities, written.cut_short, written.filtered
            )

        return self._each(prompts, choose)

    def _each(self, prompts: Sequence[str], ask: Callable[[str], Result]) -> Iterator[tuple[int, Result]]:
        """After a failure nothing new is sent, and the answers under way are still handed over."""
        self._connection.stopping.clear()
        waiting = enumerate(prompts)
        running: dict[Future[Result], int] = {}
        failure = None
        with ThreadPoolExecutor(self._concurrency) as pool:
            try:
                while True:
                    free = 0 if failure else self._concurrency - len(running)
                    running |= {pool.submit(ask, prompt): index for index, prompt in islice(waiting, free)}
                    if not running:
                        break
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        index = running.pop(future)
                        if error := future.exception():
                            failure = failure or error
                        else:
                            yield index, future.result()
            finally:
                self._connection.stopping.set()
        if failure:
            raise failure

    def _complete(self, prompt: str, max_tokens: int, wishes: dict[str, Any]) -> Completion:
        """`max_tokens` is for the reply proper. A model that turns out to think gets more."""
        wishes = {"temperature": self._temperature or 0, **wishes}
        room = self._room_to_think
        while True:
            completion = self._connection.complete(prompt, max_tokens + room, wishes)
            self._refuse_if_cut(prompt, completion.prompt_tokens)
            if completion.cut_short and not completion.shows_thinking and self._thinks_without_opening_tag():
                completion = completion._replace(text="")
            more = next((tokens for tokens in _THINKING_TOKENS if tokens > room), None)
            if not (completion.cut_short and completion.shows_thinking and more):
                return completion
            self._room_to_think, room = _THINKING_TOKENS[0], more

    def _thinks_without_opening_tag(self) -> bool:
        """Where the chat template opens the thought, only a finished reply shows that it was one."""
        with self._probing:
            if self._thinks_unseen is None:
                finished = self._probe(_SMALL_TALK, _THINKING_TOKENS[0])
                self._thinks_unseen = bool(finished and closes_unopened_thought(finished.text))
            return self._thinks_unseen

    def _refuse_if_cut(self, prompt: str, counted: int) -> None:
        if counted < _LEAST_TRUE_COUNT or not self._counts_tokens:
            return
        # No tokenizer joins words, nor on average more than a few Chinese characters.
        if counted < (fewest := len(_WORD.findall(prompt))):
            fault = f"counted {counted:,} tokens of a prompt that has at least {fewest:,}"
        elif counted >= _LEAST_CUT_COUNT and self._count_is_capped(prompt, counted):
            fault = f"counted {counted:,} tokens of a prompt, and no more of a longer one"
        else:
            return
        raise PromptTooLongError(self._connection.message(f"{fault}, so the prompt was cut", LONGER_CONTEXT))

    def _count_is_capped(self, prompt: str, counted: int) -> bool:
        """A server cuts all long prompts to one length, so padding leaves a cut prompt's count alone."""
        likely = len(_LIKELY_TOKEN.findall(prompt))
        with self._probing:
            longest, most = self._known_whole
            if self._connection.refuses_long_prompts or (likely <= longest and counted < most):
                return False
            padded = self._probe(prompt + " and" * _PADDING_WORDS, 1)
            if not (padded and padded.prompt_tokens):
                return False
            if abs(padded.prompt_tokens - counted) > _PADDING_WORDS // 4:
                spare = _PADDING_WORDS if padded.prompt_tokens > counted else 0
                self._known_whole = max(longest, likely + spare), max(most, counted + spare)
                return False
            short = self._probe(_SMALL_TALK, 1)
            self._counts_tokens = not (short and short.prompt_tokens == counted)
            return self._counts_tokens

    def _probe(self, prompt: str, max_tokens: int) -> Completion | None:
        try:
            return self._connection.complete(prompt, max_tokens, {"temperature": 0}, attempts=2)
        except InputError:
            return None
