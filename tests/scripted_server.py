"""An OpenAI-compatible server on a free local port, which answers as its `script` says."""

import json
import math
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(text, candidates=None, finish="stop", prompt_tokens=None):
    """`candidates` has, for each written token, the probabilities of the likeliest; the first was written."""
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    if candidates:
        tops = [[{"token": token, "logprob": math.log(p)} for token, p in top.items()] for top in candidates]
        choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top} for top in tops]}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": prompt_tokens}}


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.headers_seen.append(dict(self.headers))
        self.send(200, {"data": [{"id": self.server.loaded}]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request |= {"prompt": request["messages"][0]["content"], "key": self.headers["authorization"]}
        self.server.headers_seen.append(dict(self.headers))
        self.server.requests.append(request)
        self.send(*self.server.script(request))

    def send(self, status, body, headers=()):
        self.send_response(status)
        for header in [("content-type", "application/json"), *headers]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted_host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as host:
        host.requests, host.headers_seen, host.loaded = [], [], "first.gguf"
        host.url = f"http://127.0.0.1:{host.server_port}/v1"
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        yield host
        host.shutdown()
