"""The narrator's hidden rolls: sealed now, and perhaps shown later."""

from pbp.receipts.chance import hidden_digest
from pbp.service.play.sitting import Sitting
from pbp.service.rows import secret_of
from pbp.store.models import HiddenRoll
from pbp.table import NARRATOR, Move, Refusal
from pbp.table.actions.secret_rolls import Hidden, Hide, Show, Shown


def hide(sitting: Sitting, move: Move, action: Hide) -> None:
    rules, thread, nonce = sitting.rules, sitting.thread, sitting.nonce.value
    roll = rules.read({"action": "roll", "dice": action.dice, "goal": action.goal})
    hidden = Move(Hidden(), move.actor, move.for_seat, move.scene_id)
    rules.preview(sitting.table, hidden, sitting.now)
    secret, stream = secret_of(thread, NARRATOR), sitting.stream(NARRATOR)
    [draft] = rules.play(rules.load(thread.snapshot), Move(roll, NARRATOR), sitting.now, stream)
    facts = {"digest": hidden_digest(secret, nonce, draft.line), "nonce_from": sitting.nonce.source}
    sitting.play(hidden, facts=facts, reseal=[NARRATOR])
    kept = {"result": draft.line, "pools": draft.facts["pools"], "rolled": roll.as_facts()}
    sitting.session.add(
        HiddenRoll(thread_id=thread.id, serial=draft.serial, secret=secret, nonce=nonce, roll=kept)
    )


def show(sitting: Sitting, move: Move, action: Show) -> None:
    hidden = sitting.session.get(HiddenRoll, (sitting.thread.id, action.of))
    if hidden is None:
        raise Refusal(f"Entry {action.of} is not a hidden roll.")
    shown = Move(Shown(of=action.of, **hidden.roll), move.actor, move.for_seat, move.scene_id)
    sitting.play(shown, facts={"secret": hidden.secret, "nonce": hidden.nonce})
