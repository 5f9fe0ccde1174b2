"""The narrator's round: a post and several moves, made all together or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pbp.messages import message
from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.play import moves
from pbp.service.play.entries import Attachment
from pbp.service.play.moves import MoveResult
from pbp.service.play.request_envelope import Envelope
from pbp.service.play.sitting import Sitting, sit
from pbp.table import NARRATOR, Malformed, Move, Refusal
from pbp.table.actions.turns import AddPost
from pbp.table.rehearsal import Highest


@dataclass(frozen=True)
class Asked:
    # A message that names the step, for a refusal.
    title: str
    request: Mapping[str, Any]


def run(
    host: Host,
    visitor: Visitor,
    envelope: Envelope,
    asked: Sequence[Asked],
    key: str,
    *,
    after: int,
) -> MoveResult:
    visitor.require_narrator()
    body = [envelope.model_dump(), *(each.request for each in asked)]
    with sit(host, visitor.thread_id, envelope.sealed_nonce()) as sitting:
        return moves.once(
            sitting, visitor, key, body, lambda s: _play(s, visitor, envelope, asked), after=after
        )


def _play(
    sitting: Sitting, visitor: Visitor, envelope: Envelope, asked: Sequence[Asked]
) -> MoveResult:
    if not (asked or envelope.text):
        raise Malformed("Nothing is ticked or filled in, so there is nothing to do.")
    planned = _rehearsed(sitting, visitor, envelope, asked)
    if envelope.text:
        post = Move(AddPost(keep_turn=True), NARRATOR, scene_id=envelope.scene_id)
        sitting.play(post, Attachment(envelope.text))
    for place, (title, move, prose) in enumerate(planned):
        try:
            moves.play(sitting, move, prose, None)
        except Refusal as refusal:
            if not sitting.has_drawn:
                raise _named(title, refusal) from None
            return MoveResult(
                cut_short=message(
                    "The draw stands. “{step}” and all after it was not done. {cause}{typed}",
                    typed="".join(f"\n{words}" for each in asked[place:] for words in _words(each)),
                    step=title,
                    cause=refusal.message,
                )
            )
    return MoveResult()


def _rehearsed(
    sitting: Sitting, visitor: Visitor, envelope: Envelope, asked: Sequence[Asked]
) -> list[tuple[str, Move, Attachment]]:
    """Try all of a round's steps first, so that a late slip is found before an early draw."""
    rules, planned = sitting.rules, []
    table = rules.load(sitting.thread.snapshot)
    for each in asked:
        try:
            own, action = Envelope.open(
                {"as": NARRATOR, "scene_id": envelope.scene_id, **each.request}
            )
            move = own.move(rules, visitor, action, table, ask=True)
            rules.play(table, move, sitting.now, Highest())
        except Refusal as refusal:
            raise _named(each.title, refusal) from None
        planned.append((each.title, move, Attachment(own.text)))
    return planned


def _words(asked: Asked) -> list[str]:
    """What the narrator wrote for a step, to be given back if it is not done."""
    return [words for name in ("goal", "text", "name") if (words := asked.request.get(name))]


def _named(title: str, refusal: Refusal) -> Refusal:
    return type(refusal)("{step}: {cause}", step=title, cause=refusal.message)
