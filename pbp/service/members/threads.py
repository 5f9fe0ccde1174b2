"""Starting a thread, and giving out its seats."""

import hmac
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from pbp import locales
from pbp.service import credentials, deadlines, rate_limits, recipes
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host, current_key
from pbp.service.members import invites, where_played
from pbp.service.play.sitting import Sitting, sit
from pbp.service.thread_row import require_readable
from pbp.service.topics import authors
from pbp.store.models import Credential, HiddenRoll, Holder, Member, Thread
from pbp.systems import rules_for
from pbp.table import NARRATOR, Forbidden, Malformed, Move, Part, Refusal, Table, fields
from pbp.table.actions.seats import AddSeat, Invite
from pbp.table.actions.thread import Open
from pbp.table.refusal import explained


class NewThread(Part):
    title: fields.Title
    narrator: fields.Name
    system: str = "not-the-end"
    # With the system `dice`, the id of a recipe.
    game: str = ""
    private: bool = False
    by_email: bool = False
    # The language of its signed lines and pastes, which cannot be changed later.
    language: fields.LineLanguage = locales.ENGLISH
    # Where it is played: bbcode, markdown, html, discord, plain or email.
    where: str = ""
    # Asked for only where the operator has set one.
    start_code: str = ""


@dataclass(frozen=True)
class Invitation:
    thread_id: str
    table: Table
    seat: int


def start(
    host: Host, request: Mapping[str, Any], client: str = "", token: str = ""
) -> tuple[str, str]:
    """Start a thread, and give its id and the narrator's token. One `token` starts only one."""
    token = token or credentials.new_token()
    with explained():
        new = NewThread.model_validate(request)
    rules = rules_for(new.system)
    if new.game and new.system != "dice":
        raise Malformed("A game's recipe goes with the system “dice”.")
    recipe = recipes.taking(host.settings, new.game) if new.game else None
    rate_limits.count_alone(host, "threads", client)
    code = host.settings.start_code
    if code and not hmac.compare_digest(new.start_code.strip().encode(), code.encode()):
        raise Forbidden("Starting a game here takes the host's start code. Ask them for it.")
    with host.db.writing() as session:
        if not credentials.claim(session, token, "link"):
            return _member_of(session, token).thread_id, token
        thread = Thread(
            id=secrets.token_hex(10),
            system=new.system,
            snapshot=rules.dump(rules.new_table()),
            head=b"",
            key=current_key(session),
            secrets=b"",
        )
        by_email = new.by_email or new.where == "email"
        usual = "plain" if by_email else "bbcode"
        where_played.settle(thread, usual if new.where in ("", "email") else new.where)
        session.add(thread)
        session.flush()
        sitting = Sitting(host, session, thread, None)
        opening = Open(
            title=new.title,
            narrator=new.narrator,
            private=new.private,
            by_email=by_email,
            language=new.language,
        )
        sitting.play(Move(opening, NARRATOR), facts={"key": thread.key}, reseal=[NARRATOR])
        if recipe:
            sitting.play(Move(recipe, NARRATOR))
        member = _new_member(session, thread.id)
        session.add(Holder(thread_id=thread.id, seat=NARRATOR, member_id=member.id))
        _link(session, token).member_id = member.id
        return thread.id, token


def add_seats(host: Host, visitor: Visitor, names: Sequence[str]) -> list[tuple[int, str]]:
    """Add seats with these names, and give each one's number and invite."""
    visitor.require_narrator()
    with explained():
        actions = [AddSeat(name=name) for name in names]
    added = []
    with (
        rate_limits.counting_refusals(host, visitor.member_id),
        sit(host, visitor.thread_id) as sitting,
    ):
        rate_limits.count(host, sitting.session, "moves", visitor.member_id)
        for action in actions:
            seat = len(sitting.table.seats)
            sitting.play(Move(action, NARRATOR), reseal=[seat])
            invite = invites.announced_by(host, sitting.receipts[-1])
            sitting.session.add(
                Holder(thread_id=visitor.thread_id, seat=seat, invite=credentials.digest(invite))
            )
            added.append((seat, invite))
    return added


