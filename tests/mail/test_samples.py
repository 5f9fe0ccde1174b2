"""Real mail from public test sets, which is not part of this repository. See docs/mail.md."""

import os
from pathlib import Path

import pytest

from pbp.mail import incoming
from pbp.mail.new_text import new_text

FOLDER = Path(os.environ.get("PBP_MAIL_SAMPLES", Path(__file__).parents[3] / "shared/samples/mail"))
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the outside samples are not here")


def read(*patterns):
    files = [file for pattern in patterns for file in FOLDER.glob(pattern)]
    assert files
    return {file.name: incoming.read(file.read_bytes()) for file in files}


def test_a_persons_new_text_is_found_in_every_mail_programs_reply():
    for name, mail in read("talon-*").items():
        text = new_text(mail.message)
        assert (mail.kind, text[:5]) == ("person", "Hello"), name
        assert "Hi" not in text.split(), name
        assert "wrote" not in text, name


def test_machines_are_known():
    assert {mail.kind for mail in read("sisimai-rfc3834-*", "mikel-report_422*").values()} == {
        "automatic"
    }
    for name, mail in read("sisimai-lhost-*", "sisimai-rfc3464-*", "mikel-report_530*").items():
        assert mail.kind != "person", name


def test_legacy_character_sets_are_read_without_damage():
    for name, mail in read("mikel-japanese*", "mikel-ks*", "sisimai-is-not*").items():
        text = new_text(mail.message)
        assert (mail.kind, text.isascii(), "\ufffd" in text) == ("person", False, False), name
