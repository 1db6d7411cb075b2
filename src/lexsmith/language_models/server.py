"""The `openai:` back end: any server with OpenAI's chat completions."""

import json
import os
import random
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar
from urllib.parse import urlsplit

import openai

from lexsmith.core.errors import InputError
from lexsmith.core.language_model import Answer
from lexsmith.language_models.choosing import REPLY_TOKENS
from lexsmith.language_models.completion import Completion, read_completion

ATTEMPTS = 6
FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60.0
_THINKING_TOKENS = 2048
_MOST_CONCURRENT = 256
_PASSING_FAULTS = (408, 409, 429)
_LONGER_CONTEXT = "Raise the server's context length"

# What to try instead when a server's refusal names a setting. None leaves the setting out.
_CONCESSIONS: tuple[tuple[str, dict[str, Any]], ...] = (
    ("top_logprobs", {"top_logprobs": 5}),
    ("logprob", {"logprobs": None, "top_logprobs": None}),
    ("max_completion_tokens", {"max_tokens": None}),
    ("temperature", {"temperature": None}),
)

T = TypeVar("T")


class Server:
    deterministic = False
    shares_prefixes = False

    def __init__(
        self, model: str, base_url: str | None, concurrency: int, timeout: float, temperature: float = 0.0
    ) -> None:
        if not 1 <= concurrency <= _MOST_CONCURRENT:
            raise InputError(f"--concurrency {concurrency}: give a number from 1 to {_MOST_CONCURRENT}.")
        if not 0 < timeout <= 86_400:
            raise InputError(f"--timeout {timeout}: give a number of seconds above 0 and within a day.")
        self.name = f"openai:{model}"
        self._model = model
        self._url = _checked_url(base_url, self.name)
        self._concurrency = concurrency
        self._temperature = temperature
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError("OPENAI_API_KEY holds a space or a character that is not ASCII. Set it again.")
        on_this_machine = urlsplit(self._url).hostname in ("localhost", "127.0.0.1", "::1")
        self._client = openai.OpenAI(
            base_url=self._url,
            api_key=self._key or "none",
            timeout=timeout,
            max_retries=0,
            # Texts go to the server that was named: not where it redirects, nor through a proxy to localhost.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not on_this_machine),
        )
        self._concessions: dict[str, Any] = {}
        self._reply_tokens = REPLY_TOKENS
        self._stopping = threading.Event()

    @cached_property
    def version(self) -> str:
        """Some servers answer to any name, so what they list as loaded is part of the version."""
        try:
            listed = json.loads(self._client.with_options(timeout=10).get("/models", cast_to=str))["data"]
            named = [model for model in listed if model["id"] == self._model]
            loaded = [[model.get(key) for key in ("id", "root", "meta")] for model in named or listed]
        except (openai.OpenAIError, ValueError, LookupError, TypeError):
            loaded = []
        return json.dumps(
            [self._url, self._model, loaded, *filter(None, [self._temperature])], sort_keys=True
        )

    def generate_each(self, prompts: Sequence[str], max_tokens: int, seed: int) -> Iterator[tuple[int, str]]:
        """The seed is not sent: some servers refuse one."""
        return self._each(prompts, lambda prompt: self._complete(prompt, max_tokens, {}).text)

    def score_each(self, prompts: Sequence[str], choices: Sequence[str]) -> Iterator[tuple[int, Answer]]:
        return self._each(prompts, lambda prompt: self._choose(prompt, choices))

    def _choose(self, prompt: str, choices: Sequence[str]) -> Answer:
        weights = {"logprobs": True, "top_logprobs": 20}
        allowance = self._reply_tokens
        completion = self._complete(prompt, allowance, weights)
        if completion.still_thinking and allowance < _THINKING_TOKENS:
            self._reply_tokens = _THINKING_TOKENS
            completion = self._complete(prompt, _THINKING_TOKENS, weights)
        return completion.answer(choices)

    def _each(self, prompts: Sequence[str], ask: Callable[[str], T]) -> Iterator[tuple[int, T]]:
        """After a failure nothing new is sent, and the answers under way are still handed over."""
        self._stopping.clear()
        waiting = enumerate(prompts)
        running: dict[Future[T], int] = {}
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
                self._stopping.set()
        if failure:
            raise failure

    def _complete(self, prompt: str, max_tokens: int, extra: dict[str, Any]) -> Completion:
        # The client's own retries would miss an empty reply, and could not be interrupted.
        attempt = 0
        while True:
            settings = {"temperature": self._temperature or 0, "max_tokens": max_tokens, **extra}
            settings |= {name: value for name, value in self._concessions.items() if name in settings}
            pause = FIRST_PAUSE * 2**attempt * random.uniform(0.75, 1)
            try:
                if completion := read_completion(self._post(prompt, settings, max_tokens)):
                    self._check_whole(prompt, completion)
                    return completion._replace(text=self._without_key(completion.text))
                fault = "sent no chat completion"
            except openai.APITimeoutError:
                fault = "did not answer in time (see --timeout)"
            except openai.APIConnectionError:
                fault = "could not be reached"
            except openai.APIStatusError as error:
                explanation = " ".join(self._without_key(error.response.text).split())
                if self._concede(explanation, settings):
                    continue
                fault = f"answered {error.status_code} ({explanation[:200]})"
                if error.status_code in (401, 403):
                    # Servers quote parts of a key that they refuse.
                    raise self._failure(f"answered {error.status_code}", "Check OPENAI_API_KEY") from None
                if error.status_code < 500 and error.status_code not in _PASSING_FAULTS:
                    remedy = _LONGER_CONTEXT if "context" in explanation else "Check the model and --base-url"
                    raise self._failure(fault, remedy) from None
                asked = error.response.headers.get("retry-after", "")
                pause = max(pause, min(float(asked), _LONGEST_PAUSE)) if asked.isdecimal() else pause
            attempt += 1
            if attempt == ATTEMPTS or self._stopping.wait(pause):
                raise self._failure(f"{fault} on {attempt} tries", "Run again to resume from the cache")

    def _post(self, prompt: str, settings: dict[str, Any], max_tokens: int) -> str:
        body = {name: value for name, value in settings.items() if value is not None}
        if "max_tokens" not in body:
            body["max_completion_tokens"] = max_tokens
        body |= {"model": self._model, "messages": [{"role": "user", "content": prompt}]}
        return self._client.post("/chat/completions", body=body, cast_to=str)

    def _concede(self, explanation: str, settings: dict[str, Any]) -> bool:
        for word, change in _CONCESSIONS:
            untried = any(settings.get(name) not in (None, value) for name, value in change.items())
            if untried and word in explanation.lower():
                self._concessions = self._concessions | change
                return True
        return False

    def _check_whole(self, prompt: str, completion: Completion) -> None:
        # No context is this short: a smaller count is a placeholder, or leaves out a cached prefix.
        if completion.prompt_tokens >= 64 and completion.prompt_tokens < (fewest := _fewest_tokens(prompt)):
            raise self._failure(
                f"counted {completion.prompt_tokens:,} tokens of a prompt that has at least {fewest:,}, "
                "so the prompt was cut",
                _LONGER_CONTEXT,
            )

    def _failure(self, fault: str, remedy: str) -> InputError:
        return InputError(f"{self.name}: the server at {self._url} {fault}. {remedy}.")

    def _without_key(self, text: str) -> str:
        # Local servers take placeholders such as "no", which are also words.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _fewest_tokens(prompt: str) -> int:
    """A lower bound for any tokenizer: a token per word, or per three Chinese characters."""
    return len(re.findall(r"[\u3400-\u9fff]{1,3}|[^\W\u3400-\u9fff]+", prompt)) * 9 // 10


def _checked_url(base_url: str | None, name: str) -> str:
    example = "as in --base-url http://localhost:8080/v1"
    if not base_url:
        raise InputError(f"{name} needs the server's address, {example}. There is no default.")
    try:
        parts = urlsplit(base_url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    # The value is not quoted, as it may hold a key.
    if not valid or re.search(r"[^!-~]", base_url):
        raise InputError(f"--base-url is not an http or https address. Write it {example}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError("--base-url must hold no password or query. Put the key in OPENAI_API_KEY.")
    return base_url.rstrip("/")
