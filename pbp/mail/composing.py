"""Choosing each mail's words at the moment of sending, so that none is ever out of date."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from pbp.mail.forum_news import alert_sections, fault_sections
from pbp.mail.keepsake import ledger_letter
from pbp.mail.letter import Letter, Section, reply_address
from pbp.messages import message, plural
from pbp.posts.paste import link
from pbp.service import credentials
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.members.people import language_for
from pbp.service.reading import blocks, history, inbox
from pbp.service.reading.prose import to_html
from pbp.service.reading.views import Item, ThreadView
from pbp.service.timing import DAY
from pbp.store.models import Member, Outgoing, Person
from pbp.table.commands.script import QUESTIONS, commands_for

LINK_LIFE = 30 * DAY
REPLY_LIFE = 90 * DAY


@dataclass
class Composer:
    host: Host
    session: Session
    row: Outgoing
    # The owed items that the mail speaks of, by thread and key.
    mentioned: list[tuple[str, str]] = field(default_factory=list)

    def letter(self) -> Letter | None:
        """None when there is no longer anything to say, or anyone to say it to."""
        write: dict[str, Callable[[], Letter | None]] = {
            "confirm": self._confirm,
            "sign-in": self._sign_in,
            "reminder": self._reminder,
            "stalled": self._stalled,
            "news": self._news,
            "answer": self._answer,
            "ledger": self._ledger,
            "alerts": lambda: self._of_forum(alert_sections, self.row.data["alerts"]),
            "unreadable": lambda: self._of_forum(fault_sections, self.row.data["topic"]),
        }
        language = language_for(self.session, self.row.member_id, self.row.person_id)
        self.host = self.host.speaking(language)
        letter = write[self.row.kind]()
        return letter and replace(letter, language=self.host.language)

    def _confirm(self) -> Letter | None:
        view, email = self._view(), self.row.data["email"]
        if view is None or view.member is None or view.member.unconfirmed_email != email:
            return None
        url = self._url("confirm", "confirm", 7 * DAY, member_id=view.member.id, email=email)
        reply_to = self._reply_to(view, email)
        name, title = view.table.name(view.seats[0]), view.table.title
        ask = message("Confirm it to get a mail when it is your move.")
        if reply_to:
            ask = message(
                "Confirm it to get a mail when it is your move. "
                "Replying to this mail confirms it too."
            )
        lines: list[str] = [
            message("Somebody gave this address for {name} in {title}.", name=name, title=title),
            ask,
            message("If that was not you, do nothing, and no more mail will come."),
        ]
        section = Section("", lines, link=url, link_words=message("Confirm this address"))
        subject = self._subject(view, message("Confirm your address"))
        return Letter(email, subject, [section], view.id, reply_to)

    def _sign_in(self) -> Letter:
        person = self.session.get_one(Person, self.row.person_id)
        url = self._url("sign-in", "sign-in", 3600, person_id=person.id)
        line = message("This link opens all your games. It works for an hour; do not forward it.")
        section = Section("", [line], link=url, link_words=message("Sign in"))
        return Letter(person.email, message("Your way back to pbp"), [section])

    def _reminder(self) -> Letter | None:
        person = self.session.get_one(Person, self.row.person_id)
        views = inbox.views_of(self.session, credentials.visitors_of(self.session, person.id))
        wanted = [
            view
            for view, item in inbox.owed_in(views)
            if item.unsent
            or (person.digest_at is not None and _is_current(view, item, self.host.now))
        ]
        if person.paused or not (wanted := list(dict.fromkeys(wanted))):
            return None
        self.mentioned = [(v.id, item.owed.key) for v in wanted for item in v.items_of(v.seats)]
        if len(wanted) == 1:
            [view] = wanted
            return self._about(view, person, view.sentence(view.items_of(view.seats)[0]), [])
        sections = [self._owed(view, person) for view in wanted]
        for view, section in zip(wanted, sections, strict=True):
            section.title, section.reply_to = view.table.title, self._reply_to(view, person.email)
        moves = plural(
            "Your move in {count} game: {titles}",
            "Your move in {count} games: {titles}",
            len(wanted),
            titles=", ".join(view.table.title for view in wanted),
        )
        subject = self.host.language.word(moves)[:200]
        return Letter(person.email, subject, sections, unsubscribe=self._unsubscribe(person))

    def _stalled(self) -> Letter | None:
        view = self._view()
        if view is None or view.person is None or view.person.paused:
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
        view = self._view()
        if view is None or view.person is None or view.person.paused:
            return None
        stored = history.span(view, self.row.data["first"], self.row.data["stop"])
        # It tells what is owed too, so no reminder need follow it.
        self.mentioned = [(view.id, item.owed.key) for item in view.items_of(view.seats)]
        subject = stored[0].entry.line.partition(": ")[2]
        return self._about(view, view.person, subject, self._entries(stored))

    def _answer(self) -> Letter | None:
        view, data = self._view(), self.row.data
        if view is None or view.person is None:
            return None
        stored = history.span(view, data["first"], data["stop"])
        sections = self._entries(stored, with_prose=False)
        if data["trouble"]:
            sections.append(
                Section(
                    "" if stored else message("Nothing was done"), [data["trouble"]], data["text"]
                )
            )
        if "status" in data["questions"]:
            sections.append(Section(message("How things stand"), list(blocks.status_lines(view))))
        if "help" in data["questions"]:
            sections.append(Section(message("Commands"), commands=_commands(view)))
        subject: str = message("Not done") if data["trouble"] else message("Your question")
        subject = stored[0].entry.line if stored else subject
        letter = self._about(view, view.person, subject, sections)
        letter.in_reply_to = data["message_id"]
        return letter

    def _ledger(self) -> Letter | None:
        view = self._view()
        if view is None or view.person is None or view.person.paused:
            return None
        letter = ledger_letter(view, view.person.email, self.host.settings.base)
        subject, unsubscribe = self._subject(view, letter.subject), self._unsubscribe(view.person)
        return replace(letter, subject=subject, thread_id=view.id, unsubscribe=unsubscribe)

    def _of_forum(
        self, sections_of: Callable[[ThreadView, Any], list[Section]], which: object
    ) -> Letter | None:
        view = self._view()
        if view is None or view.person is None or view.person.paused or not view.is_narrator:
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

    def _entries(
        self, stored: list[history.StoredEntry], *, with_prose: bool = True
    ) -> list[Section]:
        base = self.host.settings.base
        return [
            Section(
                lines=[each.entry.line, *([link(base, each.receipt)] if each.entry.chance else [])],
                prose=(prose := each.prose or "" if with_prose else ""),
                prose_html=to_html(prose) if prose else "",
            )
            for each in stored
        ]

    def _owed(self, view: ThreadView, person: Person) -> Section:
        own = view.items_of(view.seats)
        hints = [
            hint
            if item.owed.seat == view.seats[0]
            else f"/as {view.table.name(item.owed.seat)} {hint}"
            for item in own
            for hint in item.owed.hints
        ]
        member_id = view.visitor.member_id if view.visitor else None
        return Section(
            message("Your move") if own else message("Nothing is owed by you"),
            [self._with_clock(view, item, person) for item in own or view.items],
            link=self._url("k", "link", LINK_LIFE, member_id=member_id, email=person.email) + "?m",
            link_words=message("Make your move") if own else message("Open the game"),
            commands=[*dict.fromkeys(hints), "/help"] if self.host.settings.reply_address else [],
        )

    def _with_clock(self, view: ThreadView, item: Item, person: Person) -> str:
        moment = datetime.fromtimestamp(item.due or item.since, ZoneInfo(person.timezone))
        owed, when = view.sentence(item), f"{moment:%a %d %b %H:%M %Z}"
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
        return reply_address(self.host.settings, token)


def _commands(view: ThreadView) -> list[str]:
    commands = commands_for(view.rules, narrator=view.is_narrator)
    uses = [(each.example, each.help) for each in commands]
    uses += [(f"/{name}", purpose) for name, purpose in QUESTIONS.items()]
    uses += [("/for Ada /pass", message("move for a seat"))] if view.is_narrator else []
    return [message("{example} ({use})", example=example, use=use) for example, use in uses]


def _is_current(view: ThreadView, item: Item, now: int) -> bool:
    """Whether a daily digest should still speak of it."""
    return not (item.stalled or view.table.seat(item.owed.seat).is_away(now))
