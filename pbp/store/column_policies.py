"""What becomes of each column when a person erases their data, and when a backup is restored.

Every column is declared here as one of three things, and a test fails for one that is not.

- `words` are a person's own. Erasing removes them, and no restore brings them back.
- `story` goes back to what the backup has.
- `kept` stays as it was just before the restore.

Where a table's primary key is kept, so is the set of its rows.
"""

from dataclasses import dataclass

from pbp.store import models
from pbp.store.models import Base


@dataclass(frozen=True)
class Fates:
    """One table's columns, as names between spaces, by what erasing and a restore do to them."""

    words: str = ""
    story: str = ""
    kept: str = ""


FATES: dict[type[Base], Fates] = {
    models.HostKey: Fates(kept="public made current"),
    models.Thread: Fates(
        story="id system snapshot head key secrets ledger_at stored upgraded_to",
        kept="markup in_chat full_proofs webhook webhook_fault moved_to taken_down",
    ),
    models.EntryRow: Fates(
        words="prose salt link author", story="thread_id serial code message kind seat scene of"
    ),
    models.DrawRow: Fates(story="thread_id seat serial unposted shown_in_topic shown_in_post"),
    models.HiddenRoll: Fates(story="thread_id serial secret nonce roll"),
    # Notes are the game's, and pass to its next narrator.
    models.Note: Fates(story="thread_id topic text"),
    models.Due: Fates(story="thread_id key seat since due pass_at remind_at reminders unsent"),
    models.HandledRequest: Fates(story="key body first stop time"),
    models.Person: Fates(
        words="email timezone", kept="id quiet_from quiet_until digest_at digested paused"
    ),
    models.Member: Fates(
        words="unconfirmed_email timezone former_accounts",
        kept="id thread_id person_id mail_fault language unsubscribed wrong_codes erasures",
    ),
    models.Holder: Fates(kept="thread_id seat member_id invite same_player nudged"),
    models.Credential: Fates(words="email", kept="digest purpose member_id person_id expires seen"),
    models.Outgoing: Fates(words="data", kept="id kind member_id person_id slot send_at attempts"),
    models.HeldNews: Fates(kept="id member_id first stop"),
    models.MailText: Fates(words="text left_out", kept="id member_id kind code time"),
    # A mail server's refusal may repeat the address.
    models.MailFault: Fates(words="reason", kept="addressee time"),
    models.Rest: Fates(kept="key since until"),
    models.Tally: Fates(kept="key count until"),
    models.Site: Fates(kept="name busy_until rest_until robots robots_until"),
    models.Topic: Fates(
        story="baseline last_read place read_whole",
        kept="id thread_id url site engine title scene_id in_character commands commands_after "
        "added added_serial read_at fault failures told members_only",
    ),
    models.ForumAccountRow: Fates(
        kept="thread_id origin name account secret cookies posts_private fault stopped send_at "
        "sent longest"
    ),
    models.Author: Fates(words="name accounts", kept="thread_id seat"),
    models.ForumPost: Fates(
        words="author account url prose answered",
        story="topic_id post thread_id number written follows scene pending gone own",
        kept="erased",
    ),
    models.Order: Fates(
        words="text latest", story="topic_id post thread_id known_at state first stop"
    ),
    models.ForumReply: Fates(
        words="remark",
        story="id thread_id topic_id seat serials made from_page state mark tried tries",
    ),
    models.Alert: Fates(
        words="author url before after",
        story="id thread_id topic_id post what serial opened dismissed",
    ),
}
