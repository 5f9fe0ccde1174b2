"""Finding the people behind a sender's address. `me+games@` and `me@` are one mailbox."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.store.models import Person


def mailbox_of(address: str) -> str:
    """Drop an address's plus tag.

    >>> mailbox_of("me+games@example.org")
    'me@example.org'
    """
    local, at, domain = address.rpartition("@")
    return local.partition("+")[0] + at + domain


def people_at(session: Session, address: str) -> list[Person]:
    """Find the people who have confirmed an address of this mailbox."""
    local, _, domain = mailbox_of(address).rpartition("@")
    if not local:
        return []
    tagged = Person.email.startswith(f"{local}+", autoescape=True) & Person.email.endswith(
        f"@{domain}", autoescape=True
    )
    found = select(Person).where((Person.email == f"{local}@{domain}") | tagged)
    return list(session.scalars(found.order_by(Person.email != address, Person.email).limit(5)))
