"""The ways to say no. Each carries a sentence that a player can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from pbp.messages import Message, message, message_of


class Refusal(Exception):
    """The move is understood, and cannot be made now."""

    def __init__(self, key: str = "", /, **values: object) -> None:
        self.message = message(key, **values)
        super().__init__(self.message)


class Malformed(Refusal):
    """The request cannot be read as a move."""


class Forbidden(Refusal):
    """The move is somebody else's to make."""


def explain(error: ValidationError) -> Message:
    first = error.errors(include_url=False, include_input=False)[0]
    path = [part.replace("_", " ")[:40] for part in first["loc"] if isinstance(part, str)]
    field = ", ".join(path).capitalize().encode(errors="replace").decode() or message("The request")
    match first["type"]:
        case "missing":
            return message("{field}: this is needed.", field=field)
        case "extra_forbidden" | "unexpected_keyword_argument":
            return message("{field}: there is no such field here.", field=field)
        case "value_error":
            return message("{field}: {cause}", field=field, cause=message_of(first["ctx"]["error"]))
        case _:
            cause = first["msg"].replace("Input should", "this must")
            return message("{field}: {cause}.", field=field, cause=cause)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Malformed(explain(error)) from None
