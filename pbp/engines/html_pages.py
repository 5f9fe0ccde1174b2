"""Splitting HTML into posts.

Nothing that an author wrote is taken for the board's own markup: a post inside a post is no post,
a body is taken out before its heading is read, and the posts before the pager is.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from selectolax.lexbor import LexborNode

from pbp.engines.engine import Engine, View
from pbp.engines.login_walls import obstacle_in
from pbp.engines.page import Page, Post
from pbp.engines.page_building import PageBuilder
from pbp.engines.post_bodies import cleaned, drop, fragment, inside
from pbp.engines.selectors import first
from pbp.engines.too_deep_markup import passed_over, pruned
from pbp.markup.safe_html import Tangled, parsed

# XHTML, and a page saved as XML, closes an empty element as <div/>. HTML would leave it open.
_CLOSED_AS_XML = re.compile(
    r"<(?!(?:br|img|input|link|meta|hr)\b)([a-z][a-z0-9]*+)((?: [^<>]{0,2000}?[\"' ])?)/>"
)


def read_html(text: str, url: str, engines: Sequence[Engine]) -> Page | None:
    """Split a page by the first view that fits it, or else report a login wall or a captcha."""
    root, text = tree_of(text)
    builders = [
        PageBuilder(engine, view, url)
        for engine in engines
        for view in engine.views
        if view.format == "html"
        and (not view.sign or root.css_first(view.sign))
        and root.css_first(view.post)
    ]
    if not builders:
        obstacle = obstacle_in(root, engines)
        return Page((Post(text),), obstacle=obstacle) if obstacle else None
    document = "</html>" in text[-5000:].lower() and "<!--StartFragment" not in text[:1000]
    for tried, builder in enumerate(builders):
        # Reading takes the tree apart.
        root = parsed(text) if tried else root
        nodes = _outermost(root, builder.view, [each.view for each in builders])
        if nodes and (page := _page(builder, root, nodes, document=document)):
            return page
    return None


def tree_of(text: str) -> tuple[LexborNode, str]:
    """Parse a page, and give the text that was parsed, which lacks whatever is too tangled."""
    text = _CLOSED_AS_XML.sub(r"<\1\2></\1>", text)
    try:
        return parsed(text), text
    except Tangled:
        return parsed(text := pruned(text)), text


def _outermost(root: LexborNode, view: View, views: Sequence[View]) -> list[LexborNode]:
    """Find a view's real posts, leaving out any that stand inside a post or a quote."""
    nodes = inside(root, view.post)
    written = {node.mem_id for node in inside(root, f"blockquote, {view.body or 'pre'}")}
    for other in views:
        found = inside(root, other.post)
        if other.body_after:
            starts = {node.mem_id for node in found}
            written |= {node.mem_id for start in found for node in _run(start, starts)} - starts
        else:
            written |= {child.mem_id for node in found for child in node.iter()}
    clear: set[int] = set()
    return [node for node in nodes if _is_clear(node, written, clear)]


def _is_clear(node: LexborNode | None, written: set[int], clear: set[int]) -> bool:
    """Whether a node lies outside all that authors wrote. Both sets cache the answer."""
    path = []
    while node and node.mem_id not in written and node.mem_id not in clear:
        path.append(node.mem_id)
        node = node.parent
    is_clear = not node or node.mem_id in clear
    (clear if is_clear else written).update(path)
    return is_clear


def _run(start: LexborNode, starts: set[int]) -> Iterator[LexborNode]:
    """Yield a node and its later siblings, up to the start of the next post."""
    yield start
    node = start.next
    while node and node.mem_id not in starts:
        yield node
        node = node.next


def _page(
    builder: PageBuilder, root: LexborNode, nodes: list[LexborNode], *, document: bool
) -> Page | None:
    view = builder.view
    if view.body_after:
        posts = _posts_in_a_run(builder, root, nodes)
    else:
        for node in nodes:
            _take_in(node, view.elements - 1)
        found = [_post(builder, node) for node in nodes if not first(view.skip, node)]
        if not found:
            return Page((), obstacle="empty")
        # What lacks a body or an id of its own is an advert, unless a redesign has made most so.
        found = _without_blank_twins(found)
        ids = Counter(post.id for post in found if post)
        posts = [each for each in found if each and (not view.id or _has_own_id(each, ids))]
        read = sum(not each.is_passed_over for each in posts) if builder.is_guessed else len(posts)
        if 2 * read < len(found) - (0 if document else 2):
            return None
        for node in nodes:
            node.decompose()
    if posts and not document and not posts[0].author:
        posts[0] = replace(posts[0], cut_short=True)
    has_end = bool(inside(root, view.end))
    whole = document or bool(first(view.title, root) and has_end)
    page = builder.page(root, posts, whole=whole and not inside(root, view.partial))
    return page and replace(page, broken_off=bool(view.end) and not (document or has_end))


def _has_own_id(post: Post, ids: Counter[str]) -> bool:
    return post.id not in ("", "0") and ids[post.id] == 1


def _without_blank_twins(found: list[Post | None]) -> list[Post | None]:
    """Leave out the adverts that have no words, and borrow the id of a real post."""
    ids = Counter(post.id for post in found if post and post.id)
    return [p for p in found if not p or ids[p.id] < 2 or fragment(p.body).text().strip()]


def _take_in(node: LexborNode, count: int) -> None:
    """Move the next few elements into this one."""
    while count and (later := node.next):
        count -= later.is_element_node
        node.insert_child(later)
        later.decompose()


def _post(builder: PageBuilder, node: LexborNode) -> Post | None:
    bodies = inside(node, builder.view.body)
    if builder.is_guessed:
        # What was learned as the body may be a template of the players', which quotes have too.
        quoted, clear = (
            {e.mem_id for e in inside(node, builder.engine.bodies.quotes)},
            {node.mem_id},
        )
        bodies = [each for each in bodies if _is_clear(each.parent, quoted, clear)]
        if not bodies and (post := builder.post(node, "")).id and post.author:
            return passed_over(post)
    if not bodies:
        return None
    body = cleaned(bodies[0], builder.engine.bodies)
    for child in list(bodies[0].iter(include_text=True)):
        child.decompose()
    drop(node, builder.view.signature)
    drop(node, "script, style")
    return builder.post(node, body)


def _posts_in_a_run(builder: PageBuilder, root: LexborNode, nodes: list[LexborNode]) -> list[Post]:
    """Cut out the posts of a view that has no element around each of them."""
    starts = {node.mem_id for node in nodes}
    ends = {node.mem_id for node in inside(root, builder.view.body_after)}
    posts = []
    for run in [list(_run(node, starts)) for node in nodes]:
        end = next((at for at, node in enumerate(run, 1) if node.mem_id in ends), len(run))
        pieces = [node.html or "" for node in run]
        body = cleaned(fragment("".join(pieces[end:])), builder.engine.bodies)
        posts.append(builder.post(fragment("".join(pieces[:end])), body))
        for node in run:
            node.decompose()
    return posts
