"""Mail as players get it and answer it."""

import re
import textwrap
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid

from pbp.service.members import mail_preferences
from pbp.store.models import Member
from pbp.worker import scheduler

ADDRESSES = [f"{name}@example.org" for name in ("mara", "lothar", "ada", "bo")]


def confirm(game, seat, email=None, **preferences):
    """Skips the confirmation mail, which has tests of its own."""
    visitor = game.visitor(seat)
    with game.host.db.writing() as session:
        member = session.get_one(Member, visitor.member_id)
        member.unconfirmed_email = email or ADDRESSES[seat]
        mail_preferences.attach(session, member, member.unconfirmed_email, game.host.now)
    mail_preferences.set_preferences(game.host, visitor, preferences, "")


def delivered(host):
    """All that the host has put in its own mail folder, once it has sent what is due."""
    scheduler.tick(host)
    files = sorted(
        (host.settings.instance / "mail").glob("new/*"), key=lambda f: f.stat().st_mtime_ns
    )
    return [message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]


def text_of(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n")


def links_in(mail):
    return re.findall(r"https?://\S+", text_of(mail))


def code_in(mail):
    return re.search(r"^\d{8}$", text_of(mail), re.MULTILINE)[0]


def quoted(mail):
    quote = textwrap.indent(text_of(mail), "> ", lambda line: True)
    return f"On Mon, 14 Jul 2031 at 12:00, pbp <pbp@example.org> wrote:\n{quote}"


def reply(mail, words, *, quote=True, headers=None, **content):
    answer = EmailMessage()
    usual = {
        "From": mail["To"],
        "To": mail["Reply-To"],
        "Subject": f"Re: {mail['Subject']}",
        "Message-ID": make_msgid(domain="example.org"),
        "In-Reply-To": mail["Message-ID"],
    }
    for name, value in (usual | (headers or {})).items():
        answer[name] = str(value)
    answer.set_content(f"{words}\n\n{quoted(mail)}" if quote else words, **content)
    return answer.as_bytes()
