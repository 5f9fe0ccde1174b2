"""The errors that refuse a move. Each carries a sentence that a player can act on."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pydantic import ValidationError

from pbp.messages import Message, message, message_of

# Pydantic names the arm of a union as if it were a field.
_TYPE = re.compile(r"^constrained-|\[")


class Refusal(Exception):
    """The move is understood, and cannot be made now."""

    def __init__(self, key: str = "", /, **values: object) -> None:
        self.message = message(key, **values)
        super().__init__(self.message)


class Malformed(Refusal):
    """The request cannot be read as a move."""


class InvalidField(Malformed):
    """A field of the request is missing, or holds what it cannot."""


class Forbidden(Refusal):
    """The move is somebody else's to make."""


def field_name(name: str) -> Message:
    """Give a field's name as a refusal says it, as a message that the catalogues translate.

    >>> field_name("pace_hours")
    'Pace hours'
    """
    return message(name.replace("_", " ")[:40].capitalize().encode(errors="replace").decode())


def explain(error: ValidationError) -> Message:
    """Turn pydantic's first complaint into a sentence that a player can act on."""
    first = error.errors(include_url=False, include_input=False)[0]
    path = [part for part in first["loc"] if isinstance(part, str) and not _TYPE.search(part)]
    field = field_name(path[0]) if path else message("The request")
    for part in path[1:]:
        field = message("{field} › {part}", field=field, part=field_name(part))
    match first["type"]:
        case "missing":
            return message("{field}: this is needed.", field=field)
        case "extra_forbidden" | "unexpected_keyword_argument":
            return message("{field}: there is no such field here.", field=field)
        case "value_error":
            return message("{field}: {cause}", field=field, cause=message_of(first["ctx"]["error"]))
        case kind:
            cause = _cause(kind, first.get("ctx", {})) or message(
                "this is not in the form that is needed"
            )
            return message("{field}: {cause}.", field=field, cause=cause)


def _cause(kind: str, limits: Mapping[str, object]) -> str | None:
    """Word the common validation errors ourselves, so that they can be translated."""
    match kind:
        case "less_than_equal":
            return message("this must be less than or equal to {most}", most=limits["le"])
        case "greater_than_equal":
            return message("this must be greater than or equal to {least}", least=limits["ge"])
        case "string_too_long":
            return message("this must have at most {most} characters", most=limits["max_length"])
        case "too_long":
            return message("this must have at most {most} items", most=limits["max_length"])
        case "too_short" | "string_too_short":
            return message("this must have at least {least}", least=limits["min_length"])
        case "int_parsing" | "int_type" | "int_from_float":
            return message("this must be a whole number")
        case "string_type":
            return message("this must be text")
        case "list_type" | "tuple_type":
            return message("this must be a list")
        case "bool_type" | "bool_parsing":
            return message("this must be true or false")
        case "literal_error":
            return message("this must be {choices}", choices=limits["expected"])
        case "date_from_datetime_parsing" | "date_parsing":
            return message("this must be a real day, written as year-month-day")
    return None


@contextmanager
def explained() -> Iterator[None]:
    """Turn a validation error in the block into a `Malformed` refusal."""
    try:
        yield
    except ValidationError as error:
        raise InvalidField(explain(error)) from None
