"""The ways to say no. Each carries a sentence that a player can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError


class Refusal(Exception):
    """The move is understood, and cannot be made now."""


class Malformed(Refusal):
    """The request cannot be read as a move."""


class Forbidden(Refusal):
    """The move is somebody else's to make."""


def explain(error: ValidationError) -> str:
    first = error.errors(include_url=False, include_input=False)[0]
    path = [part.replace("_", " ")[:40] for part in first["loc"] if isinstance(part, str)]
    field = ", ".join(path).capitalize().encode(errors="replace").decode() or "The request"
    match first["type"]:
        case "missing":
            return f"{field}: this is needed."
        case "extra_forbidden" | "unexpected_keyword_argument":
            return f"{field}: there is no such field here."
        case "value_error":
            return f"{field}: {first['ctx']['error']}"
        case _:
            return f"{field}: {first['msg'].replace('Input should', 'this must')}."


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Malformed(explain(error)) from None
