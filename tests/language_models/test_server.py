import math
import threading
import time

import pytest
from scripted_server import reply, scripted_host

from lexsmith.core.errors import InputError
from lexsmith.language_models import server
from lexsmith.language_models.cache import cache_file
from lexsmith.language_models.choosing import choose
from lexsmith.language_models.opening import open_language_model

YES_NO = ("YES", "NO")
KEY = "sk-not-a-real-key-0123456789"


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXSMITH_CACHE", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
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


def test_a_reasoning_model_is_given_room_to_finish(host):
    host.script = lambda request: (
        reply("<think>Hm</think>No") if request["max_tokens"] > 500 else reply("<think>Hm", finish="length")
    )
    assert ask(host, ["?"])[0].choice == "NO"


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


def test_a_cut_prompt_is_an_error(host):
    host.script = lambda _: reply("Yes", prompt_tokens=2050)
    assert ask(host, ["The tenant pays. " * 500])[0].choice == "YES"
    with pytest.raises(InputError, match=r"counted 2,050 tokens .* the prompt was cut"):
        ask(host, ["The tenant pays. " * 2000])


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
