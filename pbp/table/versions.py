"""The versions of the rules and their wording. docs/changing-the-rules.md says how to add one.

One number covers the table, every system, `hexsys` and the cleaning of words. Each move is
recorded with the number that it was made under, and is replayed under that number for ever.
"""

FIRST = 1
# A person's words cannot read as a result or as a line.
PLAIN_WORDS = 2
# Striking a roll of plain dice opens its call again.
STRIKE_REOPENS_DICE_CALL = 2

LATEST = 2
