"""Whole lines that are coloured apart from the rest of their post."""

import re

from pbp.check.prose import own_words
from pbp.check.reading import Reading
from pbp.markup.styles import Look
from pbp.messages import message

_WORD = re.compile(r"[^\W_]{2}")


def discount_faint(reading: Reading) -> None:
    """A post in one colour is as readable as its board makes it. In two, one may be the ground's.

    Black is most often harmless, so it counts against a line only beside a draw that lacks it.
    """
    shown = [each for each in reading.mentions if each.finding.shown]
    if not (doubtful := [each for each in shown if each.legibility != "clear"]):
        return
    draws = [each for each in shown if each.entry and "pools" in each.entry.facts]
    beside_a_draw = any(each.legibility == "clear" and each.excerpt for each in draws)
    page = reading.page
    looks = {
        page.looks_of(word.start(), word.end())[0]
        for start, end in own_words(reading)
        for word in _WORD.finditer(page.text, start, end)
    }
    in_a_pale_story = Look.PALE in looks and not looks & {Look.PLAIN, Look.DARK}
    for each in doubtful:
        if beside_a_draw or (each.legibility == "pale" and not in_a_pale_story):
            each.finding.shown, each.legibility = False, "unreadable"
            note = message("Its line is set apart in a colour or a size that may not be readable.")
            each.finding.notes.append(note)
