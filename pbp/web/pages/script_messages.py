"""Giving the pages' scripts their translated sentences, and the words that mark pbp's rows."""

from functools import cache
from pathlib import Path

from babel.messages.extract import extract_from_dir

from pbp import locales
from pbp.language import ENGLISH
from pbp.markup.block_words import in_every_language
from pbp.systems import labels
from pbp.web.browser_session import host
from pbp.wording.default_names import default_name

STATIC = Path(__file__).parents[1] / "static"


def script_words() -> dict[str, str]:
    language = host().language
    return {key: language.catalogue.gettext(key) for key in _keys() if language is not ENGLISH}


def frame_words() -> dict[str, list[str]]:
    """Give the offline verifier the words by which it knows pbp's rows, in every language."""
    proof, recap = in_every_language("proof"), in_every_language("recap")
    scenes = [default_name(code, "first_scene") for code in locales.codes()]
    return {
        "proof": [*proof],
        "recap": [*recap],
        "labels": sorted(labels()),
        "first_scenes": scenes,
    }


@cache
def _keys() -> list[str]:
    found = extract_from_dir(STATIC, [("*.js", "javascript")], keywords={"_": None})
    return sorted({str(key) for _, _, key, _, _ in found})
