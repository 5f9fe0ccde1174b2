"""Finding what stands in a post and is not its story: quotes, and a signature."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from pbp.engines.learning.bodies import Post
from pbp.engines.learning.outline import Element, Outline

_QUOTE = re.compile(r"(?i)quote|cit[ae]|zitat")
_SIGNATURE = re.compile(r"(?i)(?<![a-z])(?:post)?sig(?:nature)?(?![a-z])|signature")
# So many letters in a row are not written twice by chance.
_COPIED = 40
_MOST_LOOKED_AT = 3000


def quotes(outline: Outline, posts: Sequence[Post]) -> list[str]:
    """List the selectors that may be of quotes: by name, or by holding an earlier post's words."""
    named, copying = Counter[str](), Counter[str]()
    for post, each in _in_bodies(outline, posts):
        marks = [name for name in each.names[:-1] if _QUOTE.search(name)]
        if each.tag == "blockquote" or (marks and each.size):
            is_inner = any(_is_named_a_quote(above) for above in _between(each, post))
            named.update(
                [] if is_inner else ["blockquote" if each.tag == "blockquote" else marks[0]]
            )
        elif each.marks and _is_copied(outline, post, each, posts):
            copying[each.names[0]] += 1
    in_one = [", ".join(named)] if named else []
    return in_one + [name for name, _ in copying.most_common() if _is_seldom(outline, name, posts)]


def signatures(outline: Outline, posts: Sequence[Post]) -> list[str]:
    """List the selectors that may be of signatures: by name, or by ending posts with the same."""
    near = (each for post in posts for each in (*post.heading, *post.body.children[-2:]))
    named = Counter(n for each in near for n in each.names[:-1] if _SIGNATURE.search(n))
    last = (
        post.body.children[-1]
        for post in posts
        if post.body.children[1:] or (post.body.loose and post.body.children)
    )
    endings = Counter((e.names[0], outline.text_of(e)) for e in last if e.marks and e.size)
    repeated = [name for (name, _), count in endings.most_common() if count > 1]
    return list(dict.fromkeys([*(name for name, _ in named.most_common()), *repeated]))


def _in_bodies(outline: Outline, posts: Sequence[Post]) -> Iterator[tuple[Post, Element]]:
    inner = ((post, each) for post in posts for each in outline.within(post.body)[1:])
    return islice(((p, e) for p, e in inner if e.marks or e.tag == "blockquote"), _MOST_LOOKED_AT)


def _between(element: Element, post: Post) -> list[Element]:
    return [each for each in islice(element.upward(), 1, 12) if each.start > post.body.start]


def _is_named_a_quote(element: Element) -> bool:
    return element.tag == "blockquote" or any(map(_QUOTE.search, element.marks))


def _is_copied(outline: Outline, post: Post, element: Element, posts: Sequence[Post]) -> bool:
    if element.size < _COPIED or element.tag == "a" or element.parent is not post.body:
        return False
    ending = outline.text[element.text_stop - _COPIED : element.text_stop - 1]
    return outline.text.find(ending, posts[0].body.text_start, post.parts[0].text_start) >= 0


def _is_seldom(outline: Outline, selector: str, posts: Sequence[Post]) -> bool:
    """Whether the opening post has none, as it would if this were a paragraph or a signature."""
    return not any(posts[0].body.holds(each) for each in outline.matching(selector))
