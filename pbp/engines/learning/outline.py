"""A page as a light tree that is cheap to walk, and the selectors that could name an element."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from selectolax.lexbor import LexborNode

# A name that needs no escaping in a selector. One with a long number is made for a single post.
_PLAIN_NAME = re.compile(r"(?!.*\d{3})[A-Za-z_][\w-]{0,60}", re.ASCII)
_NUMBERED = re.compile(r"([A-Za-z_][A-Za-z_-]{0,30})\d", re.ASCII)
_UNREAD = ("script", "style", "title", "textarea")
_MOST_CLASSES = 5
_LONGEST_VALUE = 500


@dataclass(eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    parent: "Element | None"
    # Its place among the page's elements, and that of the first which is not inside it.
    start: int
    stop: int = 0
    # Which child of its parent it is, from 1.
    place: int = 1
    children: list["Element"] = field(default_factory=list)
    # Where its text lies in the page's, and how much of that is not in a child, or is in a link.
    text_start: int = 0
    text_stop: int = 0
    loose: int = 0
    linked: int = 0

    @property
    def size(self) -> int:
        return self.text_stop - self.text_start

    @cached_property
    def classes(self) -> list[str]:
        given = self.attributes.get("class", "").split()
        return list(filter(_PLAIN_NAME.fullmatch, given))[:_MOST_CLASSES]

    @cached_property
    def marks(self) -> list[str]:
        """The parts of a selector, such as `.post`, that it may share with its like."""
        marks = [f".{each}" for each in self.classes]
        if numbered := _NUMBERED.match(self.attributes.get("id", "")):
            marks.append(f'[id^="{numbered[1]}"]')
        for name, value in self.attributes.items():
            if name in ("itemprop", "data-role") and _PLAIN_NAME.fullmatch(value):
                marks.append(f'[{name}="{value}"]')
            elif name.startswith("data-") and value.isdecimal() and _PLAIN_NAME.fullmatch(name):
                marks.append(f"[{name}]")
        return marks[: 2 * _MOST_CLASSES]

    @cached_property
    def names(self) -> list[str]:
        """The simple selectors that match it, the bare tag last."""
        tag = self.tag if _PLAIN_NAME.fullmatch(self.tag) else "*"
        return [*(tag + mark for mark in self.marks), tag]

    @cached_property
    def selectors(self) -> list[str]:
        """Its names, and then those that go by its parent or its place there."""
        parent, tag = self.parent, self.names[-1]
        if parent is None:
            return self.names
        found = [*self.marks, *self.names[:-1]]
        found += [f"{above} > {own}" for above in parent.names[:-1][:3] for own in self.names[-3:]]
        if parent.parent and not (parent.marks and self.marks):
            above = (*parent.parent.names[:-1][:2], parent.parent.names[-1])
            found += [f"{each} > {parent.names[-1]} > {self.names[0]}" for each in above]
        if not self.marks:
            found += [f"{each} > {tag}:nth-child({self.place})" for each in parent.names[:2]]
            marked = [child for child in self.children[:2] if child.marks]
            found += [f"{tag}:has(> {name})" for child in marked for name in child.names[:-1][:3]]
        return list(dict.fromkeys(found))

    @property
    def by_all_classes(self) -> list[str]:
        """The selector, if any, that tells it from a signature with its classes and one more."""
        classes = " ".join(self.classes)
        return [f'[class="{classes}"]'] if classes == self.attributes.get("class") else []

    def holds(self, other: "Element") -> bool:
        return self.start <= other.start < self.stop

    def upward(self) -> Iterator["Element"]:
        """Yield it, and then each element that it is in."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent


class Outline:
    """The elements of a page in order, and all its text."""

    def __init__(self, root: LexborNode) -> None:
        self._root, self._by_id = root, dict[int, Element]()
        self._matches: dict[str, list[Element]] = {}
        self.elements: list[Element] = []
        pieces, length = [], 0
        stack: list[tuple[LexborNode | None, Element | None]] = [(root, None)]
        while stack:
            node, parent = stack.pop()
            if node is None:
                assert parent
                self._close(parent, length)
                continue
            if node.next and parent:
                stack.append((node.next, parent))
            if node.is_text_node and parent:
                if words := " ".join((node.text_content or "").split()):
                    pieces.append(f"{words} ")
                    length += len(words) + 1
                    parent.loose += len(words)
            elif node.is_element_node:
                element = self._open(node, parent, length)
                inner = None if element.tag in _UNREAD else node.child
                stack += [(None, element), *([(inner, element)] if inner else [])]
        self.text = "".join(pieces)

    def _open(self, node: LexborNode, parent: Element | None, length: int) -> Element:
        attributes = {k: (v or "")[:_LONGEST_VALUE] for k, v in node.attributes.items()}
        element = Element(node.tag or "", attributes, parent, len(self.elements), text_start=length)
        self.elements.append(element)
        self._by_id[node.mem_id] = element
        if parent:
            parent.children.append(element)
            element.place = len(parent.children)
        return element

    def _close(self, element: Element, length: int) -> None:
        element.stop, element.text_stop = len(self.elements), length
        inner = sum(child.linked for child in element.children)
        element.linked = element.size if element.tag == "a" else inner

    def matching(self, selector: str) -> list[Element]:
        """Find the elements that match, in the page's order."""
        if selector not in self._matches:
            found = {
                self._by_id[node.mem_id]
                for node in self._root.css(selector)
                if node.mem_id in self._by_id
            }
            self._matches[selector] = sorted(found, key=lambda each: each.start)
        return self._matches[selector]

    @staticmethod
    def outermost_of(elements: Iterable[Element]) -> list[Element]:
        """Leave out those that are within another. They must come in the page's order."""
        found: list[Element] = []
        for each in elements:
            if not (found and found[-1].holds(each)):
                found.append(each)
        return found

    def within(self, element: Element) -> list[Element]:
        return self.elements[element.start : element.stop]

    def text_of(self, element: Element) -> str:
        return self.text[element.text_start : element.text_stop].strip()

    def text_without(self, element: Element, others: Iterable[Element]) -> str:
        pieces, at = [], element.text_start
        for each in sorted(filter(element.holds, others), key=lambda each: each.start):
            pieces.append(self.text[at : each.text_start])
            at = max(at, each.text_stop)
        return "".join([*pieces, self.text[at : element.text_stop]]).strip()

    def around(self, start: int, stop: int) -> Element:
        """Find the smallest element that holds this stretch of the text."""
        element = self.elements[0]
        while inner := [
            c for c in element.children if c.text_start <= start and stop <= c.text_stop
        ]:
            element = inner[0]
        return element
