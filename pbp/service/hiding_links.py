"""Keeping private links, invites and reply addresses out of all that others can read."""

from collections.abc import Iterable, Iterator

from sqlalchemy import select, union
from sqlalchemy.orm import Session

from pbp.service.credentials import digest
from pbp.store.models import Credential, Holder
from pbp.table import Malformed
from pbp.wording.private_links import Suspect, suspects

HIDDEN = "(hidden)"


def without_secrets(session: Session, text: str) -> str:
    """Hide each private token in a text, whether it stands in a link or alone."""
    kept, done = [], 0
    for secret in _secrets(session, text):
        if secret.start >= done:
            kept += [text[done : secret.start], HIDDEN]
        done = max(done, secret.end)
    return "".join(kept) + text[done:]


def require_no_secrets(session: Session, fields: object) -> None:
    """Refuse fields that hold a private token, since what is signed can never be hidden."""
    if _secrets(session, ", ".join(_strings(fields))):
        raise Malformed("That holds a private link, which the whole table would see. Leave it out.")


def possible_tokens(fields: object) -> set[str]:
    return {each.digits for each in suspects(", ".join(_strings(fields)))}


def _secrets(session: Session, text: str) -> list[Suspect]:
    found = list(suspects(text))
    issued = _issued(session, (each for each in found if not each.in_link))
    return [each for each in found if each.in_link or digest(each.digits) in issued]


def _issued(session: Session, found: Iterable[Suspect]) -> set[bytes]:
    if not (digests := {digest(each.digits) for each in found}):
        return set()
    links = select(Credential.digest).where(Credential.digest.in_(digests))
    invites = select(Holder.invite).where(Holder.invite.in_(digests))
    return set(session.scalars(union(links, invites)))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
