import math
import threading
import time

import pytest
from scripted_server import reply, scripted_host

from lexsmith.core.errors import InputError, PromptTooLongError
from lexsmith.language_models import connection, server
from lexsmith.language_models.cache import cache_file
from lexsmith.language_models.choosing import choose
from lexsmith.language_models.opening import open_language_model

YES_NO = ("YES", "NO")
KEY = "sk-not-a-real-key-0123456789"


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXSMITH_CACHE", str(tmp_path))
    monkeypatch.setenv("LEXSMITH_API_KEY_127_0_0_1", KEY)
    monkeypatch.setattr(server, "FIRST_PAUSE", 0.001)
    with scripted_host() as host:
        yield host


def ask(host, prompts, repeat=0, **options):
    return choose(open_language_model("openai:m", host.url, **options), prompts, YES_NO, repeat)


def test_without_log_probabilities_the_text_decides(host):
    host.script = lambda request: reply(request["prompt"])
    answers = ask(host, ["Yes.", "Yes, he knowingly did", "<think>no</think>YES", "Not sure", ""])
    assert [answer.choice for answer in answers] == ["YES", "YES", "YES", None, None]
    assert {answer.log_probabilities for answer in answers} == {None}


@pytest.mark.parametrize(
    ("text", "candidates", "choice", "probabilities"),
    [
        ("Yes", [{"Yes": 0.5, " YES": 0.1, "No": 0.2, "Not": 0.1}], "YES", (0.6, 0.2)),
        ("YES", [{"Y": 0.7, "NO": 0.2}, {"ES": 1}], "YES", (0.7, 0.2)),
        ("**No**", [{"**": 0.6, "Yes": 0.3}, {"No": 0.9, "Yes": 0.1}, {"**": 1}], "NO", (0.1, 0.9)),
        ("no</think>YES", [{"no": 1}, {"</think>": 1}, {"YES": 0.8, "NO": 0.1}], "YES", (0.8, 0.1)),
        ("It does", [{"It": 0.4, "Yes": 0.3, "No": 0.1}, {" does": 1}], "YES", (0.3, 0.1)),
        ("Not sure", [{"Not": 0.9, "No": 0.02, "Yes": 0.01}, {" sure": 1}], None, (0.01, 0.02)),
        ("Yes", [{"Yes": 0.9, "Sure": 0.1}], "YES", None),
    ],
)
def test_log_probabilities_are_read_where_the_answer_stands(host, text, candidates, choice, probabilities):
    host.script = lambda _: reply(text, candidates)
    (answer,) = ask(host, ["?"])
    assert answer.choice == choice
    assert answer.log_probabilities == (probabilities and pytest.approx(list(map(math.log, probabilities))))


def test_settings_that_the_server_refuses_are_dropped(host):
    def script(request):
        if "logprobs" in request:
            return 422, {"detail": "Unsupported fields: logprobs, top_logprobs"}
        if "max_tokens" in request:
            return 400, {"error": {"message": "Use 'max_completion_tokens' instead."}}
        return reply("No")

    host.script = script
    assert [answer.choice for answer in ask(host, ["a", "b"], concurrency=1)] == ["NO", "NO"]
    assert [request["prompt"] for request in host.requests].count("b") == 1


def thinker(style, needed):
    """Needs so many tokens to finish its thoughts, and shows them in one of the ways that servers do."""

    def script(request):
        done = request["max_tokens"] >= needed
        if style == "refusal" and not done:
            return 400, {"error": {"message": "Could not finish the message because max_tokens was reached."}}
        thoughts = {"tags": "<think>Hm", "closing tag": "Yes, let me see"}.get(style, "")
        text = (f"{thoughts}</think>\nNo" if thoughts else "No") if done else thoughts or None
        status, body = reply(text, finish="stop" if done else "length")
        if style == "field":
            body["choices"][0]["message"]["reasoning_content"] = "Hm"
        return status, body

    return script


@pytest.mark.parametrize("style", ["tags", "closing tag", "field", "hidden", "refusal"])
def test_a_thinking_model_is_given_room_to_finish(host, style):
    host.script = thinker(style, 1000)
    assert ask(host, ["?"])[0].choice == "NO"
    assert open_language_model("openai:m", host.url).generate(["?"], max_tokens=160) == ["No"]


