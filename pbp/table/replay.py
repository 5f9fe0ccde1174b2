"""Playing a ledger again: each recorded action must write just the entries that were signed."""

from collections.abc import Callable, Mapping
from typing import Any, get_args

import cbor2

from pbp.receipts.chance import NonceSource, Stream
from pbp.receipts.entry import Entry, is_bytes
from pbp.table.action import Action, Move
from pbp.table.actions.secret_rolls import Shown, not_hidden
from pbp.table.play import Draft
from pbp.table.refusal import Refusal
from pbp.table.rules import NoChance, Rules
from pbp.table.secret_dice import SecretDice
from pbp.table.state import NARRATOR, Table
from pbp.table.versions import FIRST, LATEST

# Facts that the service adds to what the rules write, by kind. The ledger's audit checks them.
_SERVICE_FACTS = {
    "open": {"key", "seals"},
    "seat": {"seals"},
    "key": {"key", "handover", "seals"},
    "restored": {"seals"},
    "hidden": {"digest", "seals"},
    "shown": {"secret", "nonce"},
}
_NONCES = get_args(NonceSource)
_HOSTS_OWN = {"deadline", "key", "restored", "watch", "seen"}


class NewerRules(Exception):
    """The move was made under rules that this pbp does not know. That says nothing against it."""

    def __init__(self, version: int) -> None:
        self.version = version


def recorded_action(rules: Rules, facts: Mapping[str, Any]) -> Action:
    """Rebuild the action that a move's first entry records."""
    fields = facts["action"]
    if fields.get("action") == "shown":
        fields = fields | {key: facts.get(key) for key in ("of", "result", "pools")}
    return rules.read(fields, internal=True)


class Replay:
    """Replays a game's entries in order, and raises `ValueError` at one that breaks the rules."""

    def __init__(self, rules_for: Callable[[str], Rules], opening: Entry) -> None:
        version = _version(opening)
        try:
            self.rules = rules_for(str(opening.facts.get("system")))
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None
        if version < self.rules.game.rules:
            raise ValueError(f"version {version} of the rules does not have its game")
        self.table: Table = self.rules.new_table()
        self._expected: list[Draft] = []
        self._actor: int | None = None
        self._hidden: dict[int, SecretDice] = {}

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
        added = _added_by_the_service(entry)
        facts = {key: value for key, value in entry.facts.items() if key not in added}
        if entry.line != draft.line:
            raise ValueError(f"its line does not follow from its facts, which give “{draft.line}”")
        if not _same([entry.seat, entry.kind, facts], [self._actor, draft.kind, draft.facts]):
            raise ValueError("its facts are not what the rules give")
        if draft.has_chance != (entry.chance is not None):
            raise ValueError("it opens a seal without drawing, or draws without opening one")

    def _play(self, entry: Entry) -> list[Draft]:
        facts, rules = entry.facts, self.rules.at(_version(entry))
        if rules.version < self.table.rules:
            raise ValueError(f"it goes back from rules {self.table.rules} to rules {rules.version}")
        fields, for_seat, scene_id = facts.get("action"), facts.get("for"), facts.get("scene")
        if not isinstance(fields, dict) or {type(for_seat), type(scene_id)} - {int, type(None)}:
            raise ValueError("it does not record the action that made it")
        action = recorded_action(rules, facts)
        if (entry.seat is None) != (action.action in _HOSTS_OWN):
            raise ValueError("it is not this seat's to make")
        if (entry.serial == 0) != (action.action == "open"):
            raise ValueError("a game is opened by its first entry, and by no other")
        move = Move(action, entry.seat, for_seat, scene_id)
        if action.action == "hidden":
            self._hidden[entry.serial] = SecretDice.at(rules, self.table, move)
        if isinstance(action, Shown) != (entry.kind == "shown"):
            raise ValueError("its kind is not that of its action")
        if isinstance(action, Shown):
            self._check_shown(action, entry)
        opening = entry.chance
        chance = Stream(opening.secret, opening.nonce) if opening else NoChance()
        return rules.play(self.table, move, entry.time, chance)

    def _check_shown(self, shown: Shown, entry: Entry) -> None:
        """Check a revealed secret roll by rolling it again as things stood when it was hidden."""
        if (hidden := self._hidden.pop(shown.of, None)) is None:
            raise not_hidden(shown.of)
        if entry.seat not in (NARRATOR, hidden.actor):
            raise ValueError("it shows another seat's secret roll")
        dice = hidden.rules.read(shown.rolled)
        if dice.marker != "dice":
            raise ValueError("only plain dice are rolled in secret")
        roll = hidden.roll(dice, Stream(entry.facts["secret"], entry.facts["nonce"]))
        given = [roll.line, roll.facts.get("pools"), roll.facts.get("bold", [])]
        if not _same(given, [shown.result, shown.pools, shown.bold]):
            raise ValueError("the result that it shows does not follow from its dice")


def _added_by_the_service(entry: Entry) -> set[str]:
    """Name an entry's well-formed facts that the service adds, and the rules do not give."""
    added = set(_SERVICE_FACTS.get(entry.kind, ()))
    if is_bytes(entry.facts.get("text"), 32):
        added.add("text")
    if (entry.chance or entry.kind == "hidden") and entry.facts.get("nonce_from") in _NONCES:
        added.add("nonce_from")
    return added


def _version(entry: Entry) -> int:
    version = entry.facts.get("rules", FIRST)
    if type(version) is not int or version < FIRST:
        raise ValueError("it names no version of the rules")
    if version > LATEST:
        raise NewerRules(version)
    return version


def _same(signed: object, given: object) -> bool:
    """Compare two values as they are signed, since to Python 1 is the same as true."""
    return cbor2.dumps(signed, canonical=True) == cbor2.dumps(given, canonical=True)
