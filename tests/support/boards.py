"""Small pages in the manner of each forum engine, with only what a reader of them relies on."""

import json
from dataclasses import dataclass
from html import escape

BASE = "https://board.example/"
TITLE = "The Salt Road"
SESSION = "0123456789abcdef" * 2
PER_PAGE = {"smf": 15, "discourse": 20, "nodebb": 20}


@dataclass(frozen=True)
class Written:
    """A post as a board holds it. `body` and `signature` are HTML. A guest's account is 0."""

    id: int
    author: str
    body: str
    account: int = 1
    signature: str = ""


@dataclass(frozen=True)
class _Place:
    number: int
    pages: int
    base: str
    topic: int
    per_page: int

    def pager(self, current, other):
        """Like a real pager, it shows the first page, the last, and those near this one."""
        near = {1, self.pages, self.number - 1, self.number, self.number + 1}
        return "".join(
            (current if n == self.number else other).format(n=n, start=(n - 1) * self.per_page)
            for n in sorted(near & set(range(1, self.pages + 1)))
        )

    @property
    def start(self):
        return (self.number - 1) * self.per_page


def page(engine, posts, *, number=1, pages=1, base=BASE, topic=7, per_page=None):
    """Page `number` of a topic, holding these `Written` posts. JSON for NodeBB and Discourse."""
    place = _Place(number, pages, base, topic, per_page or PER_PAGE.get(engine, 10))
    return _BUILDERS[engine](posts, place)


def address(engine, *, base=BASE, topic=7):
    """The topic's canonical address."""
    paths = {
        "phpbb": "viewtopic.php?t={}",
        "smf": "index.php?topic={}.0",
        "mybb": "showthread.php?tid={}",
        "machina": "forum/games-1/topic/the-salt-road-{}/",
        "xenforo": "threads/{}/",
        "vbulletin": "showthread.php?t={}",
        "nodebb": "topic/{}",
        "discourse": "t/{}",
    }
    return base + paths[engine].format(topic)


def document(body, canonical=""):
    link = f'<link rel="canonical" href="{escape(canonical)}">' if canonical else ""
    head = f'<head><meta charset="utf-8"><title>{TITLE}</title>{link}</head>'
    return f"<!DOCTYPE html><html>{head}<body>{body}</body></html>"


def _name(post, href, attributes=""):
    """A member's name is a link, and a guest's is not."""
    if not post.account:
        return f"<span {attributes}>{escape(post.author)}</span>"
    return f'<a {attributes} href="{href.format(post.account)}">{escape(post.author)}</a>'


def _signature(post, kind="signature"):
    return f'<div class="{kind}">{post.signature}</div>' if post.signature else ""


def _phpbb(posts, at):
    profile = f"./memberlist.php?mode=viewprofile&amp;u={{}}&amp;sid={SESSION}"
    link = f"./viewtopic.php?t={at.topic}&amp;sid={SESSION}"
    pager = at.pager(
        '<li class="active"><span>{n}</span></li>',
        f'<li><a href="{link}&amp;start={{start}}">{{n}}</a></li>',
    )
    bar = f'<div class="pagination">{f"<ul>{pager}</ul>" if at.pages > 1 else ""}</div>'
    shown = "".join(
        f"""<div id="p{p.id}" class="post"><dl class="postprofile">
        <dt>{_name(p, profile, 'class="username"')}</dt></dl><div class="postbody">
        <p class="author"><time datetime="2031-07-14T13:00:00+00:00"></time></p>
        <div class="content">{p.body}</div>{_signature(p)}</div></div>"""
        for p in posts
    )
    title = f'<h2 class="topic-title"><a href="{link}">{TITLE}</a></h2>'
    own = f"{at.base}viewtopic.php?t={at.topic}" + (f"&start={at.start}" if at.start else "")
    return document(f'{title}{bar}{shown}<div class="bar-bottom">{bar}</div>', own)


def _smf(posts, at):
    script = f"{at.base}index.php?PHPSESSID={SESSION}&amp;"
    pager = at.pager(
        '<span class="current_page">{n}</span>',
        f'<a class="nav_page" href="{script}topic={at.topic}.{{start}}">{{n}}</a>',
    )
    bar = f'<div class="pagesection"><div class="pagelinks">{pager}</div></div>'
    shown = "".join(
        f"""<div class="windowbg" id="msg{p.id}"><div class="post_wrapper"><div class="poster">
        <h4>{_name(p, script + "action=profile;u={}")}</h4></div>
        <div class="post"><div class="inner">{p.body}</div></div>{_signature(p)}</div></div>"""
        for p in posts
    )
    return document(
        f'<h2 id="top_subject">{TITLE}</h2>{bar}<div id="forumposts">{shown}</div>{bar}',
        f"{at.base}index.php?topic={at.topic}.{at.start}",
    )


