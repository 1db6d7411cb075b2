import socket

import pytest
from running_workbench import Server, add_document, answer

from lexsmith import InputError
from lexsmith.workbench.server.access import JSON_BYTES, UPLOAD_BYTES, Access
from lexsmith.workbench.server.serve import serve


@pytest.mark.parametrize(
    "options", [{"host": "0.0.0.0"}, {"host": "::"}, {"host": ""}, {"allow_host": "a.test"}]
)
def test_listening_elsewhere_needs_a_token(tmp_path, monkeypatch, options):
    monkeypatch.delenv("LEXSMITH_TOKEN", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It tried to listen."))
    with pytest.raises(InputError, match="needs a token"):
        serve(tmp_path / "workspace", **options)
    with pytest.raises(InputError, match="16 or more"):
        serve(tmp_path / "workspace", token="short", **options)
    assert not (tmp_path / "workspace").exists()


def test_a_port_in_use_is_named(server, tmp_path):
    with pytest.raises(InputError, match=r"Cannot listen on 127\.0\.0\.1, port \d+"):
        serve(tmp_path / "workspace", port=server.client.base_url.port)


@pytest.mark.parametrize(
    ("header", "on_loopback", "elsewhere"),
    [
        ("localhost:8750", True, True),
        ("[::1]:8750", True, True),
        ("192.0.2.7:8750", False, True),
        ("Legal.test", False, True),
        ("other.test", False, False),
        ("127.0.0.1.other.test", False, False),
        ("localhost@other.test", False, False),
        ("", False, False),
    ],
)
def test_which_host_names_are_known(header, on_loopback, elsewhere):
    assert Access().knows_host(header) == on_loopback
    assert Access("0.0.0.0", "x" * 16, ["legal.test"]).knows_host(header) == elsewhere


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    before = answer(client.get("/app/tasks"))
    assert client.get("/app/tasks", headers=headers).status_code == 403
    assert client.post("/app/tasks", json={"name": "x"}, headers=headers).status_code == 403
    assert answer(client.get("/app/tasks")) == before


def test_without_the_token_only_the_empty_page_and_the_built_in_models_answer(server):
    with server.new_client({}) as stranger:
        for path in ("/app/documents", "/app/settings", "/app/models/contracts/archive"):
            assert stranger.get(path).status_code == 401
        assert stranger.post("/app/session", json={"token": "wröng"}).status_code == 403
        assert "script-src 'self'" in stranger.get("/").headers["Content-Security-Policy"]
        assert {each["id"] for each in answer(stranger.get("/api/v1/models"))} == {"contracts", "overruling"}
        answer(stranger.post("/api/v1/predict", json={"texts": ["a"]}))
        assert stranger.post("/api/v1/predict", json={"model": "1", "texts": ["a"]}).status_code == 401
        assert stranger.post("/api/v1/review?model=1", content="The Vendor shall pay.").status_code == 401


def test_the_printed_address_signs_in_and_signing_out_ends_the_session(server):
    with server.new_client({}) as browser:
        browser.get("/?token=not-the-token-at-all")
        assert browser.get("/app/tasks").status_code == 401
        assert browser.get(server.address).headers["Location"] == "/"
        answer(browser.get("/app/tasks"))
        assert server.token not in browser.cookies.values()
        answer(browser.delete("/app/session"))
        assert browser.get("/app/tasks").status_code == 401


def test_a_token_of_the_users_own_is_not_printed_and_guards_everything(tmp_path):
    with Server(tmp_path, "a-token-for-the-tests") as server, server.new_client({}) as stranger:
        assert "token" not in server.address
        assert {stranger.get(path).status_code for path in ("/api/v1/models", "/openapi.json")} == {401}
        answer(server.client.get("/api/v1/models"))


def test_a_body_past_the_limit_is_refused_and_not_kept(server, client):
    declared = client.post("/api/v1/predict", content=b" " * (JSON_BYTES + 1))
    megabytes = (b"x" * 10**6 for _ in range(UPLOAD_BYTES // 10**6 + 1))
    streamed = client.post("/app/documents", content=megabytes)
    assert (declared.status_code, streamed.status_code) == (413, 413)
    assert "50 MB" in streamed.json()["error"]
    assert list((server.workspace / "scratch").iterdir()) == []


def test_a_file_name_is_only_shown(server, client):
    document = add_document(client, "The Vendor shall pay the fees.", '../../é"sca\r\npe.txt')
    assert answer(client.get(f"/app/documents/{document}"))["name"] == 'é"sca pe.txt'
    disposition = client.get(f"/app/documents/{document}/export/xlsx").headers["Content-Disposition"]
    assert disposition == "attachment; filename*=UTF-8''%C3%A9%22sca%20pe%20%28reviewed%29.xlsx"
    assert list(server.workspace.parent.rglob("*pe.txt")) == []


def test_a_model_is_never_a_path(client, toy_model):
    assert client.post("/api/v1/predict", json={"model": str(toy_model), "texts": ["a"]}).status_code == 404
