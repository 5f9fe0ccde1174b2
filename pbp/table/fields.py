"""The kinds of value that actions are made of, with their limits."""

from typing import Annotated

from pydantic import AfterValidator, Field

from pbp.posts.words import MAX_NAME, clean, fold, name_fault

MAX_PROSE = 20_000


def _cleaned(limit: int, *, required: bool = False) -> AfterValidator:
    def validate(typed: str) -> str:
        # Far too long is refused unread, since cleaning is the slow part.
        text = typed if len(typed) > 4 * limit else clean(typed)
        if len(text) > limit:
            raise ValueError(f"at most {limit} characters fit here, and this has {len(text)}.")
        if required and not fold(text):
            raise ValueError("this needs a word or two.")
        return text

    return AfterValidator(validate)


def _name(text: str) -> str:
    if fault := name_fault(text):
        raise ValueError(fault)
    return text


def _prose(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()


def _link(text: str) -> str:
    text = text.strip()
    if text and not (text.lower().startswith(("http://", "https://")) and text.isprintable()):
        raise ValueError("a link begins with https:// or http://.")
    return text


Words = Annotated[str, _cleaned(200)]
Reason = Annotated[str, _cleaned(200, required=True)]
Title = Annotated[str, _cleaned(80, required=True)]
Label = Annotated[str, _cleaned(MAX_NAME, required=True)]
OptionalLabel = Annotated[str, _cleaned(MAX_NAME)]
Name = Annotated[Label, AfterValidator(_name)]
Prose = Annotated[str, Field(max_length=MAX_PROSE), AfterValidator(_prose)]
Link = Annotated[str, Field(max_length=500), AfterValidator(_link)]
Count = Annotated[int, Field(ge=0, le=99)]
Serial = Annotated[int, Field(ge=0, le=2**31 - 1)]
