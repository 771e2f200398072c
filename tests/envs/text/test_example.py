"""The language-model example, against a server on loopback that speaks OpenAI's protocol."""

import json
import runpy
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples" / "language_model.py"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, answer = self.server.answers.pop(0) if self.server.answers else reply("wait 9 days")
        data = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        """Keep quiet."""


def reply(text):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}}]}


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers = [], []
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1/")
        monkeypatch.setenv("OPENAI_API_KEY", "test-key")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("time.sleep", lambda _: None)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["example", "--model", "tiny", *arguments])
        runpy.run_path(str(EXAMPLE), run_name="__main__")

    return run


def test_it_plays_a_game_past_a_busy_server_and_an_empty_reply(server, run, capsys):
    server.answers += [(429, "busy"), reply(None), reply("Order: upgrade mine")]
    run("--against", "idle", "--memory", "1", "--parameters", '{"temperature": 0}')
    # The last two calls wait for the mine, and then for the end.
    assert capsys.readouterr().out.endswith("outcome +1 after 4 calls, 1 refused\n")
    path, key, body = server.requests[3]
    assert (path, key) == ("/v1/chat/completions", "Bearer test-key")
    assert (body["model"], body["temperature"]) == ("tiny", 0)
    assert [(one["role"], one["content"].split()[0]) for one in body["messages"]] == [
        ("system", "RULES"),
        ("user", "Refused:"),
        ("assistant", "Order:"),
        ("user", "Ordered:"),
    ]


@pytest.mark.parametrize(
    ("answer", "message"),
    [((401, "wrong key"), 'answered 401: "wrong key"'), ((200, {}), "not answer with a chat")],
)
def test_a_servers_fault_ends_it_with_one_line(server, run, answer, message):
    server.answers.append(answer)
    with pytest.raises(SystemExit, match=message):
        run()


def test_it_has_no_default_server(server, run, monkeypatch, capsys):
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(SystemExit):
        run()
    assert "required: --url" in capsys.readouterr().err
