"""The API's calls about a game's forum. They join the blueprint of `routes.py`."""

from typing import Any

from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from pbp.forum.watcher import add_topic as add_and_read
from pbp.forum.watcher import set_account
from pbp.service.topics import authors, forum_accounts, registry
from pbp.service.topics.alerts import stored_alerts
from pbp.service.topics.fault_messages import SENTENCES, STOPS
from pbp.service.topics.learning import proposals
from pbp.service.views.thread_view import ThreadView
from pbp.store.models import Topic
from pbp.table.refusal import explained
from pbp.web.api import schemas
from pbp.web.api.openapi import described
from pbp.web.api.requests import body, member, routes
from pbp.web.browser_session import host


def _topic(session: Session, topic: Topic) -> dict[str, Any]:
    return {
        "id": topic.id,
        "url": topic.url,
        "engine": topic.engine or None,
        "fault": host().language.word(SENTENCES.get(topic.fault)),
        "scene_id": topic.scene_id,
        "in_character": topic.in_character,
        "commands": topic.commands,
        "for_answers": topic.for_answers,
        "learning": proposals.state_of(session, topic),
    }


@routes.post("/threads/<thread_id>/topics")
@described(json=registry.NewTopic, answer=schemas.WatchedTopic, status=201, token=True)
def add_topic(thread_id: str) -> ResponseReturnValue:
    """Watch a forum topic. One that cannot be read is added too, and has a fault."""
    topic = add_and_read(host(), member(thread_id), body())
    with host().db.reading() as session:
        return _topic(session, topic), 201


@routes.get("/threads/<thread_id>/topics")
@described(answer=schemas.Topics, token=True)
def topics(thread_id: str) -> ResponseReturnValue:
    """List the game's topics."""
    visitor = member(thread_id)
    with host().db.reading() as session:
        view = ThreadView(session, thread_id, visitor)
        added = registry.added_topics(session, view.id)
        return {"topics": [_topic(session, topic) for topic in added]}


@routes.get("/threads/<thread_id>/topics/<topic_id>/account")
@described(answer=schemas.ForumAccount, token=True)
def forum_account(thread_id: str, topic_id: str) -> ResponseReturnValue:
    """The account through which pbp posts in a topic, for the narrator. Never its secret."""
    visitor = member(thread_id)
    visitor.require_narrator()
    with host().db.reading() as session:
        topic = registry.added_topic(session, ThreadView(session, thread_id, visitor).id, topic_id)
        if (account := forum_accounts.account_for(session, topic)) is None:
            return {"name": None, "posts_private": False, "stopped": None}
        stopped = host().language.word(STOPS.get(forum_accounts.stop_of(account, topic)))
        return {"name": account.name, "posts_private": account.posts_private, "stopped": stopped}


@routes.put("/threads/<thread_id>/topics/<topic_id>/account")
@described(json=forum_accounts.NewAccount, answer=schemas.ForumAccount, token=True)
def set_forum_account(thread_id: str, topic_id: str) -> ResponseReturnValue:
    """Give pbp an account on a topic's forum. It is tried at once."""
    set_account(host(), member(thread_id), topic_id, body())
    return forum_account(thread_id, topic_id)


@routes.delete("/threads/<thread_id>/topics/<topic_id>/account")
@described(answer=schemas.ForumAccount, token=True)
def remove_forum_account(thread_id: str, topic_id: str) -> ResponseReturnValue:
    """Forget the account and its secret."""
    forum_accounts.remove(host(), member(thread_id), topic_id)
    return forum_account(thread_id, topic_id)


@routes.put("/threads/<thread_id>/seats/<int:seat>/author")
@described(json=schemas.AuthorName, answer=schemas.AuthorName, token=True)
def tie_author(thread_id: str, seat: int) -> ResponseReturnValue:
    """Say which forum account posts for a seat. An empty name unties it."""
    visitor = member(thread_id)
    with explained():
        name = schemas.AuthorName.model_validate(body()).name
    authors.tie(host(), visitor, seat, name)
    return {"name": name}


@routes.get("/threads/<thread_id>/alerts")
@described(answer=schemas.Alerts, token=True)
def open_alerts(thread_id: str) -> ResponseReturnValue:
    """List the open alerts, for the narrator alone."""
    visitor = member(thread_id)
    visitor.require_narrator()
    with host().db.reading() as session:
        found = stored_alerts.open_alerts(session, ThreadView(session, thread_id, visitor).id)
        names = schemas.OpenAlert.model_fields
        return {"alerts": [{name: getattr(alert, name) for name in names} for alert in found]}
