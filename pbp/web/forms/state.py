"""What the form macros need: a refused form comes back with its error and all that was typed."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from typing import Any

from flask import g, request

from pbp.web.forms.fields import OWN


@dataclass
class Forms:
    error: str = ""
    # Sent with every form of this page, so that a double click is known for one.
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    current: str = ""
    hidden: Mapping[str, Any] = field(default_factory=dict)
    drawn: set[str] = field(default_factory=set)

    def begin(self, hidden: Mapping[str, Any], name: str = "") -> str:
        """A form is known by its hidden fields, and twins by their order."""
        known = (repr((name, sorted(hidden.items()), twin)).encode() for twin in count())
        ids = (sha256(each).hexdigest()[:8] for each in known)
        self.current = next(each for each in ids if each not in self.drawn)
        self.hidden = hidden
        self.drawn.add(self.current)
        return self.current

    @property
    def sent(self) -> str | None:
        return request.form.get("form")

    @property
    def is_sent(self) -> bool:
        return self.current == self.sent

    def value(self, name: str, default: object = "") -> str:
        if self.is_sent and name in request.form:
            return request.form.getlist(name)[-1]
        return "" if default is None else str(default)

    def checked(self, name: str, value: object, default: object) -> bool:
        return str(value) in request.form.getlist(name) if self.is_sent else bool(default)

    @property
    def orphaned(self) -> list[str]:
        """What was typed into a form that the page no longer has."""
        return [] if self.sent in self.drawn else typed_text()


def typed_text() -> list[str]:
    unseen = {*OWN, "action", "seal", "nonce", "seen", "start_code"} - {"import"}
    values = (value for name, value in request.form.items(multi=True) if name not in unseen)
    return [v for v in values if v.strip() and not v.isdigit() and v not in ("true", "false")]


def forms() -> Forms:
    found: Forms = g.setdefault("forms", Forms())
    return found


def flattened(fields: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
    for name, value in fields.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is not None:
                yield name, str(each).lower() if isinstance(each, bool) else each
