"""The language of what reaches somebody without their browser: their mail and their feeds."""

import json

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.store.models import Member, Thread


def language_for(session: Session, member_id: str | None, person_id: str | None) -> str | None:
    """For a member, or for a person over several games. Their own choice comes before a game's."""
    whose = Member.id == member_id if member_id else Member.person_id == person_id
    found = session.execute(
        select(Member.language, Thread).join(Thread).where(whose).order_by(Member.id)
    ).all()
    chosen = next((language for language, _ in found if language), None)
    games = (json.loads(thread.snapshot).get("language") for _, thread in found)
    return chosen or next(games, None)