def _mybb(posts, at):
    link = f"showthread.php?tid={at.topic}"
    pager = at.pager(
        '<span class="pagination_current">{n}</span>',
        f'<a class="pagination_page" href="{link}&amp;page={{n}}">{{n}}</a>',
    )
    shown = "".join(
        f"""<div class="post" id="post_{p.id}"><div class="author_information">
        <span class="largetext">{_name(p, "member.php?action=profile&amp;uid={}")}</span></div>
        <div class="post_head"><div class="float_right">
        <a href="{link}&amp;pid={p.id}#pid{p.id}">#</a></div></div>
        <div class="post_body">{p.body}</div>{_signature(p)}</div>"""
        for p in posts
    )
    return document(
        f"""<div class="navigation"><a href="{at.base}index.php">Home</a>
        <div class="pagination pagination_breadcrumb"><a class="pagination_current">1</a>
        <a class="pagination_page" href="forumdisplay.php?fid=2&amp;page=9">9</a></div>
        <span class="active">{TITLE}</span></div>
        <div class="pagination">{pager if at.pages > 1 else ""}</div>{shown}
        <div id="footer"></div>"""
    )


def _machina(posts, at):
    pager = at.pager('<li class="active"><a>{n}</a></li>', '<li><a href="?page={n}">{n}</a></li>')
    shown = "".join(
        f"""<div class="post" id="{p.id}"><div class="post-content-wrapper">
        <div class="post-content">{p.body}</div>{_signature(p, "post-signature")}</div>
        <div class="post-sidebar"><div class="username">
        <a {f'href="/member/profile/{p.account}/"' if p.account else ""}>
        <b>{escape(p.author)}</b></a>
        </div></div></div>"""
        for p in posts
    )
    own = address("machina", base=at.base, topic=at.topic)
    return document(
        f"""<ol><li class="breadcrumb-item"><a href="{own}">{TITLE}</a></li></ol><h1>{TITLE}</h1>
        <ul class="pagination">{pager}</ul>{shown}"""
    )


def _xenforo(posts, at):
    pager = at.pager(
        '<li class="pageNav-page pageNav-page--current"><a>{n}</a></li>',
        '<li class="pageNav-page"><a>{n}</a></li>',
    )
    shown = "".join(
        f"""<article class="message" data-content="post-{p.id}" data-author="{escape(p.author)}">
        <h4 class="message-name"><span data-user-id="{p.account}"></span></h4>
        <article class="message-body"><div class="bbWrapper">{p.body}</div></article>
        {_signature(p, "message-signature")}</article>"""
        for p in posts
    )
    return document(
        f'<h1 class="p-title-value">{TITLE}</h1><ul>{pager}</ul>{shown}',
        f"{at.base}threads/the-salt-road.{at.topic}/page-{at.number}",
    )


def _vbulletin(posts, at):
    shown = "".join(
        f"""<li class="postcontainer" id="post_{p.id}">
        <div class="userinfo">{_name(p, "member.php?{}-name", 'class="username"')}</div>
        <blockquote class="postcontent">{p.body}</blockquote>{_signature(p)}</li>"""
        for p in posts
    )
    return document(
        f"""<span class="threadtitle">{TITLE}</span><form class="pagination">
        <a class="popupctrl">Page {at.number} of {at.pages}</a>
        <span class="selected">{at.number}</span></form><ol>{shown}</ol>""",
        f"{at.base}showthread.php?{at.topic}-The-Salt-Road/page{at.number}",
    )


def _nodebb(posts, at):
    shown = [
        {"pid": p.id, "uid": p.account, "content": p.body, "user": {"username": escape(p.author)}}
        for p in posts
    ]
    return json.dumps(
        {
            "tid": at.topic,
            "titleRaw": TITLE,
            "posts": shown,
            "pagination": {"currentPage": at.number, "pageCount": at.pages},
            "breadcrumbs": [{"url": f"{at.base}category/2/games"}],
        }
    )


def _discourse(posts, at):
    shown = [
        {"id": p.id, "user_id": p.account or None, "username": p.author, "cooked": p.body}
        for p in posts
    ]
    others = list(range(10**6, 10**6 + at.pages * at.per_page))
    after = others[at.start + len(posts) :] if at.number < at.pages else []
    stream = {"posts": shown, "stream": [*others[: at.start], *(p.id for p in posts), *after]}
    return json.dumps(
        {"id": at.topic, "title": TITLE, "chunk_size": at.per_page, "post_stream": stream}
    )


_BUILDERS = {
    "phpbb": _phpbb,
    "smf": _smf,
    "mybb": _mybb,
    "machina": _machina,
    "xenforo": _xenforo,
    "vbulletin": _vbulletin,
    "nodebb": _nodebb,
    "discourse": _discourse,
}
ENGINES = tuple(_BUILDERS)


def rss(*items):
    shown = "".join(
        f"<item><link>{escape(link)}</link><description>{escape(body)}</description>"
        "<pubDate>Sun, 01 Mar 2026 11:00:00 +0100</pubDate></item>"
        for link, body in items
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{shown}</channel></rss>'
