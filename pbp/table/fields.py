"""The types of actions' fields, such as names and goals, with their cleaning and limits."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from pbp import locales
from pbp.messages import message, one_of
from pbp.table.versions import LATEST, NO_PILCROWS, ROWS
from pbp.wording.cleaning import MAX_NAME, ROW_MARKS, clean, fold, name_fault, without_pilcrows

MAX_PROSE = 20_000
_LONGEST_GOAL = 200
_ROW_MARK = re.compile(f"[{ROW_MARKS}]")


def version_of(info: ValidationInfo) -> int:
    """The version of the rules under which an action is being read."""
    return info.context if isinstance(info.context, int) else LATEST


def cleaned(typed: str, limit: int) -> str:
    # Far too long is refused unread, since cleaning is the slow part.
    text = typed if len(typed) > 4 * limit else clean(typed)
    if len(text) > limit:
        said = message(
            "at most {limit} characters fit here, and this has {size}.", limit=limit, size=len(text)
        )
        raise ValueError(said)
    return text


def tidied(limit: int, *, required: bool = False) -> AfterValidator:
    """Make the validator that cleans a person's words and limits their length."""

    def validate(typed: str, info: ValidationInfo) -> str:
        text = cleaned(typed, limit)
        if version_of(info) >= ROWS and _ROW_MARK.search(text):
            text = cleaned(_ROW_MARK.sub(" ", text), limit)
        if version_of(info) >= NO_PILCROWS and (spaced := without_pilcrows(text)) != text:
            text = cleaned(spaced, limit)
        if required and not fold(text):
            raise ValueError(message("this needs a word or two."))
        return text

    return AfterValidator(validate)


def _name(text: str) -> str:
    if fault := name_fault(text):
        raise ValueError(fault)
    return text


def _language(code: str) -> str:
    if code not in locales.codes():
        raise ValueError(
            message(
                "this pbp has no language called {code}, only {codes}.",
                code=repr(code[:40]),
                codes=one_of(locales.codes()),
            )
        )
    return code


def _prose(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()


def _link(text: str) -> str:
    text = text.strip()
    if text and not (text.lower().startswith(("http://", "https://")) and text.isprintable()):
        raise ValueError(message("a link begins with https:// or http://."))
    return text


Words = Annotated[str, tidied(_LONGEST_GOAL)]
Reason = Annotated[str, tidied(_LONGEST_GOAL, required=True)]
Title = Annotated[str, tidied(80, required=True)]
Label = Annotated[str, tidied(MAX_NAME, required=True)]
OptionalLabel = Annotated[str, tidied(MAX_NAME)]
Name = Annotated[Label, AfterValidator(_name)]
Prose = Annotated[str, Field(max_length=MAX_PROSE), AfterValidator(_prose)]
Link = Annotated[str, Field(max_length=500), AfterValidator(_link)]
Count = Annotated[int, Field(ge=0, le=99)]
Serial = Annotated[int, Field(ge=0, le=2**31 - 1)]
# Those in which lines can be signed.
LineLanguage = Annotated[
    str, AfterValidator(_language), Field(json_schema_extra={"enum": list(locales.codes())})
]
