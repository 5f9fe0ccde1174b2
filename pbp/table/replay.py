"""Playing a ledger again: each recorded action must write just the entries that were signed."""

from collections.abc import Callable, Mapping
from typing import Any

from pbp.receipts.chance import Stream
from pbp.receipts.entry import Entry
from pbp.table.action import Move
from pbp.table.actions.secret_rolls import Shown
from pbp.table.play import Draft
from pbp.table.refusal import Refusal
from pbp.table.rules import NoChance, Rules
from pbp.table.state import NARRATOR, Table

# Facts that the service adds to what the rules write. The ledger's audit checks them.
_SERVICE_FACTS = {"seals", "nonce_from", "text", "key", "handover", "digest", "secret", "nonce"}
_HOSTS_OWN = {"deadline", "key", "restored"}


class Replay:
    """Takes a thread's entries in order, and raises `ValueError` at one that breaks the rules."""

    def __init__(self, rules_for: Callable[[str], Rules], opening: Entry) -> None:
        try:
            self.rules = rules_for(str(opening.facts.get("system")))
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None
        self.table: Table = self.rules.new_table()
        self._expected: list[Draft] = []
        self._actor: int | None = None
        self._narrators_names: dict[int, str] = {}

    @property
    def mid_move(self) -> bool:
        return bool(self._expected)

    def take(self, entry: Entry) -> None:
        if not self._expected:
            self._actor = entry.seat
            try:
                self._expected = self._play(entry)
            except Refusal as refusal:
                raise ValueError(f"the rules refuse it: {refusal}") from None
        draft = self._expected.pop(0)
        facts = {key: value for key, value in entry.facts.items() if key not in _SERVICE_FACTS}
        if entry.line != draft.line:
            raise ValueError(f"its line does not follow from its facts, which give “{draft.line}”")
        if (entry.seat, entry.kind, facts) != (self._actor, draft.kind, draft.facts):
            raise ValueError("its facts are not what the rules give")
        if draft.has_chance != (entry.chance is not None):
            raise ValueError("it opens a seal without drawing, or draws without opening one")

    def _play(self, entry: Entry) -> list[Draft]:
        facts = entry.facts
        fields, for_seat, scene_id = facts.get("action"), facts.get("for"), facts.get("scene")
        if not isinstance(fields, dict) or {type(for_seat), type(scene_id)} - {int, type(None)}:
            raise ValueError("it does not record the action that made it")
        if fields.get("action") == "shown":
            fields = fields | {key: facts.get(key) for key in ("of", "result", "pools")}
        action = self.rules.read(fields, internal=True)
        if (entry.seat is None) != (action.action in _HOSTS_OWN):
            raise ValueError("it is not this seat's to make")
        if (entry.serial == 0) != (action.action == "open"):
            raise ValueError("a thread is opened by its first entry, and by no other")
        if action.action == "hidden":
            self._narrators_names[entry.serial] = self.table.name(NARRATOR)
        if isinstance(action, Shown):
            self._check_shown(action, entry.facts, entry.time)
        opening = entry.chance
        chance = Stream(opening.secret, opening.nonce) if opening else NoChance()
        move = Move(action, entry.seat, for_seat, scene_id)
        return self.rules.play(self.table, move, entry.time, chance)

    def _check_shown(self, shown: Shown, facts: Mapping[str, Any], time: int) -> None:
        table = self.rules.load(self.rules.dump(self.table))
        table.next_serial, table.status = shown.of, "playing"
        table.seats[NARRATOR].name = self._narrators_names.get(shown.of, "")
        move = Move(self.rules.read(shown.rolled), NARRATOR)
        if move.action.marker != "dice":
            raise ValueError("only plain dice are rolled in secret")
        stream = Stream(facts["secret"], facts["nonce"])
        roll = self.rules.play(table, move, time, stream)[0]
        if (roll.line, roll.facts.get("pools")) != (shown.result, shown.pools):
            raise ValueError("the result that it shows does not follow from its dice")
