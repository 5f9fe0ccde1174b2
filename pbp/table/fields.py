"""The kinds of value that actions are made of, with their limits."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationInfo

from pbp.messages import message
from pbp.table.versions import LATEST, PLAIN_WORDS
from pbp.wording.cleaning import MAX_NAME, clean, fold, name_fault
from pbp.wording.lookalikes import name_reads_as_result, reads_as_result

MAX_PROSE = 20_000
_LONGEST_GOAL = 200


@dataclass(frozen=True)
class InLanguage:
    """Given to validators in place of the bare version, for a game that is not in English."""

    version: int
    language: str


def language_of(info: ValidationInfo) -> str:
    return info.context.language if isinstance(info.context, InLanguage) else "en"


def version_of(info: ValidationInfo) -> int:
    """The version of the rules under which an action is being read."""
    if isinstance(info.context, InLanguage):
        return info.context.version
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


def require_plain(text: str, *, as_goal: bool = True, language: str = "en") -> None:
    """For words that will stand in a signed line."""
    if reads_as_result(text, as_goal=as_goal, language=language):
        raise ValueError(message("this would read as a result in a post. Say it another way."))


def tidied(limit: int, *, required: bool = False, plain: bool = True) -> AfterValidator:
    """Clean a person's words. If they must be `plain`, refuse those that read as a result."""

    def validate(typed: str, info: ValidationInfo) -> str:
        text = cleaned(typed, limit)
        if required and not fold(text):
            raise ValueError(message("this needs a word or two."))
        if plain and version_of(info) >= PLAIN_WORDS:
            require_plain(text, as_goal=limit >= _LONGEST_GOAL, language=language_of(info))
        return text

    return AfterValidator(validate)


def _name(text: str, info: ValidationInfo) -> str:
    if fault := name_fault(text):
        raise ValueError(fault)
    if name_reads_as_result(text, language_of(info)):
        raise ValueError(message("That name would read as a result in a post. Choose another."))
    return text


def _prose(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()


def _link(text: str) -> str:
    text = text.strip()
    if text and not (text.lower().startswith(("http://", "https://")) and text.isprintable()):
        raise ValueError(message("a link begins with https:// or http://."))
    return text


Words = Annotated[str, tidied(_LONGEST_GOAL)]
# For words that are kept, as on a sheet, and never stand in a line.
Remark = Annotated[str, tidied(_LONGEST_GOAL, plain=False)]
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
LineLanguage = Literal["en", "it"]
