import json
import threading
import time
from contextlib import closing, suppress

import httpx
import psutil
import toy_data
from document_files import lines, write_pdf
from running_workbench import Server, add_document, add_task, answer, keep_busy, label_next, numbered_rows

from lexsmith.workbench.workspace import Workspace

WITHOUT_TRAIN = """
from importlib.machinery import PathFinder
find, absent = PathFinder.find_spec, ("torch", "transformers", "peft", "accelerate", "optuna")
PathFinder.find_spec = lambda name, *rest: None if name in absent else find(name, *rest)
"""
CONTRACT = "The Customer may terminate this Agreement at any time. The Vendor shall pay the fees."


def test_labels_survive_a_kill_and_training_dies_with_the_server(tmp_path):
    acknowledged, enough = [], threading.Event()

    def label_until_killed(tab):
        with server.new_client() as client, suppress(httpx.TransportError):
            for _ in range(100):
                acknowledged.append(label_next(client, task, "other", tab)["id"])
                if len(acknowledged) >= 30:
                    enough.set()

    with Server(tmp_path) as server:
        rows = [*toy_data.rows(40), *({"text": text} for text in numbered_rows(500).split("\n"))]
        task = add_task(server.client, ["overruling", "other"], json.dumps(rows), "rows.json")
        tabs = [threading.Thread(target=label_until_killed, args=[tab]) for tab in "abc"]
        for tab in tabs:
            tab.start()
        assert enough.wait(60)
        answer(server.client.post(f"/app/tasks/{task}/training", json={}))
        (trainer,) = psutil.Process(server.process.pid).children()
        server.process.kill()
        killed = time.monotonic()
        for tab in tabs:
            tab.join()
    with suppress(psutil.NoSuchProcess):
        # A zombie has ended, but in a container nothing may collect it.
        while trainer.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < killed + 20, "The training process outlived the server."
            time.sleep(0.05)
    assert list(tmp_path.glob("scratch/*/order.json"))
    assert not list(tmp_path.glob("scratch/*/outcome.json"))
    with closing(Workspace(tmp_path)) as workspace:
        stored = {each.row for side in (False, True) for each in workspace.rows.examples(task, side)}
        assert stored >= set(acknowledged)
        assert list((tmp_path / "scratch").iterdir()) == []


def test_the_web_extra_alone_reviews_labels_and_trains(tmp_path):
    with Server(tmp_path, prelude=WITHOUT_TRAIN) as server:
        client = server.client
        document = add_document(client, CONTRACT)
        assert client.get(f"/app/documents/{document}/export/html").status_code == 200
        answer(client.post("/api/v1/predict", json={"texts": [CONTRACT]}))
        rows = [row | {"label": None} if n >= 100 else row for n, row in enumerate(toy_data.rows(140))]
        task = add_task(client, ["overruling", "other"], json.dumps(rows), "rows.json")
        assert answer(client.post(f"/app/tasks/{task}/queue", json={"tab": "a"}))[0]["why"] == "uncertain"
        assert answer(client.get(f"/app/tasks/{task}/curve"))["points"]
        answer(client.post(f"/app/tasks/{task}/training", json={}))
        while (job := answer(client.get("/app/job")))["state"] == "running":
            time.sleep(0.2)
        assert (job["state"], job["error"]) == ("done", None)


def test_twenty_clients_at_once(server, client, tmp_path):
    write_pdf(tmp_path / "a.pdf", lines(CONTRACT))
    files = [("a.pdf", (tmp_path / "a.pdf").read_bytes()), ("a.txt", CONTRACT)]
    task, document = add_task(client, ["yes", "no"], numbered_rows(500)), add_document(client, CONTRACT)
    keep_busy(server, task, document, files, rounds=2)
    warm = server.megabytes()
    keep_busy(server, task, document, files, rounds=3)
    assert answer(client.get(f"/app/tasks/{task}"))["labelled"] == 100
    assert server.megabytes() < warm + 40
