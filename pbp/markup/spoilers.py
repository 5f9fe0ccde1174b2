"""Finding the spoilers that no tag or class names: hidden boxes with a control that opens them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pbp.markup.element_effects import is_hidden

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_CONTROLS = "input[type=button], button, [onclick]"
# How many elements may wrap a control in its title, or the hidden words in their box.
_DEEPEST = 4


def spoiler_boxes(root: LexborNode) -> set[int]:
    """Give the `mem_id` of each element that makes up such a box."""
    found: set[int] = set()
    for control in root.css(_CONTROLS):
        title: LexborNode | None = control
        for _ in range(_DEEPEST):
            if title is None or (box := _element_from(title.next)) is not None:
                if title and (hidden := _down_to_hidden(box)):
                    found.update(hidden, _headed_by(title))
                break
            title = title.parent
    return found


def _headed_by(title: LexborNode) -> list[int]:
    """List the quote or code box of which a spoiler's title is the heading, as it is neither."""
    box = title.parent if title.tag in ("cite", "dt") else None
    box = box.parent if box is not None and box.tag == "div" else box
    return [box.mem_id] if box is not None and box.tag in ("blockquote", "dl") else []


def _down_to_hidden(box: LexborNode | None) -> list[int]:
    """List a box and the wrappers within it, if all that it holds is hidden."""
    wrappers: list[int] = []
    while box is not None and len(wrappers) < _DEEPEST:
        wrappers.append(box.mem_id)
        if is_hidden(box.attributes, box.attributes.get("style") or ""):
            return wrappers
        has_words = box.text(deep=False, strip=True)
        box = _element_from(box.first_child)
        if has_words or (box is not None and _element_from(box.next) is not None):
            break
    return []


def _element_from(node: LexborNode | None) -> LexborNode | None:
    """Find the first element from this node on, passing over text and line breaks."""
    while node is not None and (node.tag == "br" or not (node.tag or "-")[0].isalpha()):
        node = node.next
    return node
