"""The mail that carries a thread's ledger. It has no private link, so it can be passed on."""

from pbp.mail.outgoing.letter import Enclosure, Letter, Section
from pbp.messages import message
from pbp.service import ledgers
from pbp.service.views.thread_view import ThreadView

# Encoded for mail it is a third larger, which common servers still take.
LARGEST_LEDGER = 5_000_000


def ledger_letter(view: ThreadView, to: str, base: str) -> Letter:
    subject = message("The ledger so far, to keep")
    if view.table.status == "ended":
        subject = message("The game has ended: its ledger, to keep")
    why = message(
        "The ledger holds every signed line of the game. With it, the short links in your posts "
        "can be checked even if this host is gone."
    )
    how = message(
        "Give it to the verifier, which you can save from {url}, or to pbp verify --ledger.",
        url=base + "/verifier.html",
    )
    text = ledgers.ledger_within(view.session, view.id, LARGEST_LEDGER)
    if text is None:
        too_large = message("It has grown too large for a mail, so please download it.")
        url, words = f"{base}/t/{view.id}/ledger.txt", message("Download the ledger")
        return Letter(to, subject, [Section("", [why, too_large, how], link=url, link_words=words)])
    section = Section("", [why, message("It is attached, and replaces any earlier one."), how])
    return Letter(to, subject, [section], enclosure=Enclosure(f"ledger-{view.id}.txt", text))
