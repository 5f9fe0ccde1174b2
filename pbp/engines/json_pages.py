"""Splitting a board's JSON answer into posts."""

import html
import json
from collections.abc import Sequence
from dataclasses import replace

from pbp.engines.engine import Engine
from pbp.engines.page import Page, Post
from pbp.engines.page_building import PageBuilder
from pbp.engines.post_bodies import cleaned, fragment
from pbp.engines.selectors import at, first
from pbp.engines.too_deep_markup import readable
from pbp.markup.safe_html import check_nesting

_MAX_POSTS = 5000


def read_json(text: str, url: str, engines: Sequence[Engine]) -> Page | None:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return None
    for engine in engines:
        for view in engine.views:
            fits = view.format == "json" and (not view.sign or at(data, view.sign))
            if fits and (page := _page(PageBuilder(engine, view, url), data)):
                return page
    if any(first(engine.login.json, data) for engine in engines):
        return Page((Post(text),), obstacle="login")
    return None


def _page(builder: PageBuilder, data: object) -> Page | None:
    view = builder.view
    items = [item for item in at(data, view.post) if not first(view.skip, item)]
    if not items and at(data, view.post):
        return Page((), obstacle="empty")
    bodies = [body for item in items for body in at(item, view.body)[:1] if isinstance(body, str)]
    if len(bodies) != len(items) or len(items) > _MAX_POSTS:
        return None
    bodies = [readable(body) for body in bodies]
    check_nesting("".join(bodies))
    posts = [
        builder.post(item, cleaned(fragment(body), builder.engine.bodies))
        for item, body in zip(items, bodies, strict=True)
    ]
    # Some boards escape a name for HTML even here.
    posts = [replace(post, author=html.unescape(post.author)) for post in posts]
    return builder.page(data, posts, whole=True)
