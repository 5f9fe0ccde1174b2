"""Firefox and WebKit as Debian builds them, driven by a few WebDriver commands."""

import base64
import json
import os
import socket
import time
from contextlib import contextmanager
from subprocess import PIPE
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.programs import free_port, need, running, wait_for_port

CONTROL = "\ue009"


class DriverError(Exception):
    pass


class Browser:
    """`command` takes a command's name in Marionette, its path in WebDriver, and its arguments."""

    def __init__(self, command):
        self.command = command

    def go(self, url):
        self.command("Navigate", "url", url=url)

    def run(self, script):
        return self.command("ExecuteScript", "execute/sync", script=f"return {script}", args=[])

    def until(self, script):
        for _ in range(200):
            try:
                if found := self.run(script):
                    return found
            except DriverError:
                pass  # The page was being replaced.
            time.sleep(0.1)
        raise AssertionError(f"{script} never held on: {self.run('document.body.innerText')}")

    def sees(self, words):
        self.until(f"document.body.innerText.includes({json.dumps(words)})")

    def click(self, selector, words=""):
        self.until("!document.querySelector('[aria-busy=true]')")
        element = self._find(selector, words)
        self.command("ElementClick", f"element/{element}/click", id=element)

    def type(self, selector, keys):
        element = self._find(selector, "")
        self.command("ElementSendKeys", f"element/{element}/value", id=element, text=keys)

    def screenshot(self):
        return base64.b64decode(self.command("TakeScreenshot", "screenshot"))

    def _find(self, selector, words):
        found = self.until(
            f"[...document.querySelectorAll({json.dumps(selector)})].find((each) => "
            f"each.getClientRects().length && each.textContent.includes({json.dumps(words)}) "
            "&& !each.scrollIntoView({block: 'center'}))"
        )
        return next(iter(found.values()))


@contextmanager
def firefox(folder):
    port = free_port()
    settings = {"marionette.port": port, "network.dns.disabled": True}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(to)});" for name, to in settings.items())
    (folder / "user.js").write_text("\n".join(lines))
    program = [
        need("firefox-esr", "firefox"),
        "--headless",
        "--marionette",
        "--profile",
        str(folder),
    ]
    with running(program, env=os.environ | {"HOME": str(folder)}):
        wait_for_port(port)
        with socket.create_connection(("127.0.0.1", port)) as line, line.makefile("rb") as answers:

            def read():
                size = b"".join(iter(lambda: answers.read(1) or b":", b":"))
                return json.loads(answers.read(int(size)))

            def command(name, path, **arguments):
                asked = json.dumps([0, 1, f"WebDriver:{name}", arguments]).encode()
                line.sendall(b"%d:%s" % (len(asked), asked))
                _, _, error, result = read()
                if error:
                    raise DriverError(error["message"])
                return result.get("value")

            read()
            command("NewSession", "")
            yield Browser(command)


@contextmanager
def _screen():
    with running(
        [need("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"], stdout=PIPE, text=True
    ) as server:
        yield f":{server.stdout.readline().strip()}"


@contextmanager
def webkit(folder):
    port, opener = free_port(), build_opener(ProxyHandler({}))
    program = [need("WebKitWebDriver"), f"--port={port}"]

    def ask(path, arguments=None, method=None):
        body = json.dumps(arguments).encode() if arguments else None
        try:
            with opener.open(
                Request(f"http://127.0.0.1:{port}/{path}", body, method=method)
            ) as answer:
                return json.load(answer)["value"]
        except HTTPError as error:
            raise DriverError(json.load(error)["value"]) from None

    with (
        _screen() as screen,
        running(program, env=os.environ | {"HOME": str(folder), "DISPLAY": screen}),
    ):
        wait_for_port(port)
        session = "session/" + ask("session", {"capabilities": {}})["sessionId"]
        try:
            yield Browser(lambda name, path, **arguments: ask(f"{session}/{path}", arguments))
        finally:
            ask(session, method="DELETE")
