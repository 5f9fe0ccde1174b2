"""What the You page says of a member's address and data."""

from dataclasses import dataclass

from pbp.service import outbox
from pbp.service.members import erasing
from pbp.service.views.thread_view import ThreadView
from pbp.web import browser_session


@dataclass(frozen=True)
class You:
    # The address that waits to be confirmed, if this visitor may see it.
    new_address: str
    takes_mail: bool
    # How many posts erasing would remove.
    posts: int


def you_in(view: ThreadView) -> You | None:
    visitor, member, person = view.visitor, view.member, view.person
    if visitor is None or member is None:
        return None
    new = member.unconfirmed_email
    return You(
        new if browser_session.may_see_new_address(visitor, new) else "",
        person is not None and outbox.takes_mail(member, person),
        erasing.posts_to_erase(view.session, member.id),
    )