def test_long_thoughts_get_more_room_and_endless_ones_end_the_run(host):
    host.script = thinker("tags", 20_000)
    assert ask(host, ["long"])[0].choice == "NO"
    host.script = thinker("tags", 10**6)
    for _ in range(2):
        with pytest.raises(InputError, match="still thinking"):
            ask(host, ["endless"])


def test_a_talkative_model_is_not_taken_for_a_thinking_one(host):
    host.script = lambda _: reply("Yes, because the", finish="length")
    assert [answer.choice for answer in ask(host, list("abcd"))] == ["YES"] * 4
    assert len(host.requests) == 5


@pytest.mark.parametrize(
    "blocked", [(400, {"error": {"code": "content_filter"}}), reply("Yes", finish="content_filter")]
)
def test_a_filtered_prompt_is_a_reported_abstention(host, caplog, blocked):
    host.script = lambda request: blocked if request["prompt"] == "murder" else reply("Yes")
    answers = ask(host, ["theft", "murder"])
    assert [(answer.choice, answer.filtered) for answer in answers] == [("YES", False), (None, True)]
    assert "1 of 2 prompts: the content filter" in caplog.text


SCHEMA = {"type": "object", "properties": {"fair": {"type": "boolean"}}}


def ask_json(host, *prompts):
    return open_language_model("openai:m", host.url, concurrency=1).generate_json(prompts, SCHEMA)


@pytest.mark.parametrize("refusal", [None, 400, 422, 500])
def test_json_comes_back_with_or_without_the_servers_help(host, refusal):
    def script(request):
        if refusal and "response_format" in request:
            return refusal, {"error": "not supported"}
        return reply('<think>{"fair": true}</think>Here:\n```json\n{"fair": false}\n```')

    host.script = script
    assert [each.value for each in ask_json(host, "a", "b")] == [{"fair": False}] * 2
    assert host.requests[0]["response_format"]["json_schema"]["schema"] == SCHEMA
    assert ("response_format" in host.requests[-1]) == (refusal is None)
    assert '"fair"' in host.requests[-1]["prompt"]


def test_json_that_is_cut_short_says_so(host):
    host.script = lambda _: reply('{"flags": [{"fair": true}, {"fa', finish="length")
    (cut,) = ask_json(host, "a")
    assert (cut.value, cut.cut_short) == (None, True)


@pytest.mark.parametrize(
    "message",
    [
        "This model's maximum context length is 4096 tokens. However, you requested 9000 tokens.",
        "the request exceeds the available context size, try increasing it",
        "prompt is too long: 250000 tokens > 200000 maximum",
        "'max_tokens' or 'max_completion_tokens' is too large. The maximum context length is 4096 tokens.",
    ],
)
def test_an_overflow_is_told_from_a_reply_allowance_that_does_not_fit(host, message):
    host.script = lambda request: (400, {"error": message}) if "max_tokens" in request else reply("{}")
    assert ask_json(host, "fits")[0].value == {}
    host.script = lambda _: (400, {"error": message})
    for asking in (lambda: ask_json(host, "does not"), lambda: ask(host, ["?"])):
        with pytest.raises(PromptTooLongError):
            asking()


def test_passing_faults_are_retried(host):
    responses = iter(
        [(429, {}), (500, {}), (200, {"choices": []}), reply(None), (200, "<html>"), reply("Yes")]
    )
    host.script = lambda _: next(responses)
    assert ask(host, ["?"])[0].choice == "YES"


@pytest.mark.parametrize("fault", [(429, {}), (500, {}), (200, {"choices": []})])
def test_a_lasting_fault_stops_the_run_and_keeps_its_work(host, fault):
    prompts = list("abcdef")
    host.script = lambda request: fault if request["prompt"] == "d" else reply("Yes")
    with pytest.raises(InputError, match="on 6 tries"):
        ask(host, prompts, concurrency=1)
    host.script, host.requests = lambda _: reply("No"), []
    assert [answer.choice for answer in ask(host, prompts)] == ["YES"] * 3 + ["NO"] * 3
    assert len(host.requests) == 3


def test_a_silent_server_times_out(host):
    host.script = lambda _: time.sleep(0.2) or reply("Yes")
    host.handle_error = lambda *_: None
    with pytest.raises(InputError, match="did not answer in time"):
        ask(host, ["?"], timeout=0.02)


