"""Moves written as slash commands among prose, from a mail or the quick box."""

from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.play import moves
from pbp.service.play.envelope import Envelope
from pbp.service.play.moves import Outcome
from pbp.service.play.sitting import Attachment, Sitting, sit
from pbp.table import NARRATOR, Malformed, Move, Refusal
from pbp.table.actions.turns import Post
from pbp.table.commands.script import read_script


def run(host: Host, visitor: Visitor, envelope: Envelope, key: str = "") -> Outcome:
    with sit(host, visitor.thread_id, envelope.sealed_nonce()) as sitting:
        return moves.once(
            sitting, visitor, key, envelope.model_dump(), lambda s: play(s, visitor, envelope)
        )


def play(sitting: Sitting, visitor: Visitor, envelope: Envelope) -> Outcome:
    """A refusal undoes everything, unless it comes after a draw, which nothing may undo."""
    seats = envelope.seats(visitor)
    script = read_script(envelope.text, sitting.rules, sitting.table, seats)
    if not (script.moves or script.prose or script.questions):
        raise Malformed("There is no post and no command here. Send /help for the commands.")
    outcome, speaker = Outcome(questions=script.questions), seats[0]
    prose = Attachment(script.prose) if script.prose else None
    carrier = next((m for m in script.moves if m.action.action in ("post", "tell")), None)
    if prose and not carrier and speaker == NARRATOR and script.moves:
        sitting.play(Move(Post(keep_turn=True), speaker), prose)
        prose = None
    for move in script.moves:
        try:
            moves.play(sitting, move, prose if move is carrier else None, envelope.seen)
        except Refusal as refusal:
            if not sitting.has_drawn:
                raise
            outcome.cut_short = f"The draw stands, and the commands after it did not run. {refusal}"
            break
        prose = None if move is carrier else prose
    if prose:
        owed = [item for item in sitting.rules.owed(sitting.table) if item.seat == speaker]
        seen = sitting.table.next_serial if envelope.seen is None else envelope.seen
        busy = speaker != NARRATOR and any(item.what != "turn" for item in owed)
        keep_turn = busy or bool(script.questions) or any(item.ref > seen for item in owed)
        sitting.play(Move(Post(keep_turn=keep_turn), speaker), prose)
    return outcome
