"""One scene as real forums served it. The captures are not part of this repository."""

import json
import os
from functools import cache
from pathlib import Path

import pytest

from pbp.cli.ledger_files import open_ledger
from pbp.receipts.trusted_keys import Pin

_BESIDE = Path(__file__).parents[3] / "shared/samples/forums"
FOLDER = Path(os.environ.get("PBP_FORUM_SAMPLES", _BESIDE))
LEDGER = FOLDER / "night-ferry.ledger"
SAMPLE_BASE = "http://127.0.0.1:18401"

needs_samples = pytest.mark.skipif(not FOLDER.is_dir(), reason="the outside samples are not here")


def key():
    return (FOLDER / "public-key.txt").read_text().strip()


@cache
def ferry():
    with LEDGER.open("rb") as file:
        return open_ledger(file, (Pin.read(key()),), SAMPLE_BASE)


def captures(*patterns):
    """The bytes of each file, by its path."""
    files = sorted(file for pattern in patterns for file in FOLDER.glob(pattern))
    return {file.relative_to(FOLDER).as_posix(): file.read_bytes() for file in files}


def cases(prefix):
    """Each case as every engine showed it, and as it was typed."""
    typed = json.loads((FOLDER / "cases.json").read_text("utf-8"))
    sources = {
        f"typed/{name}": "\n\n".join(posts).encode()
        for name, posts in typed.items()
        if name.startswith(prefix)
    }
    found = captures(f"*/cases/{prefix}*") | sources
    assert found
    return found
