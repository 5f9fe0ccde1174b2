"""Reading dice whose faces are words, such as `3d{hit, hit star, -hit, 0} + d{star, 0}`."""

import re

from pbp.messages import message
from pbp.systems.dice.rules.expressions.notation import MOST_DICE, GameRoll
from pbp.systems.dice.rules.expressions.scanner import Scanner

SYMBOL_DICE = r"([0-9]{0,6}) *d\{([^{};]*)\}"
BLANK = "0"
_MOST_FACES, _MOST_WORDS, _MOST_KINDS = 20, 8, 6
_FACE = re.compile(rf"(?:-?[^\W\d_]{{1,20}}(?: |$)){{1,3}}|{BLANK}")


def read_symbol_dice(scanner: Scanner) -> GameRoll:
    start, kinds, words = scanner.at, list[str](), set[str]()
    while found := scanner.sees(r"\+ *" * bool(kinds) + SYMBOL_DICE):
        faces = [" ".join(face.split()) or BLANK for face in found[2].split(",")]
        words |= {word.lstrip("-") for face in faces for word in face.split()} - {BLANK}
        if not (1 < len(faces) <= _MOST_FACES and words and all(map(_FACE.fullmatch, faces))):
            raise scanner.fault(
                message(
                    "list 2 to {most} faces, each up to three words or 0, such as hit, -hit, 0",
                    most=_MOST_FACES,
                )
            )
        if not 0 < (count := int(found[1] or 1)) <= MOST_DICE:
            raise scanner.fault(message("roll from 1 to {most} dice", most=MOST_DICE))
        kinds.append(f"{count}d{{{', '.join(faces)}}}")
        scanner.take(re.escape(found[0]))
    if len(words) > _MOST_WORDS or len(kinds) > _MOST_KINDS:
        cause = message(
            "a roll has at most {kinds} kinds of such dice, and {words} words",
            kinds=_MOST_KINDS,
            words=_MOST_WORDS,
        )
        raise scanner.fault(cause, start)
    return GameRoll("+".join(kinds))
