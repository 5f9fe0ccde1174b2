"""The narrator's hidden rolls: sealed now, and perhaps shown later."""

from dataclasses import replace

from sqlalchemy import select

from pbp.receipts.chance import ChanceSource, Stream, hidden_digest
from pbp.service import hiding_links
from pbp.service.play.entries import Attachment
from pbp.service.play.receipt_limits import require_readable_action, require_room
from pbp.service.play.sitting import Sitting
from pbp.store.models import EntryRow, HiddenRoll
from pbp.table import NARRATOR, Draft, Move, Refusal
from pbp.table.actions.secret_rolls import Hidden, Hide, Show, Shown, not_hidden
from pbp.table.rehearsal import Highest


def hide(sitting: Sitting, move: Move, action: Hide, prose: Attachment | None) -> None:
    rules, thread, nonce = sitting.rules, sitting.thread, sitting.nonce
    roll = rules.read({"action": "roll", "dice": action.dice, "goal": action.goal})
    hidden = replace(move, action=Hidden())

    def rolled(chance: ChanceSource) -> Draft:
        return rules.play(rules.load(thread.snapshot), Move(roll, NARRATOR), sitting.now, chance)[0]

    rules.preview(sitting.table, hidden, sitting.now)
    rehearsed = rolled(Highest())
    require_readable_action(rules, roll, rehearsed)
    hiding_links.require_no_secrets(sitting.session, roll.as_facts())
    # The entry that shows it will hold its line twice.
    require_room(replace(rehearsed, line=2 * rehearsed.line))
    with sitting.drawing(NARRATOR) as secret:
        draft = rolled(Stream(secret, nonce.value))
        facts = {"digest": hidden_digest(secret, nonce.value, draft.line)}
        sitting.play(hidden, prose, facts=facts | {"nonce_from": nonce.source}, reseal=[NARRATOR])
        kept = {"result": draft.line, "pools": draft.facts["pools"], "rolled": roll.as_facts()}
        kept["bold"] = draft.facts.get("bold", [])
        place = {"thread_id": thread.id, "serial": draft.serial}
        sitting.session.add(HiddenRoll(**place, secret=secret, nonce=nonce.value, roll=kept))


def show(sitting: Sitting, move: Move, action: Show, prose: Attachment | None) -> None:
    hidden = sitting.session.get(HiddenRoll, (sitting.thread.id, action.of))
    if hidden is None:
        raise Refusal("Entry {serial} is not a hidden roll.", serial=action.of)
    showing = select(EntryRow.serial).filter_by(
        thread_id=sitting.thread.id, of=action.of, kind="shown"
    )
    if sitting.session.scalar(showing):
        raise not_hidden(action.of)
    shown = replace(move, action=Shown(of=action.of, **hidden.roll))
    sitting.play(shown, prose, facts={"secret": hidden.secret, "nonce": hidden.nonce})
