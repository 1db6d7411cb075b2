"""One request to a server with OpenAI's chat completions: the address, the key, retries and refusals."""

import json
import os
import random
import re
import threading
from typing import Any
from urllib.parse import urlsplit

import openai

from lexsmith.core.errors import InputError, PromptTooLongError
from lexsmith.language_models.completion import FILTERED, Completion, read_completion

ATTEMPTS = 6
LONGER_CONTEXT = "Raise the server's context length"
_LONGEST_PAUSE = 60.0
_PASSING_FAULTS = (408, 409, 429)
# The timeout is for a request of this size, and grows in proportion beyond it.
_USUAL_REPLY_TOKENS, _USUAL_PROMPT_CHARACTERS = 512, 8000
# The client adds headers from OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and others, which are for OpenAI alone.
_PLAIN_HEADERS = ("host", "content-length")

# Servers share no error codes, so their wordings are matched.
_FILTERED = re.compile(
    r"content[_ ]?(?:filter|policy|management)|responsibleai|invalid_prompt|inspection_failed"
)
_TOO_FEW_TOKENS = re.compile(r"could not finish the message|higher max_|max_\w*tokens.{0,40}below min")
_TOO_MANY_TOKENS = re.compile(r"max_\w*tokens.{0,60}(?:too large|at most|less than|exceed|valid range|<=)")
_OVERFLOW = re.compile(
    r"context[_ ](?:length|size|window|limit)|maximum (?:model|prompt) length|too many (?:input )?tokens"
    r"|(?:prompt|input|string)\b.{0,40}too long|reduce the length|input token.{0,40}exceed"
    r"|`inputs` (?:must|tokens)"
)
# What to try instead when a refusal names a setting. None leaves the setting out.
_CONCESSIONS: tuple[tuple[str, dict[str, Any]], ...] = (
    ("top_logprobs", {"top_logprobs": 5}),
    ("logprob", {"logprobs": None, "top_logprobs": None}),
    ("max_completion_tokens", {"max_tokens": None}),
    ("temperature", {"temperature": None}),
)


