"""Choosing each mail's words at the moment of sending, so that none is ever out of date."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from email.utils import parseaddr
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.mail.incoming.text.earlier_mail import letters
from pbp.mail.outgoing import account_letters
from pbp.mail.outgoing.forum_news import alert_sections, fault_sections
from pbp.mail.outgoing.ledger_letter import ledger_letter
from pbp.mail.outgoing.letter import Letter, Section, as_text, reply_address
from pbp.mail.outgoing.overdue_wording import lateness, with_lateness
from pbp.markup.paste import link
from pbp.messages import message, moment, plural
from pbp.service import credentials, exposed_links, outbox, stored_mail
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.timing import DAY
from pbp.service.views import history, inbox
from pbp.service.views.mail_language import language_for
from pbp.service.views.post_formatting import to_html
from pbp.service.views.status_and_help import answers_to
from pbp.service.views.thread_view import Item, ThreadView
from pbp.service.views.unshown_results import carried_by
from pbp.store.models import HeldNews, Member, Outgoing, Person
from pbp.wording.rows import in_one_row

LINK_LIFE = 30 * DAY
REPLY_LIFE = 90 * DAY
# The most moves of one game that a digest tells.
_MOST_MOVES = 100


@dataclass
class Composer:
    host: Host
    session: Session
    row: Outgoing
    # The owed items that the mail speaks of, by thread and key.
    mentioned: list[tuple[str, str]] = field(default_factory=list)
    # The ids of the held news that it tells.
    released: list[str] = field(default_factory=list)
    # The member whom each of the mail's reply tokens stands for.
    _repliers: dict[str, str] = field(default_factory=dict)

    def letter(self) -> Letter | None:
        """Write this outbox row's mail, or give None if it is no longer needed."""
        write: dict[str, Callable[[], Letter | None]] = {
            "confirm": lambda: account_letters.confirmation(self.host, self.session, self.row),
            "sign-in": lambda: account_letters.sign_in(self.host, self.session, self.row),
            "address gone": lambda: account_letters.address_gone(self.host, self.row),
            "new link": self._new_link,
            "reminder": self._reminder,
            "stalled": self._stalled,
            "news": self._news,
            "answer": self._answer,
            "ledger": self._ledger,
            "alerts": lambda: self._of_forum(alert_sections, self.row.data["alerts"]),
            "unreadable": lambda: self._of_forum(fault_sections, self.row.data["topic"]),
        }
        whose = self.row.member_id, self.row.person_id
        language = language_for(self.session, *whose) if any(whose) else self.row.data["language"]
        self.host = self.host.speaking(language)
        if (letter := write[self.row.kind]()) is None:
            return None
        settings, letter.language = self.host.settings, self.host.language
        if parseaddr(settings.reply_address)[1] != parseaddr(settings.mail_from)[1]:
            # A reply to a mail that belongs to no one game must still come where it is answered.
            letter.reply_to = letter.reply_to or parseaddr(settings.reply_address)[1]
        words = letters(as_text(letter)) if self._repliers else ""
        for token, member_id in self._repliers.items():
            stored_mail.keep_sent(self.session, member_id, token, words, self.host.now)
        return letter

    def _new_link(self) -> Letter | None:
        if (view := self._mailable_view()) is None or view.person is None:
            return None
        told = Section(lines=[exposed_links.NOTICE])
        return self._about(view, view.person, message("Your private link is replaced"), [told])

    def _reminder(self) -> Letter | None:
        """Write the mail of what a person owes in all their games. A digest has the news too."""
        person = self.session.get_one(Person, self.row.person_id)
        visitors = credentials.visitors_of(self.session, person.id)
        views = [view for view in inbox.views_of(self.session, visitors) if _takes_mail(view)]
        owing = dict.fromkeys(
            view
            for view, item in inbox.owed_in(views)
            if item.unsent
            or (person.digest_at is not None and _is_current(view, item, self.host.now))
        )
        news = {view: told for view in views if (told := self._held_news(view))}
        if not (wanted := list(owing | news)):
            return None
        self.mentioned = [(v.id, item.owed.key) for v in wanted for item in v.items_of(v.seats)]
        subject: str = message("Your daily digest")
        if len(wanted) == 1:
            [view] = wanted
            if owing:
                item = view.items_of(view.seats)[0]
                subject = with_lateness(view.sentence(item), item, self.host.now)
            return self._about(view, person, subject, news.get(view, []))
        sections = []
        for view in wanted:
            sections += [Section(view.table.title), *news[view]] if view in news else []
            sections.append(self._among_others(view, person))
        if owing:
            subject = plural(
                "Your move in {count} game: {titles}",
                "Your move in {count} games: {titles}",
                len(owing),
                titles=", ".join(view.table.title for view in owing),
            )
        subject = self.host.language.word(subject)[:200]
        return Letter(person.email, subject, sections, unsubscribe=self._unsubscribe(person))

    def _held_news(self, view: ThreadView) -> list[Section]:
        own = select(HeldNews).filter_by(member_id=view.visitor.member_id if view.visitor else None)
        held = self.session.scalars(own.order_by(HeldNews.first)).all()
        self.released += [each.id for each in held]
        told = [
            s for each in held[-_MOST_MOVES:] for s in history.span(view, each.first, each.stop)
        ]
        earlier = Section(lines=[message("There is more before this, in the game's History.")])
        return [*([earlier] if len(held) > _MOST_MOVES else []), *self._entries(view, told)]

    def _stalled(self) -> Letter | None:
        if (view := self._mailable_view()) is None or view.person is None:
            return None
        stalled = [i for i in view.items if i.stalled and i.owed.seat not in view.seats]
        if not stalled:
            return None
        lines = [self._with_clock(view, item, view.person) for item in stalled]
        lines.append(
            message("Reminders have stopped. You can move for them, or give the seat to another.")
        )
        return self._about(
            view,
            view.person,
            message("The game has stalled"),
            [Section(message("Still waiting"), lines)],
        )

    def _news(self) -> Letter | None:
        if (view := self._mailable_view()) is None or view.person is None:
            return None
        stored = history.span(view, self.row.data["first"], self.row.data["stop"])
        # It tells what is owed too, so no reminder need follow it.
        self.mentioned = [(view.id, item.owed.key) for item in view.items_of(view.seats)]
        subject = in_one_row(stored[0].entry.line).partition(": ")[2]
        return self._about(view, view.person, subject, self._entries(view, stored))

    def _answer(self) -> Letter | None:
        if self.row.member_id is None:
            return self._answer_to_a_stray()
        view, data = self._view(), self.row.data
        if view is None or view.person is None:
            return None
        stored = history.span(view, data["first"], data["stop"])
        sections = self._entries(view, stored)
        if any(each.entry.facts.get("action", {}).get("action") == "roll" for each in stored):
            public = message("Everyone sees a /roll. To roll in secret, use /hide.")
            sections.append(Section(lines=[public]))
        if earlier := self._entries(view, carried_by(view, stored)):
            lines = [line for each in earlier for line in each.lines]
            sections.append(Section(message("Post these too, if you have not yet"), lines))
        if data["trouble"]:
            sections.append(
                Section(
                    "" if stored else message("Nothing was done"), [data["trouble"]], data["text"]
                )
            )
        has_post = any(each.prose for each in stored)
        if data.get("reply") and (has_post or data["text"]):
            link = f"{self._private_link(view, view.person)}&mend={data['reply']}"
            words = message("Mend your post") if has_post else message("Put it right, and send it")
            sections.append(Section(link=link, link_words=words))
        sections += [
            Section(each.title, commands=each.rows)
            if each.question == "help"
            else Section(each.title, each.rows)
            for each in answers_to(data["questions"], view)
        ]
        subject: str = message("Not done") if data["trouble"] else message("Your question")
        subject = in_one_row(stored[0].entry.line) if stored else subject
        letter = self._about(view, view.person, subject, sections)
        if "status" in data["questions"] and not view.items_of(view.seats):
            # The status has just told what the others owe.
            letter.sections[-1].lines = []
        letter.in_reply_to = data["message_id"]
        return letter

    def _answer_to_a_stray(self) -> Letter:
        """Answer a mail that reached no game, saying where its sender's games are played."""
        person, data = self.session.get_one(Person, self.row.person_id), self.row.data
        views = inbox.views_of(self.session, credentials.visitors_of(self.session, person.id))
        here = [view for view in views if not view.thread.moved_to]
        lines = [data["trouble"]]
        if not views:
            lines.append(message("This address has no seat in a game here."))
        elif len(here) == 1:
            lines.append(message("To play, send it again as a reply to this mail."))
        elif here:
            lines.append(message("To play, send it again to its game's own address, below."))
        sections = [Section(message("Nothing was done"), lines)]
        sections += [_moved(view) for view in views if view.thread.moved_to]
        if len(here) == 1:
            letter = self._about(here[0], person, message("Not done"), sections)
        else:
            sections += [self._among_others(view, person) for view in here]
            unsubscribe = self._unsubscribe(person)
            letter = Letter(person.email, message("Not done"), sections, unsubscribe=unsubscribe)
        return replace(letter, in_reply_to=data["message_id"])

    def _among_others(self, view: ThreadView, person: Person) -> Section:
        reply_to = self._reply_to(view, person.email)
        return replace(self._owed(view, person), title=view.table.title, reply_to=reply_to)

    def _ledger(self) -> Letter | None:
        if (view := self._mailable_view()) is None or view.person is None:
            return None
        letter = ledger_letter(view, view.person.email, self.host.settings.base)
        subject, unsubscribe = self._subject(view, letter.subject), self._unsubscribe(view.person)
        return replace(letter, subject=subject, thread_id=view.id, unsubscribe=unsubscribe)

    def _of_forum(
        self, sections_of: Callable[[ThreadView, Any], list[Section]], which: object
    ) -> Letter | None:
        view = self._mailable_view()
        if view is None or view.person is None or not view.is_narrator:
            return None
        sections = sections_of(view, which)
        return self._about(view, view.person, sections[0].title, sections) if sections else None

    def _about(
        self, view: ThreadView, person: Person, subject: str, sections: list[Section]
    ) -> Letter:
        return Letter(
            person.email,
            self._subject(view, subject),
            [*sections, self._owed(view, person)],
            view.id,
            self._reply_to(view, person.email),
            self._unsubscribe(person),
        )

    def _subject(self, view: ThreadView, subject: str) -> str:
        words = self.host.language.word(subject)
        return f"[{view.table.title}] {words if len(words) < 120 else words[:119] + '…'}"

    def _entries(self, view: ThreadView, stored: list[history.StoredEntry]) -> list[Section]:
        base = self.host.settings.base
        told = [
            Section(
                lines=[
                    *each.entry.line.split("\n"),
                    *([link(base, each.receipt)] if each.entry.chance else []),
                ],
                prose=(prose := each.prose or ""),
                prose_html=to_html(prose) if prose else "",
            )
            for each in stored
        ]
        hidden = [each.entry.serial for each in stored if each.entry.kind == "hidden"]
        secrets = sorted(view.hidden_results(hidden).items()) if hidden else []
        # Apart from the entries, which a player may copy into a post.
        title = message("Secret: not for the table")
        return [*told, *(Section(title, line.split("\n")) for _, line in secrets)]

    def _owed(self, view: ThreadView, person: Person) -> Section:
        own = view.items_of(view.seats)
        hints = [
            hint
            if item.owed.seat == view.seats[0]
            else message("/as {name} {command}", name=view.table.name(item.owed.seat), command=hint)
            for item in own
            for hint in item.owed.hints
        ]
        return Section(
            message("Your move") if own else message("Nothing is owed by you"),
            [self._with_clock(view, item, person) for item in own or view.items],
            link=self._private_link(view, person),
            link_words=message("Make your move") if own else message("Open the game"),
            commands=[*dict.fromkeys(hints), message("/help")]
            if self.host.settings.reply_address
            else [],
        )

    def _private_link(self, view: ThreadView, person: Person) -> str:
        member_id = view.visitor.member_id if view.visitor else None
        return self._url("k", "link", LINK_LIFE, member_id=member_id, email=person.email) + "?m"

    def _with_clock(self, view: ThreadView, item: Item, person: Person) -> str:
        at = datetime.fromtimestamp(item.due or item.since, ZoneInfo(person.timezone))
        owed, when = view.sentence(item), moment(at)
        if late := lateness(item, self.host.now):
            if item.due:
                return message("{owed} (due {moment}, {late}).", owed=owed, moment=when, late=late)
            return message("{owed} (since {moment}, {late}).", owed=owed, moment=when, late=late)
        if item.due:
            return message("{owed} (due {moment}).", owed=owed, moment=when)
        return message("{owed} (since {moment}).", owed=owed, moment=when)

    def _view(self) -> ThreadView | None:
        visitor = credentials.visitor_of(
            self.session, self.session.get_one(Member, self.row.member_id)
        )
        with suppress(NotFound):
            return ThreadView(self.session, visitor.thread_id, visitor) if visitor else None
        return None

    def _mailable_view(self) -> ThreadView | None:
        return view if (view := self._view()) and _takes_mail(view) else None

    def _url(self, path: str, purpose: credentials.Purpose, life: int, **whose: str | None) -> str:
        token = credentials.issue(self.session, purpose, expires=self.host.now + life, **whose)
        return f"{self.host.settings.base}/{path}/{token}"

    def _unsubscribe(self, person: Person) -> str:
        return self._url("unsubscribe", "unsubscribe", 365 * DAY, person_id=person.id)

    def _reply_to(self, view: ThreadView, email: str) -> str:
        if not (self.host.settings.reply_address and view.visitor):
            return ""
        token = credentials.issue(
            self.session,
            "reply",
            member_id=view.visitor.member_id,
            email=email,
            seen=view.seen,
            expires=self.host.now + REPLY_LIFE,
        )
        self._repliers[token] = view.visitor.member_id
        return reply_address(self.host.settings, token)


def _takes_mail(view: ThreadView) -> bool:
    return bool(view.member and view.person and outbox.takes_mail(view.member, view.person))


def _moved(view: ThreadView) -> Section:
    said = message("It has moved to another host. Sign in there by mail, or reply to its mails.")
    url = f"{view.thread.moved_to}/t/{view.id}"
    return Section(view.table.title, [said], link=url, link_words=message("Open the game"))


def _is_current(view: ThreadView, item: Item, now: int) -> bool:
    """Whether a daily digest should still mention this owed item."""
    return not (item.stalled or view.table.seat(item.owed.seat).is_away(now))
