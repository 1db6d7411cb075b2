"""The workbench on a long contract, under load and when full: python -m benchmarks.workbench_speed

It starts its own server on loopback, and drives headless Chromium.
"""

import argparse
import itertools
import json
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.public_data import DATA
from lexsmith.documents.read import read_documents
from lexsmith.tables.tables import read_table
from lexsmith.workbench.workspace import DATABASE

# By its folder, since a dependency installs a package that is also called `tests`.
sys.path.append(str(Path(__file__).parents[1] / "tests"))
from running_workbench import CHROMIUM, Server, add_document, add_task, answer, keep_busy, label_next

CONTRACTS = DATA / "contracts"
WORDS_ON_300_PAGES = 150_000
SMALL_CONTRACTS = ("common_paper_pilot_agreement.docx", "maintenance_imagewaresystemsinc.pdf")
COPIED_CONTRACT = "common_paper_professional_services_agreement.docx"
WAVES = 4
MANY_CONTRACTS, MANY_ROWS = 1000, 100_000

# From a key to the frame after the one that shows its effect.
PRESS = """async ([key, selector, text]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const started = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    while (selector && document.querySelector(selector).textContent !== text) await frame();
    await frame();
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - started;
}"""
# From a change of address to the frame after the one that shows the screen.
OPEN = """async ([address, selector]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const started = performance.now();
    document.querySelector("main").replaceChildren();
    location.hash = `#/${address}`;
    while (!document.querySelector(selector)) await frame();
    await frame();
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - started;
}"""


def long_contract():
    """No public contract is that long, so this joins them all, and repeats some."""
    paragraphs, words = [], 0
    for document in itertools.cycle(read_documents([CONTRACTS], [])):
        for paragraph in document.paragraphs:
            text = document.text[paragraph.start : paragraph.end].split()
            paragraphs.append(" ".join(text))
            if (words := words + len(text)) >= WORDS_ON_300_PAGES:
                return "\n\n".join(paragraphs)
    raise SystemExit(f"There are no contracts in {CONTRACTS}.")


def print_page_times(server, task):
    text, started = long_contract(), time.perf_counter()
    document = add_document(server.client, text)
    print(f"Upload and review: {time.perf_counter() - started:.1f} s")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto(server.address)
        page.wait_for_selector(".drop")
        started = time.perf_counter()
        page.goto(f"{server.url}/#/documents/{document}")
        page.wait_for_selector(".glance")
        print(f"Open its overview: {time.perf_counter() - started:.1f} s")
        opening = page.evaluate(OPEN, [f"documents/{document}/text", ".paper [aria-current]"])
        print(f"Open its text: {opening / 1000:.1f} s")
        sentences, notes = (page.locator(selector).count() for selector in ("[data-sentence]", ".flags li"))
        print(f"{sentences:,} sentences, {notes} notes")
        print_median("Next flag", [page.evaluate(PRESS, ["j"]) for _ in range(30)])
        print_median(
            "Accept, until saved", [page.evaluate(PRESS, ["a", ".saving", "✓ Saved"]) for _ in range(30)]
        )
        page.goto(f"{server.url}/#/tasks/{task}")
        print_label_times(page)


def print_label_times(page):
    times = []
    for number in range(30):
        page.wait_for_selector(".sentence p:not(.muted)")
        times.append(page.evaluate(PRESS, ["12"[number % 2]]))
        page.wait_for_timeout(200)
    print_median("Label, until the next row shows", times)


def print_median(name, milliseconds):
    print(f"{name}: median {statistics.median(milliseconds):.0f} ms, slowest {max(milliseconds):.0f} ms")


def print_load(server, task):
    files = [(name, (CONTRACTS / name).read_bytes()) for name in SMALL_CONTRACTS]
    document, spent, memory = add_document(server.client, files[0][1], files[0][0]), [], []
    for _ in range(WAVES):
        spent += keep_busy(server, task, document, files, rounds=2)
        memory.append(f"{server.megabytes():.0f}")
    print(f"20 clients: {len(spent)} operations, no failure. Memory after each wave: {', '.join(memory)} MB")
    for kind in dict(spent):
        print_median(kind, [1000 * seconds for each, seconds in spent if each == kind])


