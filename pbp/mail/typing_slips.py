"""Commands as they come out of a mail program: behind a bullet, run together, or wrapped."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from pbp.mail.known import is_command
from pbp.mail.quotes import WRAPPED
from pbp.table import Malformed
from pbp.table.names import unaccented

# No program wraps its lines later than this.
_WIDEST = 80
_BULLET = re.compile(r"\s*•\s*(?=/)")
_RUN_TOGETHER = re.compile(r"(?i)(\s*/([a-z]{1,20}?))(d?\d.*)")
_SIGN_OFF = re.compile(r"\s*/ ?([^\W\d_]{1,30})(?: [^\W\d_]{1,30}\.?)?\s*")


def straightened(text: str, english: Collection[str], names: Collection[str]) -> str:
    r"""Refuses a command that may have been cut in two.

    `names` are those of the game's commands in any language. Only the `english` are known when
    mistyped, since the Italian ones are too like people's names.

    >>> straightened("He waits.\n  • /roll1d20\n\n/Lars", ["roll"], ["roll", "tira"])
    'He waits.\n/roll 1d20'
    """
    lines = [_command(line, names) for line in text.split("\n")]
    if len(lines) > 1 and _is_sign_off(lines[-1], english, names):
        lines.pop()
    if any(len(line) > _WIDEST and " " in line for line in lines):
        return "\n".join(lines).strip()
    whole: list[str] = []
    for above, line in zip(["", *lines], lines, strict=False):
        if not (whole and is_command(whole[-1]) and _may_go_on(above, line)):
            whole.append(line)
        elif above.rstrip().endswith((";", ",", "+")):
            whole[-1] = f"{whole[-1].rstrip()} {line.strip()}"
        elif line.lstrip()[0].isalnum() and not _is_sentence(line.strip()):
            raise Malformed(
                "Your mail program may have broken a command in two, just before “{words}”. "
                "Shorten the command, or leave an empty line after it.",
                words=line.strip()[:40],
            )
        else:
            whole.append(line)
    return "\n".join(whole).strip()


def _command(line: str, names: Collection[str]) -> str:
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    together = _RUN_TOGETHER.fullmatch(line)
    return f"{together[1]} {together[3]}" if together and together[2].lower() in names else line


def _is_sign_off(line: str, english: Collection[str], names: Collection[str]) -> bool:
    """A name after a slash ends a letter in Sweden. A mistyped command is no name."""
    signed = _SIGN_OFF.fullmatch(line)
    if not signed or not line.istitle() or unaccented(signed[1]) in names:
        return False
    return not get_close_matches(signed[1].lower(), english, cutoff=0.75)


def _may_go_on(above: str, line: str) -> bool:
    """Whether the line's first word may have been pushed off the line above."""
    if not line.strip() or is_command(line) or len(above) < WRAPPED:
        return False
    return len(above) + 1 + len(line.split()[0]) > WRAPPED + 10


def _is_sentence(line: str) -> bool:
    return line[0].isupper() and (len(line) >= WRAPPED or line[-1] in '.!?…"”*')
