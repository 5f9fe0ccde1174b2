"""Joining a page's forms into one, so that no button loses what was typed beside it.

A browser sends only the form whose button was pressed. So each field is given to one form for
the whole page, and each button names its own form in the address. What arrives is parted again
before anything reads it. The page's script undoes the joining, and keeps what was typed itself.
"""

import re
from urllib.parse import parse_qsl, urlencode

from flask import g, request
from markupsafe import Markup, escape
from werkzeug.datastructures import ImmutableMultiDict, MultiDict

Fields = MultiDict[str, str]

# These read our own templates' HTML, in which every < and > of a person's has been escaped.
# A form with a file is left alone, since it is sent in another encoding.
_FORM = re.compile(r'<form method="post" id="f(\w+)"(?![^>]*enctype).*?</form>', re.DOTALL)
_FIELD = re.compile(r'<(?:input|select|textarea)\b[^>]* name="[^>]*')
_BUTTON = re.compile(r'<button\b(?![^>]*type="button")[^>]*')
_RADIO = re.compile(r'(?<=<input type="radio" name=")[^"]*')
_FILLABLE = re.compile(r'<(?:input(?! type="(?:hidden|submit)")|select|textarea name)')
_FORM_SUFFIX = re.compile(r"~[0-9a-f]{8}$")

# Enter in a field would press the page's first button, whichever form that is of.
_NO_ENTER = '<input type="submit" form="joined" disabled hidden>'
# One form's empty field must not hold up another form.
_JOINED = '<form method="post" id="joined" novalidate hidden></form>'


def joined(page: str) -> Markup:
    """Give a page's HTML with its forms joined, if one of them could lose another's fields."""
    forms = [form[0] for form in _FORM.finditer(page)]
    if len(forms) < 2 or not any(map(_FILLABLE.search, forms)):
        return Markup(page)
    query = request.args.to_dict(flat=False)
    radios: dict[str, str] = {}

    def join(form: re.Match[str]) -> str:
        def apart(name: re.Match[str]) -> str:
            """Keep two forms' radio buttons of one name from becoming one choice."""
            is_first = radios.setdefault(name[0], form[1]) == form[1]
            return name[0] if is_first else f"{name[0]}~{form[1]}"

        address = escape(urlencode(query | {"pressed": [form[1]]}, doseq=True))
        html = _FIELD.sub(r'\g<0> form="joined"', _RADIO.sub(apart, form[0]))
        return _BUTTON.sub(rf'\g<0> form="joined" formaction="?{address}"', html)

    return Markup(_NO_ENTER + _FORM.sub(join, page) + _JOINED)


def part() -> None:
    """Split a joined submission: the pressed form goes in `request.form`, the rest beside it."""
    if request.mimetype != "application/x-www-form-urlencoded":
        return
    # Only the body has the fields in the page's order, where each form begins with its id.
    sent = [
        # A browser sends a line break as two characters, which would count against a limit.
        (_FORM_SUFFIX.sub("", name), value.replace("\r\n", "\n"))
        for name, value in parse_qsl(request.get_data(as_text=True), keep_blank_values=True)
    ]
    own: Fields = MultiDict(sent)
    if len(request.form.getlist("form")) > 1:
        g.beside = _by_form(sent)
        # With no button pressed, the page is only to be drawn.
        unpressed = MultiDict({"csrf_token": own.get("csrf_token", ""), "preview": "1"})
        own = g.beside.pop(request.args.get("pressed"), unpressed)
        for fields in g.beside.values():
            # An “I am sure” box must be ticked again, on the page as it will then stand.
            fields.poplist("_sure")
    request.form = ImmutableMultiDict(own)


def beside() -> dict[str, Fields]:
    """The forms that came along with the pressed one, by their ids."""
    found: dict[str, Fields] = g.get("beside", {})
    return found


def _by_form(sent: list[tuple[str, str]]) -> dict[str, Fields]:
    forms: dict[str, Fields] = {}
    fields: Fields = MultiDict()
    for name, value in sent:
        if name == "form":
            fields = forms[value] = MultiDict()
        fields.add(name, value)
    return forms
