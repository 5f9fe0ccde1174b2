"""Finding a board's login and reply forms, and filling them in as a browser would."""

from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from pbp.engines.addresses import joined

_PRESSED = ("submit", "button", "image", "reset", "file")


@dataclass(frozen=True)
class Form:
    """A form that is ready to send: where it goes, and with which values."""

    action: str
    fields: dict[str, str]


def reply_form(root: LexborNode, text_field: str) -> LexborNode | None:
    areas = (a for a in root.css("form textarea") if a.attributes.get("name") == text_field)
    return _around(next(areas, None))


def login_form(root: LexborNode) -> LexborNode | None:
    """Find the page's login form. Take the last, since the heading may have one too."""
    forms = [form for form in root.css("form") if len(form.css("input[type=password]")) == 1]
    return next((form for form in reversed(forms) if _name_field(form)), None)


def logging_in(form: LexborNode, url: str, name: str, password: str) -> Form:
    """Fill in a login form with an account's name and password."""
    [secret] = form.css("input[type=password]")
    given = {_name_field(form): name, secret.attributes.get("name") or "": password}
    return filled(form, url, given, "[type=submit]")


def filled(form: LexborNode, url: str, given: dict[str, str], button: str) -> Form:
    """Fill in a form with the given values over its own, and press the first `button`."""
    fields = {}
    for control in form.css("input[name], select[name], textarea[name]"):
        attributes = control.attributes
        kind, value = attributes.get("type"), attributes.get("value")
        is_off = kind in ("checkbox", "radio") and "checked" not in attributes
        if control.tag == "select":
            option = control.css_first("option[selected]") or control.css_first("option")
            value = option.attributes.get("value") if option else ""
        if not (is_off or kind in _PRESSED or "disabled" in attributes):
            fields[attributes["name"] or ""] = value or ("on" if kind == "checkbox" else "")
    if button and (pressed := form.css_first(button)) and (name := pressed.attributes.get("name")):
        fields[name] = pressed.attributes.get("value") or ""
    return Form(joined(url, form.attributes.get("action") or ""), fields | given)


def _name_field(form: LexborNode) -> str:
    field = form.css_first("input[name]:is([type=text], [type=email], :not([type]))")
    return (field.attributes["name"] or "") if field else ""


def _around(node: LexborNode | None) -> LexborNode | None:
    """Find the form that holds this element."""
    while node is not None and node.tag != "form":
        node = node.parent
    return node
