"""What a reader sees of a post, be it HTML, BBCode, Markdown or plain text. One linear pass."""

import html
import re
from dataclasses import dataclass, field
from unicodedata import normalize

from pbp.posts.words import ENTITY, INVISIBLE, TYPED, unescape

# Control characters stand in the shown text for what is not text.
LINK_END, QUOTE_IN, QUOTE_OUT, QUOTED_LINE, REVERSED = "\x01\x02\x03\x04\x05"

_TOKEN = re.compile(
    r"""<!--.*?(?:-->|\Z)
    | <(?P<close>/?)(?P<tag>[a-z][\w-]{0,30})(?P<attrs>\s(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)?/?>
    | \[(?P<bbclose>/?)(?P<bb>b|i|u|s|url|quote|colou?r|size|font|code|spoiler|center|left|right
        |indent|list|\*|img|su[bp]|comment|highlight|strike|table|tr|td|ooc|h\d)
        (?P<value>[= :][^\[\]]*+)?\](?!\()
    | (?P<empty>\[\s{0,9})?\]\(<?(?P<href>[^\s()<>\]]++)>?(?:\s+"[^"\n\]]*+")?\)
    | ^\[(?://|comment)\]:.*?$""",
    re.IGNORECASE | re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S++)))?""")
_HIDING = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?<![\w-])color\s*:\s*transparent"
    r"|(?<![\w-])(?:font-size|opacity|(?:max-)?(?:height|width))\s*:\s*0?\.?0+(?![.\d])"
    r"|font-size\s*:\s*[12](?:px|pt|%)|(?:left|top|text-indent)\s*:\s*-\d{4}",
    re.IGNORECASE,
)
_STYLE_SHEET = re.compile(r"<style[^<>]*+>([^<]*+)", re.IGNORECASE)
_AT_RULE = re.compile(r"@[^{};@]*+\{(?:[^{}]*+\{[^{}]*+\})*+\s*\}")
_UNSEEN = {"script", "style", "template", "title", "textarea", "noscript", "comment"}
_VOID = {"br", "hr", "img", "input", "meta", "link", "wbr", "source", "*"}
_BLOCKS = {"p", "div", "br", "hr", "li", "tr", "td", "th", "dd", "dt", "pre", "blockquote", "quote"}
_BLOCKS |= {"section", "article", "aside", "cite", "summary", "*", *(f"h{n}" for n in range(1, 7))}
_QUOTE_CLASS = re.compile(r"(?i)(?:^|[\s_-])(?:block)?quote(?:d|_container|content|main)?(?:\s|$)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_QUOTE_MARKS = re.compile(r"^ ?(?:> ?)++", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}+)(\w[^*\n]{0,400}+)(?<! )\1(?![\w*])")


@dataclass(frozen=True)
class Visible:
    text: str
    # The target of each LINK_END in the text, in order.
    links: list[str]
    has_markup: bool


def tidy(text: str) -> str:
    """Text without what no reader notices."""
    if not text.isascii():
        text = INVISIBLE.sub("", text.replace("\u202e", REVERSED))
        text = normalize("NFKC", text).translate(TYPED)
    return _SPACES.sub(" ", text)


def visible(source: str) -> Visible:
    reader, at = _Reader(_hiding_selectors(source)), 0
    for token in _TOKEN.finditer(source):
        reader.text(source[at : token.start()])
        reader.token(token)
        at = token.end()
    reader.text(source[at:])
    reader.end_link()
    text = _QUOTE_MARKS.sub(QUOTED_LINE, tidy("".join(reader.pieces)))
    return Visible(_EMPHASIS.sub(r"\2", text), reader.links, at > 0 or QUOTED_LINE in text)


def _hiding_selectors(source: str) -> set[str]:
    """The plain `.class` and `#id` selectors by which the page's own style sheets hide things."""
    selectors = set()
    for sheet in _STYLE_SHEET.findall(source):
        for rule in _AT_RULE.sub("", sheet).split("}"):
            names, _, declarations = rule.partition("{")
            if _HIDING.search(declarations):
                selectors |= {name.strip() for name in names.split(",")}
    return selectors


@dataclass
class _Span:
    """Being inside an element, which ends when as many of its kind have closed as opened."""

    tag: str = ""
    depth: int = 0

    def step(self, tag: str, *, closing: bool, begins: bool) -> bool:
        """Say whether this tag entered or left the span."""
        if not self.depth:
            self.tag, self.depth = tag, int(begins and not closing and tag not in _VOID)
            return self.depth > 0
        self.depth += (tag == self.tag) * (-1 if closing else 1)
        return not self.depth


@dataclass
class _Reader:
    hiding: set[str]
    pieces: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    hidden: _Span = field(default_factory=_Span)
    quote: _Span = field(default_factory=_Span)
    href: str = ""
    href_has_text: bool = False

    def text(self, text: str) -> None:
        if text and not self.hidden.depth:
            self.pieces.append(_CONTROL.sub("", ENTITY.sub(unescape, text)))
            self.href_has_text |= not text.isspace()

    def token(self, token: re.Match[str]) -> None:
        if token["tag"]:
            found = _ATTRIBUTE.findall(token["attrs"] or "")
            attrs = {
                name.lower(): html.unescape("".join(value)) for name, *value in reversed(found)
            }
            self._tag(token["tag"].lower(), bool(token["close"]), attrs)
        elif token["bb"]:
            tag, value = token["bb"].lower(), (token["value"] or "")[1:].strip("\"' ")
            styles = {"size": f"font-size:{value}", "color": f"color:{value}"}
            attrs = {"href": value, "style": styles.get(tag, "")}
            self._tag("a" if tag == "url" else tag, bool(token["bbclose"]), attrs)
        elif token["href"] and not token["empty"] and not self.hidden.depth:
            self._link(token["href"])

    def end_link(self) -> None:
        if self.href and self.href_has_text:
            self._link(self.href)
        self.href = ""

    def _link(self, href: str) -> None:
        if "/r/" in href.lower() or "%2fr%2f" in href.lower() or "pbp1" in href:
            self.links.append(href)
            self.pieces.append(LINK_END)

    def _tag(self, tag: str, closing: bool, attrs: dict[str, str]) -> None:
        hides = tag in _UNSEEN or (bool(attrs) and self._hides(attrs))
        if self.hidden.step(tag, closing=closing, begins=hides) or self.hidden.depth:
            return
        quotes = tag in ("blockquote", "quote") or bool(_QUOTE_CLASS.search(attrs.get("class", "")))
        if self.quote.step(tag, closing=closing, begins=quotes):
            self.pieces.append(QUOTE_OUT if closing else QUOTE_IN)
        if tag == "a":
            self.end_link()
            self.href, self.href_has_text = "" if closing else attrs.get("href", ""), False
        elif tag == "img":
            # Forums turn an emoji into a picture of it.
            alt = attrs.get("alt", "")
            self.text("" if alt.isascii() or len(alt) > 12 else alt)
            self.href_has_text = True
        elif tag in _BLOCKS:
            self.pieces.append("\n")

    def _hides(self, attrs: dict[str, str]) -> bool:
        names = {f"#{attrs.get('id')}", *(f".{name}" for name in attrs.get("class", "").split())}
        return bool(
            "hidden" in attrs or _HIDING.search(attrs.get("style", "")) or names & self.hiding
        )
