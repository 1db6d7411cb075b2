"""A real `lexsmith serve` on a free loopback port, a browser for it, and clients that keep it busy."""

import itertools
import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)

_SERVE = "from lexsmith.cli.main import main; main()"
_NUMBERS = itertools.count(1)


class Server:
    def __init__(self, workspace, token="", prelude="", hub=None, downloads=False):
        """Unless it `downloads`, it has only the encoders in the cache `hub`."""
        self.workspace = workspace
        offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(hub or workspace / "no encoders")}
        options = ["--workspace", str(workspace), "--port", "0", "--no-browser"]
        self.process = subprocess.Popen(
            [sys.executable, "-c", f"{prelude}\n{_SERVE}", "serve", *options],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"LEXSMITH_TOKEN": token} | ({} if downloads else offline),
        )
        self.address = self.process.stdout.readline().split()[-1]
        self.url, _, printed = self.address.partition("/?token=")
        self.url, self.token = self.url.rstrip("/"), token or printed
        self.client = self.new_client()

    def new_client(self, headers=None):
        headers = {"Authorization": f"Bearer {self.token}"} if headers is None else headers
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.terminate()
        self.process.communicate(timeout=30)


def answer(response):
    assert response.status_code == 200, response.text
    return response.json()


def add_document(client, content, name=None, **options):
    """By default under a name of its own, lest it be taken for a version of another."""
    name = name or f"contract {next(_NUMBERS)}.txt"
    return answer(client.post("/app/documents", params={"name": name, **options}, content=content))["id"]


def add_task(client, labels, content, name="rows.txt"):
    task = answer(client.post("/app/tasks", json={"name": "A task", "labels": labels}))["id"]
    answer(client.post(f"/app/tasks/{task}/files", params={"name": name}, content=content))
    return task


def label_next(client, task, label, tab="only"):
    row = answer(client.post(f"/app/tasks/{task}/queue", json={"tab": tab}))[0]
    labelled = {"label": label, "revision": row["revision"]}
    return answer(client.put(f"/app/tasks/{task}/rows/{row['id']}", json=labelled))


def numbered_rows(count):
    choose = random.Random(0)
    words = "fees notice goods term audit rent data court price stock licence staff".split()
    return "\n".join(f"Clause {n} is on {' and '.join(choose.sample(words, 3))}." for n in range(count))


def keep_busy(server, task, document, files, rounds, clients=20):
    """Each client predicts, reviews, opens a document and labels. Returns each request's kind and time."""

    def work(number):
        spent = []
        with server.new_client() as client:
            for name, content in itertools.islice(itertools.cycle(files), number, number + rounds):
                requests = {
                    "predict": ("POST", "/api/v1/predict", {"json": {"texts": ["Acme may end it."] * 20}}),
                    "review": ("POST", "/api/v1/review", {"params": {"name": name}, "content": content}),
                    "open": ("GET", f"/app/documents/{document}", {}),
                }
                for kind, (method, path, options) in requests.items():
                    response = client.request(method, path, **options)
                    answer(response)
                    spent.append((kind, response.elapsed.total_seconds()))
                started = time.perf_counter()
                label_next(client, task, "yes" if number % 2 else "no", tab=str(number))
                spent.append(("label", time.perf_counter() - started))
        return spent

    with ThreadPoolExecutor(clients) as pool:
        return [entry for spent in pool.map(work, range(clients)) for entry in spent]