def invite_anew(
    host: Host, visitor: Visitor, seat: int, *, same_player: bool = False, if_empty: bool = False
) -> str:
    """Make a new invite for a seat.

    A player loses the seat at once. A narrator keeps theirs until the invite is taken.

    The seat's forum account is untied as it changes hands, unless it is for the `same_player`.
    With `if_empty`, the narrator has not seen anybody take the seat, and must oust nobody.
    """
    visitor.require_narrator()
    with explained():
        action = Invite(seat=seat)
    with (
        rate_limits.counting_refusals(host, visitor.member_id),
        sit(host, visitor.thread_id) as sitting,
    ):
        rate_limits.count(host, sitting.session, "moves", visitor.member_id)
        sitting.play(Move(action, NARRATOR))
        holder = sitting.session.get_one(Holder, (visitor.thread_id, seat))
        if if_empty and holder.member_id:
            raise Refusal(
                "{name} has joined since you opened the page, so nothing was done.",
                name=sitting.table.name(seat),
            )
        invite = invites.announced_by(host, sitting.receipts[-1])
        holder.invite, holder.same_player = credentials.digest(invite), same_player
        if seat != NARRATOR:
            _vacate(sitting.session, holder)
        return invite


def invitation(host: Host, invite: str) -> Invitation:
    with host.db.reading() as session:
        holder = _invited(session, invite, for_update=False)
        thread = require_readable(session.get(Thread, holder.thread_id))
        return Invitation(thread.id, rules_for(thread.system).load(thread.snapshot), holder.seat)


def accept(
    host: Host, invite: str, onto: Visitor | None = None, token: str = ""
) -> tuple[str, str]:
    """Take an invite, and give the thread's id and a token. With `onto`, that member gets it.

    With the same `token`, taking the invite again gives the same answer.
    """
    token = token or credentials.new_token()
    with host.db.writing() as session:
        if not credentials.claim(session, token, "link", email=onto.through if onto else None):
            return _member_of(session, token).thread_id, token
        holder = _invited(session, invite, for_update=True)
        require_readable(session.get(Thread, holder.thread_id))
        if onto and onto.thread_id != holder.thread_id:
            raise Forbidden("That invite is to another game.")
        member_id = onto.member_id if onto else _new_member(session, holder.thread_id).id
        if holder.member_id not in (None, member_id):
            _vacate(session, holder)
        holder.member_id, holder.invite = member_id, None
        deadlines.remind_afresh(session, holder.thread_id, [holder.seat], host.now)
        _link(session, token).member_id = member_id
        return holder.thread_id, token


def _vacate(session: Session, holder: Holder) -> None:
    if not holder.same_player:
        authors.untie(session, holder)
        own = update(HiddenRoll).filter_by(thread_id=holder.thread_id, seat=holder.seat)
        session.execute(own.values(seat=None))
        if holder.seat == NARRATOR:
            # The former narrator has seen every unused invite.
            invites.cancel(session, holder.thread_id)
    holder.member_id = None


def _link(session: Session, token: str) -> Credential:
    return session.get_one(Credential, credentials.digest(token))


def _member_of(session: Session, token: str) -> Member:
    return session.get_one(Member, _link(session, token).member_id)


def _new_member(session: Session, thread_id: str) -> Member:
    member = Member(thread_id=thread_id)
    session.add(member)
    session.flush()
    return member


def _invited(session: Session, invite: str, *, for_update: bool) -> Holder:
    holder = select(Holder).where(Holder.invite == credentials.digest(invite))
    if found := session.scalar(holder.with_for_update() if for_update else holder):
        return found
    raise NotFound("This invite has been used or replaced. Ask the narrator for a new one.")
