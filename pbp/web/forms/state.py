"""Drawing forms, so that a refused one comes back with its error and all that was typed.

A form is drawn first as it would be for a newcomer to the page. Its `_terms` are a digest of
that, and its `_was` holds short marks of each field's name and first value. So when it is sent,
the host can tell whether its reader saw what now holds, and which fields they changed themselves.
"""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import count
from typing import Any

from flask import g, request
from markupsafe import Markup

from pbp.receipts.entry import Entry
from pbp.table import Refusal
from pbp.table.rules import Rules
from pbp.web.forms.fields import OWN, request_from
from pbp.web.forms.joined_forms import Fields, beside, joined

_MARK = 6
_UNSEEN = {*OWN, "action", "seal", "nonce", "seen", "start_code"} - {"import"}
_ASIDE = re.compile("<!--aside-->.*?<!--/aside-->", re.DOTALL)


def digest(*parts: object, length: int = 8) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:length]


def _mark(name: str, value: str) -> str:
    return digest(str(name), str(value).replace("\r\n", "\n"), length=_MARK)


def _name_mark(name: str) -> str:
    return digest(str(name), length=_MARK)


def _box_mark(name: str, value: str, *, ticked: bool) -> str:
    return _mark(name, f"{ticked} {value}")


@dataclass(frozen=True)
class DrawnForm:
    body: Markup
    terms: str
    was: str


@dataclass
class Filled:
    """A submitted form's values, and which of them its reader changed."""

    fields: Fields
    # The fields that it still has, and those of them that its reader changed.
    names: set[str] = field(default_factory=set)
    changed: list[str] = field(default_factory=list)
    # Whether any field differs from what is stored.
    differs: bool = False
    # The fields that its reader left alone and that are now drawn otherwise, with their values.
    renewed: dict[str, list[str]] = field(default_factory=dict)
    # Whether its preview is of the renewed fields, and so not of what was sent.
    is_previewed_anew: bool = False

    def value(self, name: str, first: str) -> str:
        if name not in self.fields:
            self._renew(name, [first] if first else [])
            return first
        typed = self.fields.getlist(name)[-1]
        self.names.add(name)
        self.differs |= _mark(name, typed) != _mark(name, first)
        if _mark(name, typed) in self._was:
            self._renew(name, [first])
            return first
        self.changed.append(name)
        return typed

    def checked(self, name: str, value: str, *, first: bool) -> bool:
        ticked = value in self.fields.getlist(name)
        self.names.add(name)
        self.differs |= ticked != first
        if self._was and _box_mark(name, value, ticked=not ticked) not in self._was:
            if ticked != first:
                others = [each for each in self.as_drawn().getlist(name) if each != value]
                self._renew(name, others + [value] * first)
            return first
        self.changed.append(name)
        return ticked

    def as_drawn(self) -> Fields:
        fields = self.fields.copy()
        for name, values in self.renewed.items():
            fields.setlist(name, values)
        return fields

    def _renew(self, name: str, values: list[str]) -> None:
        if values != self.fields.getlist(name):
            self.renewed[name] = values

    def newer(self, name: str, first: str) -> str:
        clash = name in self.changed and _mark(name, first) not in self._was
        return first if clash and self._was else ""

    def words(self) -> Iterator[tuple[str, str]]:
        """Give the name and text of each field into which the reader typed words."""
        for name, value in self.fields.items(multi=True):
            is_words = value.strip() and not value.isdigit() and value not in ("true", "false")
            left_alone = {_mark(name, value), _box_mark(name, value, ticked=True)} & self._was
            if is_words and not left_alone and name not in _UNSEEN and not name.startswith("_"):
                yield name, value

    def orphans(self) -> list[str]:
        """Give the words that were typed into fields that the page no longer has."""
        gone = {name for name in self.fields if _name_mark(name) in self._was} - self.names
        return [text for name, text in self.words() if name in gone]

    @cached_property
    def _was(self) -> set[str]:
        was = self.fields.get("_was", "")
        return {was[at : at + _MARK] for at in range(0, len(was), _MARK)}


