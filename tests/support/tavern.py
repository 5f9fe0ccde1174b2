"""A small board on loopback that misbehaves when told to. An operator describes its engine."""

import html
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

ENGINE = r"""
name = "tavern"
markup = "html"

[addresses]
patterns = ['^(?P<root>[^?#]*/)tale/(?P<topic>\d+)']
topic = "{root}tale/{topic}"
post = "{root}tale/{topic}#{post}"
page = "{root}tale/{topic}?leaf={page}"
reply = "{root}tell/{topic}"

[login]
html = "form.door"

[posting]
login = "{root}door"
text = "words"
wait = 10
longest = 3000
flood = 'p.no /Wait (\d+)/'
too_long = 'p.no /Too long/'

[[views]]
post = "article.telling"
body = ".words"
id = '@id /^(\d+)$/'
author = ".teller"
account = "a.teller @data-id"
member = "a.teller"
time = "time @datetime"
title = "h1"
links = "link[rel=canonical] @href"
number = "nav b"
pager = "nav a"
end = "footer"
"""
ACCOUNTS = {"Gwen": 1, "Alice": 2, "Bob": 3, "Cyd": 4, "Passer": 5, "Dicebot": 6}
PASSWORD = "three knocks"
DOOR = (
    '<title>Door</title><form class="door"><input name="who"><input type="password" name="knock">'
)
QUILL = '<title>Tell</title><form><textarea name="words"></textarea></form>'


@dataclass
class Telling:
    id: int
    author: str
    account: int | None
    body: str
    time: str = ""

    def __str__(self):
        name = html.escape(self.author)
        teller = f'<span class="teller">{name}</span>'
        if self.account:
            teller = f'<a class="teller" data-id="{self.account}">{name}</a>'
        time = f'<time datetime="{self.time}"></time>' if self.time else ""
        words = f'<div class="words">{self.body}</div>'
        return f'<article class="telling" id="{self.id}">{teller}{time}{words}</article>'


@dataclass
class Tavern:
    base: str = ""
    per_page: int = 3
    tales: dict = field(default_factory=dict)
    robots: str = ""
    # Given a path, it may give a status, headers and a body to answer with instead.
    instead: object = None
    # Given a path and what is sent to it, it may do the same.
    instead_of_taking: object = None
    members_only: bool = False
    # Whether a post is joined to the one before it, if that is by the same author.
    merges: bool = False
    # Seconds between the bytes of an answer.
    drip: float = 0
    cookie: str = "in=1"
    sent: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    ids: count = field(default_factory=lambda: count(1))

    def url(self, tale=1):
        return f"{self.base}/tale/{tale}"

    def post(self, author, *paragraphs, tale=1, **given):
        body = "".join(f"<p>{each}</p>" for each in paragraphs)
        fields = {"account": ACCOUNTS.get(author), "body": body} | given
        self.tales.setdefault(tale, []).append(telling := Telling(next(self.ids), author, **fields))
        return telling

    def page(self, number=None, tale=1):
        posts = self.tales[tale]
        pages = -(-len(posts) // self.per_page)
        number = number or pages
        shown = posts[(number - 1) * self.per_page :][: self.per_page]
        pager = "".join(
            f"<b>{n}</b>" if n == number else f'<a href="{self.url(tale)}?leaf={n}">{n}</a>'
            for n in sorted({1, number, pages})
        )
        head = f'<head><link rel="canonical" href="{self.url(tale)}"></head>'
        body = f"<h1>The Cells</h1><nav>{pager}</nav>{''.join(map(str, shown))}<footer></footer>"
        return f"<!doctype html><html>{head}<body>{body}</body></html>" if shown else ""

    def asked(self):
        """The pages that were asked for since the last time, with their answers' statuses."""
        asked = [(path, status) for path, status, _ in self.requests if path != "/robots.txt"]
        self.requests.clear()
        return asked

    def take(self, path, body):
        self.sent.append((path, body))
        if self.instead_of_taking and (answer := self.instead_of_taking(path, body)):
            return answer
        fields = {name: value for name, [value] in parse_qs(body).items()}
        if "words" in fields:
            self.tell(fields["words"], int(path.rpartition("/")[2]))
            return 303, {"Location": self.url()}, ""
        if fields.get("knock") == PASSWORD:
            return 303, {"Location": self.url(), "Set-Cookie": f"{self.cookie}; HttpOnly"}, ""
        return 200, {}, DOOR

    def tell(self, words, tale=1):
        if self.merges and (last := self.tales[tale][-1]).author == "Dicebot":
            last.body += f"<hr>{words}"
        else:
            self.post("Dicebot", body=words, tale=tale)

    def answer(self, path, headers):
        if self.instead and (answer := self.instead(path)):
            return answer
        if path == "/robots.txt":
            return (200 if self.robots else 404), {}, self.robots
        is_in = headers["Cookie"] == self.cookie
        if path == "/door" or (not is_in and (self.members_only or path.startswith("/tell/"))):
            return 200, {}, DOOR
        if path.startswith("/tell/"):
            return 200, {}, QUILL
        parts = urlsplit(path)
        tale, number = int(parts.path.rpartition("/")[2]), parse_qs(parts.query).get("leaf", [1])[0]
        if not (page := self.page(int(number), tale) if tale in self.tales else ""):
            return 404, {}, "No such tale."
        tag = f'"{sha256(page.encode()).hexdigest()[:16]}"'
        return (304, {}, "") if headers["If-None-Match"] == tag else (200, {"ETag": tag}, page)


@contextmanager
def tavern(instance):
    board = Tavern()
    (instance / "engines").mkdir(parents=True, exist_ok=True)
    (instance / "engines" / "tavern.toml").write_text(ENGINE)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            # The reader may have given up.
            with suppress(ConnectionError):
                self.give(*board.answer(self.path, self.headers))

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            self.give(*board.take(self.path, body))

        def give(self, status, headers, text):
            board.requests.append((self.path, status, self.headers))
            body = text.encode() if isinstance(text, str) else text
            self.send_response(status)
            usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
            for name, value in (usual | headers).items():
                self.send_header(name, value)
            self.end_headers()
            while board.drip and body:
                self.wfile.write(body[:1])
                body = body[1:]
                time.sleep(board.drip)
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        board.base = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield board
        finally:
            server.shutdown()
            thread.join()
