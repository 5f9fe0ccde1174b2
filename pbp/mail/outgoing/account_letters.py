"""The mails about an address itself. None holds words that a user has chosen."""

from sqlalchemy.orm import Session

from pbp.mail.outgoing.letter import Letter, Section, reply_address
from pbp.messages import message
from pbp.service import credentials
from pbp.service.host import Host
from pbp.service.members import confirming_email
from pbp.service.members.mail_preferences import CONFIRM_LIFE
from pbp.service.timing import HOUR
from pbp.store.models import Member, Outgoing, Person


def confirmation(host: Host, session: Session, row: Outgoing) -> Letter | None:
    """Write the mail that confirms an address. It may reach a stranger, so it names no game."""
    member, email = session.get_one(Member, row.member_id), row.data["email"]
    if member.unconfirmed_email != email or credentials.visitor_of(session, member) is None:
        return None
    proofs, base = confirming_email.issue(session, member, host.now), host.settings.base
    lines: list[str] = [
        message("Somebody asked for a game's reminders to be sent to this address."),
        message("If that was you, type this code where you gave the address:"),
        proofs.code,
        message("Or open the link below in that same browser. A reply does nothing."),
        message("If it was not you, do nothing, and pass the code to nobody."),
    ]
    link = f"{base}/confirm/{proofs.token}"
    section = Section("", lines, link=link, link_words=message("Confirm this address"))
    letter = Letter(email, message("Confirm your address"), [section])
    if host.settings.reply_address:
        # A bounce is traced to its member by this.
        life = host.now + CONFIRM_LIFE
        token = credentials.issue(session, "reply", member_id=member.id, email=email, expires=life)
        letter.reply_to = reply_address(host.settings, token)
    return letter


def sign_in(host: Host, session: Session, row: Outgoing) -> Letter:
    person = session.get_one(Person, row.person_id)
    token = credentials.issue(session, "sign-in", person_id=person.id, expires=host.now + HOUR)
    line = message("This link opens all your games. It works once, within an hour.")
    link = f"{host.settings.base}/sign-in/{token}"
    section = Section("", [line], link=link, link_words=message("Sign in"))
    return Letter(person.email, message("Your way back to pbp"), [section])


def address_gone(host: Host, row: Outgoing) -> Letter:
    """Write the mail that tells an address that a game has dropped it. It names no new one."""
    lines: list[str] = [
        message(
            "This address was changed or removed in one of your games, "
            "so that game's mail and its links no longer work."
        ),
        message(
            "If you did not mean that, open your private link and replace it under You, "
            "or ask the narrator for a new invite."
        ),
    ]
    link = f"{host.settings.base}/t/{row.data['thread']}"
    section = Section("", lines, link=link, link_words=message("Open the game"))
    return Letter(row.data["email"], message("A game no longer has this address"), [section])
