"""A browser without scripts: it follows links, and sends forms as they stand."""

import html
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from selectolax.lexbor import LexborHTMLParser
from werkzeug.datastructures import MultiDict
from werkzeug.test import TestResponse

from pbp.web import create_app


@dataclass
class Form:
    fields: MultiDict = field(default_factory=MultiDict)
    buttons: dict = field(default_factory=dict)
    # By name: the values of which one is chosen, those of which any are ticked, and typed fields.
    options: MultiDict = field(default_factory=MultiDict)
    ticks: MultiDict = field(default_factory=MultiDict)
    typed: dict = field(default_factory=dict)


class _Forms(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.forms, self.open, self.select, self.words = [], None, None, ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.forms.append(Form())
        elif tag == "input" and "name" in attrs and attrs["type"] != "file":
            if attrs["type"] not in ("checkbox", "radio") or "checked" in attrs:
                self.forms[-1].fields.add(attrs["name"], attrs["value"])
            self._note_input(self.forms[-1], attrs)
        elif tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and self.select:
            self.forms[-1].options.add(self.select, attrs["value"])
            if "selected" in attrs or self.select not in self.forms[-1].fields:
                self.forms[-1].fields[self.select] = attrs["value"]
        elif tag in ("button", "textarea") and self.forms and attrs.get("type") != "button":
            self.open, self.words = attrs, ""

    def _note_input(self, form, attrs):
        if attrs["type"] in ("checkbox", "radio"):
            (form.ticks if attrs["type"] == "checkbox" else form.options).add(
                attrs["name"], attrs["value"]
            )
        elif attrs["type"] != "hidden":
            form.typed[attrs["name"]] = attrs

    def handle_data(self, data):
        self.words += data

    def handle_endtag(self, tag):
        if tag == "select":
            self.select = None
        elif tag in ("button", "textarea") and self.open is not None:
            name, form = self.open.get("name"), self.forms[-1]
            if tag == "button":
                form.buttons[self.words.strip()] = {name: self.open["value"]} if name else {}
            elif name:
                form.fields[name] = self.words.removeprefix("\n")
                form.typed[name] = self.open
            self.open = None


def forms_on(page):
    return _Forms(page.text).forms


def error_on(page):
    found = re.search(r'class="error"[^>]*>([^<]*)', page.text)
    return html.unescape(found[1]) if found else ""


def shown(page):
    """All that a person reads or hears of a page's HTML."""
    tree = LexborHTMLParser(page)
    for unread in tree.css("script, style, code:not(.badge)"):
        unread.decompose()
    spoken = ("aria-label", "placeholder", "alt", "title")
    labels = [node.attrs[name] or "" for name in spoken for node in tree.css(f"[{name}]")]
    return "\n".join([tree.root.text(separator="\n"), *labels])


def blocks_on(page):
    return [
        html.unescape(text) for text in re.findall(r"<textarea readonly[^>]*>([^<]*)", page.text)
    ]


class _Page(TestResponse):
    @property
    def text(self):
        """With each signed line in one piece, so that a search finds it. `data` has its bold."""
        return re.sub('<b class="signed">([^<]*)</b>', r"\1", self.get_data(as_text=True))


class Browserless:
    def __init__(self, host, app=None):
        self.base, self.app = host.settings.base, app or create_app(host)
        self.client = self.app.test_client()
        self.client.response_wrapper = _Page

    def get(self, url):
        return self.client.get(url if "://" in url else self.base + url, follow_redirects=True)

    def enter(self, game, seat, path=""):
        page = self.get(f"/k/{game.tokens[seat]}")
        return self.get(f"/t/{game.id}{path}") if path else page

    def send(self, page, fields):
        return self.client.post(page.request.url, data=fields, follow_redirects=True)

    def submit(self, page, button, typed=None):
        form, pressed = next(
            (form, pressed)
            for form in forms_on(page)
            for words, pressed in form.buttons.items()
            if words.startswith(button)
        )
        for name, value in ((typed or {}) | pressed).items():
            assert name in form.fields or f'name="{name}"' in page.text, name
            form.fields.setlist(name, value if isinstance(value, list) else [value])
        return self.send(page, form.fields)
