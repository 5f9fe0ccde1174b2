"""The versions of the rules and their wording. docs/changing-the-rules.md says how to add one.

One number covers the table, every system, `hexsys` and the cleaning of words. Each move is
recorded with the number that it was made under, and is replayed under that number for ever.
"""

FIRST = 1
# A person's words cannot read as a result or as a line.
PLAIN_WORDS = 2
# Striking a roll of plain dice opens its call again.
STRIKE_REOPENS_DICE_CALL = 2
# Whatever is owed can be done, by somebody who is still in play.
OWED_CAN_BE_DONE = 2
# A strike undoes all that came of its draw, the go in the turn included.
STRIKE_UNDOES_ALL = 2
# A narrator's shortcut gives what the long way gives.
SHORTCUTS_MATCH = 2
# A move in one scene takes nothing from another.
SCENES_APART = 2
# Things are known by identity, and two of a kind do not share a name.
KNOWN_BY_IDENTITY = 2
# A line tells all that went into a result, and what a correction changed.
LINES_TELL_ALL = 2
# A sheet loses nothing that it has gained.
SHEETS_KEEP_ALL = 2
# An attacker's scar takes a complication before it becomes a misfortune.
SCAR_PARKS_IN_ATTACK = 2
# Dice are read as people type them, and all that is signed was rolled.
DICE_AS_TYPED = 2
# A player who is back in time has their place in the turn, and a newcomer has a scene.
NOBODY_LEFT_OUT = 3
# A line is rows, one roll to each. Any words are taken, and stand in quotation marks.
ROWS = 3
# An entry that names its call has it among its facts, so that nobody need read the line for it.
CALLS_SIGNED = 3
# A person's “(pa)” is spaced out, as “(c)” is.
NO_PILCROWS = 3
# A label is only a label, and a roll with the called dice answers the call.
LABELS_ONLY = 3
# A strike is refused while a later draw rests on its draw, and undoes what was marked from it.
STRIKES_FOLLOW_THROUGH = 3
# An attack's defaults and its row go by range.
RANGE_COUNTS = 3
# A sheet can be written, and changed part by part, by a command.
SHEETS_BY_COMMAND = 3

LATEST = 3
