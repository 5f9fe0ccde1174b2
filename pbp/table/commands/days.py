"""Reading a day as people write it: 2031-07-15, 15/7/2031 or 15 July 2031."""

import re
from contextlib import suppress
from datetime import date

from pbp.messages import day, message
from pbp.table.commands.command_words import months, pattern_for
from pbp.table.refusal import Malformed

_NTH = r"(?:st|nd|rd|th|°|o)?"
_FORMS = (
    r"(?P<year>\d{4})\W(?P<month>\d\d?)\W(?P<day>\d\d?)",
    r"(?P<day>\d\d?)[-/. ](?P<month>\d\d?)[-/. ](?P<year>\d{4}|\d\d)(?P<either_way>)",
    rf"(?P<day>\d\d?){_NTH}[- ](?:of )?(?P<month>[a-z]{{3,}})\.?,?[- ](?P<year>\d{{4}})",
    rf"\b(?P<month>[a-z]{{3,}})\.? (?P<day>\d\d?){_NTH},? (?P<year>\d{{4}})",
)


def day_of_return(words: str, *, day_first: bool = False) -> date | None:
    """Read the day of return from an `/away`: its last date, unless that is when it begins.

    English puts the day first in some countries and the month in others, so 8/1 may be either.

    >>> day_of_return("dal 3/1/2027 all'8/1/2027", day_first=True)
    datetime.date(2027, 1, 8)
    """
    named = (each for form in _FORMS for each in re.finditer(rf"(?i)(?<!\d){form}(?![\d:])", words))
    found = max(named, key=lambda each: (each.end(), -each.start()), default=None)
    if found is None or re.search(rf"(?i)\b{pattern_for('since')} ?$", words[: found.start()]):
        return None
    readings = sorted(_readings(found, day_first=day_first))
    if not readings:
        raise Malformed("“{typed}” is not a day. Write it as year-month-day.", typed=found[0][:30])
    if len(readings) > 1:
        first, second = (
            message("/away {date} for {day}", date=each.isoformat(), day=day(each))
            for each in readings
        )
        raise Malformed(
            "That could be either of two days. Write {first}, or {second}.",
            first=first,
            second=second,
        )
    return readings[0]


def with_day_first(words: str) -> str:
    """Rewrite the date in these words as year-month-day, reading 8/1 as the 8th of January."""
    found = day_of_return(words, day_first=True)
    return found.isoformat() if found else words


def _readings(found: re.Match[str], *, day_first: bool) -> set[date]:
    year = int(found["year"]) + (2000 if len(found["year"]) == 2 else 0)
    month, number = _month(found["month"]), int(found["day"])
    readings = set()
    with suppress(ValueError):
        readings.add(date(year, month, number))
    if "either_way" in found.groupdict() and not day_first:
        with suppress(ValueError):
            readings.add(date(year, number, month))
    return readings


def _month(typed: str) -> int:
    """Give a month's number, or 0 for a word that is no month."""
    if typed.isdecimal():
        return int(typed)
    return next((number for number, name in months() if name.startswith(typed.lower())), 0)