@pytest.mark.parametrize("kept", [4096, 2050])
@pytest.mark.parametrize("words", [2060, 8000])
def test_a_cut_prompt_is_an_error_however_little_is_cut(host, kept, words):
    def script(request):
        tokens = 2 * len(request["prompt"].split())
        return reply("Yes", prompt_tokens=tokens if tokens <= 4096 else kept)

    host.script = script
    model = open_language_model("openai:m", host.url)
    fitting = ["pay " * length for length in (1025, 2000, 1500, 300)]
    assert {answer.choice for answer in choose(model, fitting, YES_NO)} == {"YES"}
    with pytest.raises(PromptTooLongError, match=rf"counted {kept:,} tokens .* the prompt was cut"):
        choose(model, ["pay " * words], YES_NO)


def test_few_prompts_are_checked_for_a_cut_and_a_placeholder_count_is_no_cut(host):
    prompts = [f"{number} " + "pay " * 300 for number in range(40)]
    host.script = lambda request: reply("Yes", prompt_tokens=len(request["prompt"].split()))
    ask(host, prompts)
    assert len(host.requests) == 41
    host.script = lambda _: reply("Yes", prompt_tokens=1000)
    assert {answer.choice for answer in ask(host, prompts, repeat=1)} == {"YES"}


def test_requests_overlap_up_to_the_limit(host):
    together, inside, most = threading.Barrier(3, timeout=20), [], []

    def script(request):
        inside.append(request)
        together.wait()
        most.append(len(inside))
        inside.remove(request)
        return reply(request["prompt"])

    host.script = script
    prompts = [str(number) for number in range(12)]
    assert open_language_model("openai:m", host.url, concurrency=3).generate(prompts, max_tokens=2) == prompts
    assert max(most) == 3


def test_a_repeat_or_another_loaded_model_is_asked_again(host):
    host.script = lambda _: reply("Yes")
    for repeat in (0, 0, 1, 1):
        ask(host, ["?", "?"], repeat)
    assert len(host.requests) == 2
    host.loaded = "second.gguf"
    ask(host, ["?"])
    assert len(host.requests) == 3


@pytest.mark.parametrize("status", [400, 401, 500])
def test_the_key_reaches_the_server_and_nothing_else(host, caplog, status):
    host.script = lambda request: reply(request["key"])
    assert KEY not in ask(host, ["echo"])[0].reply
    host.script = lambda request: (status, {"error": request["key"]})
    with pytest.raises(InputError) as failure:
        ask(host, ["fail"])
    assert host.requests[0]["key"] == f"Bearer {KEY}"
    assert KEY not in str(failure.value) + caplog.text + cache_file().read_text("latin-1")


def test_what_is_meant_for_openai_or_another_host_is_not_sent(host, monkeypatch):
    monkeypatch.delenv("LEXSMITH_API_KEY_127_0_0_1")
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer secret\nX-Team: secret")
    monkeypatch.setenv("LEXSMITH_API_KEY_LOCALHOST", "secret")
    host.script = lambda _: (401, {})
    with pytest.raises(InputError, match="Put its key in LEXSMITH_API_KEY_127_0_0_1"):
        ask(host, ["?"])
    assert len(host.headers_seen) == 2 and "secret" not in str(host.headers_seen)


@pytest.mark.parametrize(
    ("url", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://eu.api.openai.com/v1", "OPENAI_API_KEY"),
        ("http://api.openai.com/v1", "LEXSMITH_API_KEY_API_OPENAI_COM"),
        ("https://api.openai.com.my-firm.example/v1", "LEXSMITH_API_KEY_API_OPENAI_COM_MY__FIRM_EXAMPLE"),
    ],
)
def test_each_host_has_its_own_key(url, variable):
    assert connection.key_variable(url) == variable


def test_a_redirect_is_not_followed(host):
    host.script = lambda _: (307, {}, [("location", f"{host.url}/elsewhere")])
    with pytest.raises(InputError, match="answered 307"):
        ask(host, ["?"])
    assert len(host.requests) == 1


def test_there_is_no_default_address(host, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", host.url)
    for url in (
        None,
        host.url.removeprefix("http://"),
        host.url.replace("//", "//me:secret@"),
        host.url + "?secret",
    ):
        with pytest.raises(InputError, match="--base-url") as failure:
            open_language_model("openai:m", url)
        assert "secret" not in str(failure.value)
