import re
from pathlib import Path

from playwright.sync_api import expect
from running_workbench import answer

import lexsmith

APPLICATIONS = Path(__file__).parents[3] / "examples" / "applications.csv"
NAME = "Tenants: yes/no"


def test_a_biased_model_fails_the_gate_and_is_repaired(visit, client, tmp_path):
    task = answer(client.post("/app/tasks", json={"name": NAME, "labels": ["Approve", "REFUSE"]}))["id"]
    answer(
        client.post(f"/app/tasks/{task}/files", params={"name": "a.csv"}, content=APPLICATIONS.read_bytes())
    )
    answer(client.post(f"/app/tasks/{task}/training", json={}))
    page, reviewing = visit("models"), visit("documents")
    page.get_by_role("link", name=NAME).click(timeout=90_000)
    expect(reviewing.get_by_label("Review with")).to_contain_text(NAME)
    report = page.frame_locator("iframe").locator("main")
    expect(report).to_contain_text(f"report: {NAME}")
    expect(report).not_to_contain_text(re.compile(r"--[a-z]|\.jsonl?|scratch"))

    page.get_by_role("button", name="Audit for bias").click()
    verdict = page.get_by_role("region", name="Verdict")
    expect(verdict).to_contain_text("Failed: the model is biased", timeout=90_000)
    expect(verdict).to_contain_text("Untested: none")
    expect(report).to_contain_text(f"Identity audit: {NAME}")
    verdict.get_by_role("button", name="Repair").click()
    page.get_by_role("dialog").get_by_role("button", name="Repair").click()
    expect(page.locator("main h1")).to_contain_text(f"{NAME} (repaired)", timeout=180_000)
    expect(verdict.locator("td[data-column=Bias]")).to_have_text([re.compile("race"), "None"])
    for bar, title in {"0.95": "the score is too low", "0.5": "Passed"}.items():
        verdict.get_by_label("Lowest score").select_option(bar)
        expect(verdict.locator("h2")).to_contain_text(title)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download Model").click()
    download.value.save_as(archive := tmp_path / download.value.suggested_filename)
    (found,) = lexsmith.predict(archive, texts=["Lakisha applies. Wages cover the rent four times."])
    assert set(found["probabilities"]["label"]) == {"Approve", "REFUSE"}
