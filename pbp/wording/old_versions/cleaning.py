"""The step of cleaning that rules 1 and 2 had, and later rules do not."""

import re

_LABEL = re.compile(r"\b((?:draw|risk|roll|shown) ?\d+) ?[:：]", re.IGNORECASE)


def without_labels(text: str) -> str:
    """Put a comma for the colon of anything that looks like the label of a result.

    >>> without_labels("luck, Roll 4: 20")
    'luck, Roll 4, 20'
    """
    return _LABEL.sub(r"\1,", text)
