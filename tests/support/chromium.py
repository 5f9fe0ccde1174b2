"""People at real browsers."""

import json
import os
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.programs import need

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}


@contextmanager
def chromium():
    program = os.environ.get("PBP_CHROMIUM") or need(
        "chromium", "chromium-browser", "google-chrome"
    )
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


class Person:
    def __init__(self, browser, url, viewport=PHONE, **options):
        allowed = ["clipboard-read", "clipboard-write"]
        self.context = browser.new_context(viewport=viewport, permissions=allowed, **options)
        self.page, self.faults = self.context.new_page(), []
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on("console", self._note)
        self.page.goto(url)

    def _note(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _shown(self, locator):
        return locator.filter(visible=True).first

    def field(self, label):
        return self._shown(self.page.get_by_label(label))

    def fill(self, label, words):
        self.field(label).fill(words)

    def choose(self, label, value):
        self._shown(self.page.get_by_role("combobox", name=label)).select_option(str(value))

    def tick(self, *labels):
        for label in labels:
            self._shown(self.page.get_by_role("checkbox", name=label)).check()

    def unfold(self, words):
        summary = self._shown(self.page.locator("summary", has_text=words))
        if not summary.evaluate("summary => summary.parentNode.open"):
            summary.click()

    def press(self, words):
        """For a button that sends its form."""
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)
        with self.page.expect_navigation():
            self._shown(self.page.get_by_role("button", name=words)).click()
        assert not self.page.locator(".error").all_inner_texts()

    def go(self, words):
        with self.page.expect_navigation():
            self._shown(self.page.get_by_role("link", name=words)).click()

    def copy(self, words):
        self._shown(self.page.get_by_role("button", name=words)).click()
        self.sees("Copied")
        return self.page.evaluate("navigator.clipboard.readText()")

    def sees(self, words):
        expect(self.page.locator("main")).to_contain_text(words)

    def will_draw(self, game, seat, wish):
        """The page keeps one nonce for as long as a seal stands, so one can be left for it."""
        kept = [f"pbp nonce {game.id} {seat}", json.dumps(game.rigged(seat, wish))]
        self.page.evaluate("([name, value]) => localStorage.setItem(name, value)", kept)
