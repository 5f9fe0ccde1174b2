"""The sentences of the pages' scripts, which are worded by the same catalogues as all others."""

from functools import cache
from pathlib import Path

from babel.messages.extract import extract_from_dir

from pbp.language import ENGLISH
from pbp.markup.block_words import in_every_language
from pbp.systems import labels
from pbp.web.browser_session import host

STATIC = Path(__file__).parents[1] / "static"


def script_words() -> dict[str, str]:
    language = host().language
    return {key: language.catalogue.gettext(key) for key in _keys() if language is not ENGLISH}


def frame_words() -> dict[str, list[str]]:
    """Give the offline verifier the words by which it knows pbp's rows, in every language."""
    proof, recap = in_every_language("proof"), in_every_language("recap")
    return {"proof": list(proof), "recap": list(recap), "labels": sorted(labels())}


@cache
def _keys() -> list[str]:
    found = extract_from_dir(STATIC, [("*.js", "javascript")], keywords={"_": None})
    return sorted({str(key) for _, _, key, _, _ in found})