@dataclass
class Forms:
    # Whether nobody will see this page, so that a notice must wait for the next.
    is_unseen: bool = False
    refusal: str = ""
    # The lines of the entries that the sender of a refused form had not seen.
    since: list[Entry] = field(default_factory=list)
    # Sent with every form of this page, so that a double click is known for one.
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    current: str = ""
    hidden: Mapping[str, Any] = field(default_factory=dict)
    drawn: set[str] = field(default_factory=set)
    # Of the form that was sent, as it now stands: its terms, and its preview's digest.
    terms: str | None = None
    shown: str | None = None
    _prefix: str = ""
    _about: tuple[object, ...] = ()
    # While a form is drawn as new: the marks of its fields.
    _marks: list[str] | None = None
    # While a form is drawn as its reader left it.
    _filled: Filled | None = None

    joined = staticmethod(joined)

    @cached_property
    def _pressed(self) -> Filled:
        return Filled(request.form)

    @cached_property
    def _beside(self) -> dict[str, Filled]:
        return {name: Filled(fields) for name, fields in beside().items()}

    @property
    def changed(self) -> list[str]:
        """The fields of the sent form that its reader changed."""
        return self._pressed.changed

    @property
    def differs(self) -> bool:
        """Whether any field of the sent form differs from what is stored."""
        return self._pressed.differs

    @property
    def changes(self) -> int:
        """How many of the fields drawn so far, in any form, their reader changed."""
        return sum(len(form.changed) for form in (self._pressed, *self._beside.values()))

    @property
    def error(self) -> str:
        """The refusal to show. It is empty while a form's terms are being worked out."""
        return self.refusal if self._marks is None else ""

    @property
    def sent(self) -> str | None:
        return request.form.get("form")

    @property
    def is_sent(self) -> bool:
        """Whether what is being drawn is the sent form, with what was typed into it."""
        return self._filled is self._pressed and not self._pressed.is_previewed_anew

    def begin(self, hidden: Mapping[str, Any], name: str = "") -> str:
        """Start a form and give its id, which comes from its hidden fields and its order."""
        ids = (digest(name, sorted(hidden.items()), self._about[:1], twin) for twin in count())
        self.current = next(each for each in ids if each not in self.drawn)
        self.hidden = hidden
        self.drawn.add(self.current)
        return self.current

    def draw(self, fields: Callable[[], Markup]) -> DrawnForm:
        self._marks = []
        body, was = fields(), "".join(self._marks)
        self._marks, terms = None, digest(self._about, _ASIDE.sub("", str(body)))
        if self.current == self.sent:
            self.terms, self._filled = terms, self._pressed
        else:
            self._filled = self._beside.get(self.current)
        if self._filled:
            body, self._filled = fields(), None
        return DrawnForm(body, terms, was)

    def about(self, key: str, terms: str, part: Callable[[], Markup]) -> Markup:
        """Draw forms about one thing, with outside text, such as a heading, among their terms."""
        outer, self._about = self._about, (key, str(terms))
        body, self._about = part(), outer
        return body

    def within(self, prefix: str, fields: Callable[[], Markup]) -> Markup:
        """Draw fields with a prefix on their names, as those of one step of a round have."""
        outer, self._prefix = self._prefix, prefix
        body, self._prefix = fields(), outer
        return body

    def named(self, name: str) -> str:
        return self._prefix + name

    def as_left(self, rules: Rules) -> dict[str, Any]:
        """Give the request in the form being drawn, unless that is just what was sent.

        The page's script takes only the preview and keeps its old fields, so for it none is new.
        """
        if not (filled := self._filled):
            return {}
        filled.is_previewed_anew = bool(filled.renewed) and not self.is_unseen
        if filled.is_previewed_anew or (filled.changed and not self.is_sent):
            with suppress(Refusal):
                return request_from(filled.as_drawn(), rules)
        return {}

    def preview(self, body: str) -> str:
        self.shown = digest(str(body))
        return self.shown

    def value(self, name: str, default: object = "") -> str:
        """Give a field's value: what the reader typed, or if they left it, what now holds."""
        name, first = self.named(name), "" if default is None else str(default)
        if self._marks is not None:
            self._marks += [_mark(name, first), _name_mark(name)]
        return self._filled.value(name, first) if self._filled else first

    def checked(self, name: str, value: object, default: object) -> bool:
        name, value, first = self.named(name), str(value), bool(default)
        if self._marks is not None:
            self._marks.append(_box_mark(name, value, ticked=first))
        return self._filled.checked(name, value, first=first) if self._filled else first

    def newer(self, name: str, default: object) -> str:
        """Give the value that was stored meanwhile in a field that the reader typed over."""
        name, first = self.named(name), "" if default is None else str(default)
        return self._filled.newer(name, first) if self._filled else ""

    @property
    def orphaned(self) -> list[str]:
        """What was typed into fields that the sent form no longer has."""
        if self.sent not in self.drawn:
            return typed_text()
        known = {*self._pressed.names, *self.hidden}
        return [text for name, text in self._pressed.words() if name not in known]

    @property
    def orphaned_beside(self) -> list[str]:
        """What was typed into other forms, in fields that the page no longer has."""
        return [text for form in self._beside.values() for text in form.orphans()]

    @property
    def is_changed_beside(self) -> bool:
        """Whether the reader changed any field of another form than the sent one."""
        return any(form.changed or form.orphans() for form in self._beside.values())


def typed_text() -> list[str]:
    return [text for _, text in Filled(request.form).words()]


def forms() -> Forms:
    found: Forms = g.get("forms") or g.setdefault("forms", Forms("Pbp-Unseen" in request.headers))
    return found


def drawn_aside(page: Callable[[], object]) -> Forms:
    """Draw a page that nobody will see, to learn how its forms now stand."""
    kept, g.forms = forms(), Forms(is_unseen=True)
    try:
        page()
        return forms()
    finally:
        g.forms = kept


def flattened(fields: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
    for name, value in fields.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is not None:
                yield name, str(each).lower() if isinstance(each, bool) else each
