import os

import pytest
from running_workbench import CHROMIUM, Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by the tests, which each make their own documents and tasks."""
    with Server(tmp_path_factory.mktemp("workspace")) as running:
        yield running


@pytest.fixture
def client(server):
    return server.client


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("LEXSMITH_REQUIRE_BROWSER") else pytest.skip)(
            "chromium is not on PATH"
        )
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, server):
    """Opens a tab, signed in. A script error, a breach of policy or another host fails the test."""
    context, faults = browser.new_context(base_url=server.url, viewport={"width": 1280, "height": 800}), []
    context.request.post("/app/session", data={"token": server.token})
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
    context.on("request", lambda request: server.url in request.url or faults.append(request.url))

    def visit(address):
        page = context.new_page()
        page.goto(f"/#/{address}")
        page.wait_for_selector("main h1")
        return page

    yield visit
    context.close()
    assert faults == []
