"""A chat service on loopback, whose webhooks answer as a test tells them to."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    path: str
    headers: Message
    body: dict
    status: int | None


class Chat(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Webhook)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        # The next answers, each a status, headers and a body. After them it takes every call.
        self.answers = []
        # A path with "hung" in it is not answered until this is set.
        self.released = threading.Event()

    @property
    def shown(self):
        return [call.body["content"] for call in self.calls if call.status == 204]


class _Webhook(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.calls.append(Call(self.path, self.headers, {}, None))
        self.server.released.wait()

    def do_POST(self):
        chat, sent = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        chat.calls.append(call := Call(self.path, self.headers, sent, None))
        if "hung" in self.path:
            chat.released.wait()
        call.status, headers, body = chat.answers.pop(0) if chat.answers else (204, {}, "")
        with suppress(OSError):
            self.send_response(call.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def chat_service():
    with Chat() as chat:
        threading.Thread(target=chat.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield chat
        finally:
            chat.released.set()
            chat.shutdown()