class Connection:
    def __init__(self, model: str, base_url: str | None, timeout: float, first_pause: float) -> None:
        if not 0 < timeout <= 86_400:
            raise InputError(f"--timeout {timeout}: give a number of seconds above 0 and within a day.")
        self.name = f"openai:{model}"
        self.url = _checked_url(base_url, self.name)
        self.stopping = threading.Event()
        self._model = model
        self._timeout = timeout
        self._first_pause = first_pause
        self._key_variable = key_variable(self.url)
        self._key = os.environ.get(self._key_variable, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(
                f"{self._key_variable} holds a space or a character that is not ASCII. Set it again."
            )
        self.refuses_long_prompts = is_openai(self.url)
        """Whether it is known that the server never cuts one instead."""
        on_this_machine = urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")
        self._client = openai.OpenAI(
            base_url=self.url,
            api_key=self._key or "none",
            timeout=timeout,
            max_retries=0,
            # Texts go to the server that was named: not where it redirects, nor through a proxy to localhost.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not on_this_machine,
                event_hooks={"request": [] if is_openai(self.url) else [self._replace_headers]},
            ),
        )
        self._concessions: dict[str, Any] = {}

    def loaded(self) -> list[Any]:
        """What the server lists under this name, or all that it lists: some answer to any name."""
        try:
            listed = json.loads(self._client.with_options(timeout=10).get("/models", cast_to=str))["data"]
            named = [model for model in listed if model["id"] == self._model]
            return [[model.get(key) for key in ("id", "root", "meta")] for model in named or listed]
        except (openai.OpenAIError, ValueError, LookupError, TypeError):
            return []

    def complete(
        self, prompt: str, max_tokens: int, wishes: dict[str, Any], attempts: int = ATTEMPTS
    ) -> Completion:
        """`wishes` are settings that are given up if the server refuses them."""
        # The client's own retries would miss an empty reply, and could not be interrupted.
        attempt, limited = 0, True
        given_up: dict[str, None] = {}
        while True:
            settings = {"max_tokens": max_tokens, **wishes}
            settings |= {name: value for name, value in self._concessions.items() if name in settings}
            pause = self._first_pause * 2**attempt * random.uniform(0.75, 1)
            try:
                if completion := read_completion(
                    self._post(prompt, settings | given_up, max_tokens, limited)
                ):
                    self._concessions = self._concessions | given_up
                    return completion._replace(text=self._without_key(completion.text))
                fault = "sent no chat completion"
            except openai.APITimeoutError:
                fault = "did not answer in time (see --timeout)"
            except openai.APIConnectionError:
                fault = "could not be reached"
            except openai.APIStatusError as error:
                status, explanation = error.status_code, self._without_key(error.response.text)
                fault = f"answered {status} ({' '.join(explanation.split())[:200]})"
                words = "" if status in _PASSING_FAULTS else " ".join(explanation.lower().split())
                overflow = status == 413 or _OVERFLOW.search(words)
                if _FILTERED.search(words):
                    return FILTERED
                if _TOO_FEW_TOKENS.search(words):
                    return Completion("", [], cut_short=True)
                if (
                    limited
                    and max_tokens > _USUAL_REPLY_TOKENS
                    and (overflow or _TOO_MANY_TOKENS.search(words))
                ):
                    # The prompt may fit, though not with so long a reply. Let the reply have what is left.
                    limited = False
                    continue
                if overflow:
                    self.refuses_long_prompts = True
                    raise PromptTooLongError(self.message(fault, LONGER_CONTEXT)) from None
                if self._concede(words, settings):
                    continue
                if status in (401, 403):
                    # Servers quote parts of a key that they refuse.
                    remedy = f"Put its key in {self._key_variable}"
                    raise InputError(self.message(f"answered {status}", remedy)) from None
                refused = status < 500 and status not in _PASSING_FAULTS
                if settings.get("response_format") and not given_up and (refused or attempt):
                    # A schema is refused in many ways, not all of which name it.
                    given_up = {"response_format": None}
                    continue
                if refused:
                    raise InputError(self.message(fault, "Check the model and --base-url")) from None
                asked = error.response.headers.get("retry-after", "")
                pause = max(pause, min(float(asked), _LONGEST_PAUSE)) if asked.isdecimal() else pause
            attempt += 1
            if attempt == attempts or self.stopping.wait(pause):
                raise InputError(
                    self.message(f"{fault} on {attempt} tries", "Run again to resume from the cache")
                )

    def message(self, fault: str, remedy: str) -> str:
        return f"{self.name}: the server at {self.url} {fault}. {remedy}."

    def _post(self, prompt: str, settings: dict[str, Any], max_tokens: int, limited: bool) -> str:
        body = {name: value for name, value in settings.items() if value is not None}
        if not limited:
            body.pop("max_tokens", None)
        elif "max_tokens" not in body:
            body["max_completion_tokens"] = max_tokens
        body |= {"model": self._model, "messages": [{"role": "user", "content": prompt}]}
        size = max(1, max_tokens / _USUAL_REPLY_TOKENS, len(prompt) / _USUAL_PROMPT_CHARACTERS)
        options: Any = {"timeout": self._timeout * size}
        return self._client.post("/chat/completions", body=body, cast_to=str, options=options)

    def _concede(self, words: str, settings: dict[str, Any]) -> bool:
        for word, change in _CONCESSIONS:
            untried = any(settings.get(name) not in (None, value) for name, value in change.items())
            if untried and word in words:
                self._concessions = self._concessions | change
                return True
        return False

    def _replace_headers(self, request: Any) -> None:
        kept = {name: request.headers[name] for name in _PLAIN_HEADERS if name in request.headers}
        request.headers.clear()
        request.headers.update(kept | {"content-type": "application/json", "user-agent": "lexsmith"})
        request.headers["authorization"] = f"Bearer {self._key or 'none'}"

    def _without_key(self, text: str) -> str:
        # Local servers take placeholders such as "no", which are also words.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def is_openai(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com")


def key_variable(url: str) -> str:
    """Each host has a variable of its own, so that one server never gets another's key."""
    if is_openai(url):
        return "OPENAI_API_KEY"
    host = (urlsplit(url).hostname or "").upper().replace("-", "__")
    return "LEXSMITH_API_KEY_" + re.sub(r"\W", "_", host)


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
    if not valid or re.search(r"[^!-~]|\\", base_url):
        raise InputError(f"--base-url is not an http or https address. Write it {example}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(
            f"--base-url must hold no password or query. Put the key in {key_variable(base_url)}."
        )
    return base_url.rstrip("/")
