"""Mending commands that a mail program has put behind a bullet, run together or wrapped."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from pbp.mail.incoming.text.earlier_mail import is_command
from pbp.mail.incoming.text.unwrapping import WRAPPED, may_go_on
from pbp.table import Malformed
from pbp.table.commands.continued_lines import ListWords, continuing
from pbp.table.names import unaccented

# No program wraps its lines later than this.
_WIDEST = 80
_BULLET = re.compile(r"\s*•\s*(?=/)")
_RUN_TOGETHER = re.compile(r"(?i)(\s*/([a-z]{1,20}?))(d?\d.*)")
_SIGN_OFF = re.compile(r"\s*/ ?([^\W\d_]{1,30})(?: [^\W\d_]{1,30}\.?)?\s*")


def straightened(text: str, names: Collection[str], list_words: ListWords) -> str:
    r"""Mend a text's commands, or refuse one that may be cut in two. `names` are the game's.

    >>> straightened("He waits.\n  • /roll1d20", ["roll"], lambda line: None)
    'He waits.\n/roll 1d20'
    """
    lines = [_command(line, names) for line in text.split("\n")]
    if any(len(line) > _WIDEST and " " in line for line in lines):
        return "\n".join(lines).strip()
    whole: list[str] = []
    continued = continuing(lines, list_words)
    for at, (above, line) in enumerate(zip(["", *lines], lines, strict=False)):
        follows_command = at - 1 in continued or (whole and is_command(whole[-1]))
        if at in continued or not (follows_command and may_go_on(above, line)):
            whole.append(line)
        elif above.rstrip().endswith((";", ",", "+")):
            whole[-1] = f"{whole[-1].rstrip()} {line.strip()}"
        elif line.lstrip()[0].isalnum() and not _is_sentence(line.strip()):
            raise Malformed(
                "Your mail program may have broken a command in two, just before “{words}”. "
                "Shorten the command. If those words are your post, put an empty line before them.",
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


def sign_off(text: str, names: Collection[str], senders_name: str) -> str:
    r"""Find a last line that is a name after a slash, which is how a letter ends in Sweden.

    A word that is near one of the commands' `names` is taken for a slip, unless it is the sender's.

    >>> [sign_off("He waits.\n/Tina", ["tira"], sender) for sender in ("tina berg", "ada")]
    ['/Tina', '']
    """
    above, _, line = text.rpartition("\n")
    signed = _SIGN_OFF.fullmatch(line)
    if not (above and signed and line.istitle()) or (word := unaccented(signed[1])) in names:
        return ""
    is_slip = get_close_matches(word, names, cutoff=0.75) and not is_name_in(line, senders_name)
    return "" if is_slip else line


def is_name_in(signed: str, senders_name: str) -> bool:
    return _words(signed)[0] in _words(senders_name)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", unaccented(text))


def _is_sentence(line: str) -> bool:
    return line[0].isupper() and (len(line) >= WRAPPED or line[-1] in '.!?…"”*')