def accept_everything(client, document):
    """Returns the redline."""
    path = f"/app/documents/{document}"
    deal = answer(client.get(f"{path}/deal"))
    for ask in deal["asks"]:
        decision = ask | ask["decision"] | {"side": deal["side"], "state": "accepted", "comment": "Please?"}
        answer(client.put(f"{path}/decision", json=decision))
    return client.get(f"{path}/redline/file").content


def fill(folder):
    """One contract is reviewed, and its record copied. Half of the rows are labelled."""
    table = read_table(DATA / "terms_of_service" / "train.csv")
    pairs = itertools.cycle(zip(table.strings("text"), table.strings("label"), strict=True))
    rows = [
        {"text": f"{n}. {text}", "label": label if n % 2 else None, "document": f"Contract {n // 100}"}
        for n, (text, label) in zip(range(MANY_ROWS), pairs, strict=False)
    ]
    with Server(folder) as server:
        content = (CONTRACTS / COPIED_CONTRACT).read_bytes()
        first = add_document(server.client, content, "0.docx", side="Customer")
        document = add_document(server.client, accept_everything(server.client, first), "1.docx", after=first)
        accept_everything(server.client, document)
        task = add_task(server.client, sorted(set(table.strings("label"))), json.dumps(rows), "rows.json")
    with closing(sqlite3.connect(folder / DATABASE)) as database, database:
        for number in range(1, MANY_CONTRACTS):
            copy = database.execute("INSERT INTO documents (name) VALUES (?)", [f"{number}.docx"]).lastrowid
            database.execute("UPDATE documents SET series = id WHERE id = ?", [copy])
            for table_name in ("reviews", "deals"):
                query = f"SELECT * FROM {table_name} WHERE document = ?"
                _, *values = database.execute(query, [document]).fetchone()
                database.execute(f"INSERT INTO {table_name} VALUES (?{', ?' * len(values)})", [copy, *values])
    return document, task


def print_full_workspace():
    with tempfile.TemporaryDirectory() as folder:
        document, task = fill(Path(folder))
        with Server(Path(folder), downloads=True) as server, sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
            page.goto(server.address)
            page.wait_for_selector(".drop")
            screens = {
                "A contract's overview": (f"documents/{document}", ".glance"),
                "Its text": (f"documents/{document}/text", ".paper [aria-current]"),
                "Its redline": (f"documents/{document}/redline", ".marked-up"),
                "Its changes": (f"documents/{document}/changes", ".changes"),
                "The contracts": ("documents?words=", ".portfolio td"),
                "A search that finds them all": ("documents?words=the+agree", ".hit"),
                "A playbook": ("playbooks/customer", "td b"),
                "All rows": (f"tasks/{task}/rows", ".rows td"),
                "The tasks": ("tasks", "textarea"),
                "A search of all rows": (f"tasks/{task}/rows?words=arbitration", ".rows td"),
                "The labels": (f"tasks/{task}/labels", "td b"),
                "The models": ("models", ".figure"),
                "The next row to label": (f"tasks/{task}", ".sentence p:not(.muted)"),
            }
            rounds = [[page.evaluate(OPEN, screen) for screen in screens.values()] for _ in range(5)]
            print(f"With {MANY_CONTRACTS:,} contracts and {MANY_ROWS:,} rows")
            for name, times in zip(screens, zip(*rounds, strict=True), strict=True):
                print_median(name, times)
            print_label_times(page)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="Time each screen of a full workspace instead.")
    if parser.parse_args().full:
        return print_full_workspace()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), downloads=True) as server:
        rows = (DATA / "terms_of_service" / "unlabeled.csv").read_bytes()
        task = add_task(server.client, ["yes", "no"], rows, "rows.csv")
        for number in range(40):
            label_next(server.client, task, ("yes", "no")[number % 2])
        print(f"A task of {answer(server.client.get(f'/app/tasks/{task}'))['rows']:,} rows")
        print_page_times(server, task)
        return print_load(server, task)


if __name__ == "__main__":
    main()
