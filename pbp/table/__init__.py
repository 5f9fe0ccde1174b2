"""What every game shares: seats, scenes, turns, calls and what is owed. Pure."""

from pbp.receipts.chance import ChanceSource
from pbp.table.action import Action, Move, NarratorAction, Part
from pbp.table.fact import Fact
from pbp.table.lines import Lines, Template
from pbp.table.offer import Offer, Side, Step
from pbp.table.play import Draft, Play
from pbp.table.refusal import Forbidden, Malformed, Refusal
from pbp.table.state import NARRATOR, Scene, Seat, Table
from pbp.table.system import Command, Luck, Owed, Piece, Shortcut, System

__all__ = [
    "NARRATOR",
    "Action",
    "ChanceSource",
    "Command",
    "Draft",
    "Fact",
    "Forbidden",
    "Lines",
    "Luck",
    "Malformed",
    "Move",
    "NarratorAction",
    "Offer",
    "Owed",
    "Part",
    "Piece",
    "Play",
    "Refusal",
    "Scene",
    "Seat",
    "Shortcut",
    "Side",
    "Step",
    "System",
    "Table",
    "Template",
]
