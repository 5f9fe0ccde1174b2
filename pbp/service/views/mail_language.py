"""Choosing the language of somebody's mail and feeds, where no browser says it."""

import json

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.store.models import Member, Thread


def language_for(session: Session, member_id: str | None, person_id: str | None) -> str | None:
    """Find a member's or a person's language: their own choice, or else their game's."""
    whose = Member.id == member_id if member_id else Member.person_id == person_id
    found = session.execute(
        select(Member.language, Thread).join(Thread).where(whose).order_by(Member.id)
    ).all()
    chosen = next((language for language, _ in found if language), None)
    games = (json.loads(thread.snapshot).get("language") for _, thread in found)
    return chosen or next(games, None)
