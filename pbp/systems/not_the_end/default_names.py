"""What a misfortune is called until somebody names it, by the game's language.

These names are signed and stored, so a change needs a new version of the rules.
"""

from hexsys.misfortunes import UNNAMED as _UNNAMED

UNNAMED = {"en": _UNNAMED, "it": "Senza nome"}
SETBACK = {"en": "Setback", "it": "Contrattempo"}
