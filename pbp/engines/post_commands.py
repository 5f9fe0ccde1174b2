"""Finding the slash commands in a forum post, as its author typed them."""

import re

from selectolax.lexbor import LexborNode

from pbp.engines.post_bodies import fragment, inside
from pbp.markup.parsing import visible
from pbp.markup.visible import Visible, on_one_line

_CODE = "code, pre, kbd, tt, samp, .codeblock"
# Where a board shows a roll of its own, perhaps with the tag that asked for it.
_BOARDS_ROLL = "[class*=dice], [class^=roll], [class*=' roll'], [class*=-roll], [class*=_roll]"
_COMMAND = re.compile(r"(?m)^[ *_]*+(/ ?[^\W\d_]++(?![\w/])[^\n\x02]*)")
# A command's name, and nothing else so far on its line.
_NAME_ALONE = re.compile(r"\s*/\w+:?\s+")
_CODE_MARKS = re.compile(r"(?i)\[/?code[^\]]{0,30}]|```\w*|`")
_ANY_LINE = re.compile(r"(?m)^[ *_]*+([^\n\x02]*)")
_LINE = re.compile(r"([^\n\x02]+)")
# A board that knows no [code] shows it as typed, and its readers still know what it means.
_TYPED_CODE = re.compile(r"(?is)\[code\b.*?(?:\[/code]|\Z)|```.*?(?:```|\Z)")
_SMILEY = re.compile(r"[8B]-?\)|[:;]-?[()DPdp]")
# It stands for an asterisk while the post is read, so that it is not taken for emphasis.
_STAR = "\ue000"
_IN_CODE = "\ue001"


def lines_in(body: str, unread: str) -> list[str]:
    """List a post's lines as commands are read from them, with the empty ones.

    `unread` stands for each line that is quoted, struck or in code.

    >>> lines_in("<b>/roll</b> d6<em>2+d8</em>2 <code>/pass</code><br><br><s>/turn</s>", "?")
    ['/roll d6*2+d8*2', '', '?']
    """
    page = _page(_without_code(body))
    lines = []
    for found in _ANY_LINE.finditer(page.text):
        line = on_one_line(found[1].replace(_STAR, "*").replace("±", "+-")).strip("*_")
        is_plain = _COMMAND.match(found[1]) or not (_IN_CODE in found[1] or line.startswith("/"))
        lines.append(line if not found[1] or (is_plain and _is_own(page, found)) else unread)
    return lines


def own_text(body: str) -> str:
    """Give the lines of `lines_in`, with a space for each letter that is not the author's own.

    >>> own_text("<s>a</s>b<code>c</code><blockquote>d</blockquote>").split()
    ['b']
    """
    page = _page(_without_code(body))
    letters = list(page.text.replace(_STAR, "*").replace(_IN_CODE, " "))
    for start, end in (*page.quotes, *page.struck):
        letters[start:end] = " " * (end - start)
    lines = ("".join(letters[slice(*found.span(1))]) for found in _ANY_LINE.finditer(page.text))
    return "\n".join(on_one_line(line.replace("±", "+-")) for line in lines)


def own_lines(body: str) -> list[str]:
    """List the lines that a post's author wrote, outside quotes, code and struck text.

    >>> own_lines("<p>He swings /roll d20<br>Or <code>/turn</code></p>")
    ['He swings /roll d20', 'Or']
    """
    return [on_one_line(line) for line in _own_words(body, _LINE)]


def commands_in_code(body: str) -> list[str]:
    """List the lines that would be commands, but for standing in code.

    >>> commands_in_code("<pre>/pass</pre><p>Type <code>/turn</code></p><p>/roll d6</p>")
    ['/pass']
    """
    if "/" not in body:
        return []
    # A command that only holds some code is still read, up to there.
    read = tuple(line.partition(_IN_CODE)[0] for line in _own_words(body, _COMMAND))
    lines = _found_in(fragment(_CODE_MARKS.sub("", body)), _COMMAND)
    return [on_one_line(line) for line in lines if not line.startswith(read)]


def _own_words(body: str, pattern: re.Pattern[str]) -> list[str]:
    """Find a pattern's first group in all displayed text that is not struck, quoted or code."""
    return _found_in(_without_code(body), pattern)


def _without_code(body: str) -> LexborNode:
    root = fragment(_TYPED_CODE.sub("<code></code>", body))
    for code in reversed(inside(root, _CODE)):
        code.replace_with(_IN_CODE)
    for box in reversed(inside(root, _BOARDS_ROLL)):
        if "[" in box.text():
            box.replace_with(_IN_CODE)
    return root


def _found_in(root: LexborNode, pattern: re.Pattern[str]) -> list[str]:
    page = _page(root)
    return [found[1] for found in pattern.finditer(page.text) if _is_own(page, found)]


def _page(root: LexborNode) -> Visible:
    _restore(root)
    return visible(root.inner_html or "", rendered=True)


def _is_own(page: Visible, found: re.Match[str]) -> bool:
    is_struck = any(each.struck for each in page.appearances(*found.span(1)))
    return not (is_struck or page.is_quoted(*found.span(1)))


def _restore(root: LexborNode) -> None:
    """Put back what the board turned into a smiley, emphasis or a link's title."""
    for link in inside(root, "a[href]"):
        if _NAME_ALONE.fullmatch(_text_before(link)) and not link.text().startswith("@"):
            link.replace_with(link.attributes["href"] or "")
    for picture in inside(root, "img[alt]"):
        typed, before = picture.attributes["alt"] or "", _text_before(picture)
        closes = typed.endswith(")") and before.count("(") > before.count(")")
        if _SMILEY.fullmatch(typed) and (closes or before[-1:].isalnum()):
            picture.replace_with(typed)
    for emphasis in inside(root, "em, i"):
        if re.search(r"[\d)]$", _text_before(emphasis)):
            emphasis.insert_before(_STAR)
            emphasis.insert_after(_STAR)


def _text_before(node: LexborNode) -> str:
    return (node.prev.text() if node.prev else "").rpartition("\n")[2]
