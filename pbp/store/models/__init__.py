"""The database's tables."""

from pbp.store.models.answers import ForumAccountRow, ForumReply
from pbp.store.models.base import Base
from pbp.store.models.games import (
    DrawRow,
    Due,
    EntryRow,
    HandledRequest,
    HiddenRoll,
    HostKey,
    Note,
    Thread,
)
from pbp.store.models.mail import HeldNews, MailFault, MailText, Outgoing, Rest
from pbp.store.models.members import Credential, Holder, Member, Person, Tally
from pbp.store.models.sites import Site
from pbp.store.models.topics import Alert, Author, ForumPost, Order, Proposal, Topic

__all__ = [
    "Alert",
    "Author",
    "Base",
    "Credential",
    "DrawRow",
    "Due",
    "EntryRow",
    "ForumAccountRow",
    "ForumPost",
    "ForumReply",
    "HandledRequest",
    "HeldNews",
    "HiddenRoll",
    "Holder",
    "HostKey",
    "MailFault",
    "MailText",
    "Member",
    "Note",
    "Order",
    "Outgoing",
    "Person",
    "Proposal",
    "Rest",
    "Site",
    "Tally",
    "Thread",
    "Topic",
]
