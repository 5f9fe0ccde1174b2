"""People's posts: written in Markdown, shown safely, and given back in a forum's own markup."""

import re
from html.parser import HTMLParser

import markdown
import nh3

from pbp.markup.paste import Markup, escape

_TAGS = {"p", "br", "hr", "em", "strong", "a", "blockquote", "ul", "ol", "li", "code", "pre"}
_BBCODE = {"em": "i", "strong": "b", "blockquote": "quote", "pre": "code", "ul": "list"}
_UNSAFE = re.compile(r"<|!(?=\[)|(?<=\])[(:](?![ \t]*(?:https?://|mailto:))", re.IGNORECASE)
# Python-Markdown takes quadratic time over a flood of these, which no story has.
_MOST_MARKS = 400


def to_html(prose: str) -> str:
    """Render a post's Markdown as safe HTML. Typed HTML stays text, and pictures are left out."""
    converter = markdown.Markdown(extensions=["nl2br", "sane_lists"])
    converter.preprocessors.deregister("html_block")
    for pattern in ("html", "image_link", "image_reference", "short_image_ref"):
        converter.inlinePatterns.deregister(pattern)
    try:
        if prose.count("[") + prose.count("`") <= _MOST_MARKS:
            html = re.sub(r"<(/?)h[1-6]>", r"<\1strong>", converter.convert(prose))
            return nh3.clean(
                html,
                tags=_TAGS,
                attributes={"a": {"href"}},
                url_schemes={"http", "https", "mailto"},
                link_rel="nofollow noopener noreferrer",
            )
    except RecursionError:
        pass
    return f"<p>{escape(prose, 'html').replace(chr(10), '<br>')}</p>"


def to_safe_markdown(prose: str) -> str:
    """Make a post safe for a Markdown file: no HTML, no pictures, and only web or mail links."""
    return _UNSAFE.sub(lambda mark: f"&#{ord(mark[0])};", prose)


def to_markup(prose: str, markup: Markup) -> str:
    if markup in ("plain", "markdown"):
        return prose
    if markup == "html":
        return to_html(prose)
    writer = _BBCode(convert_charrefs=True)
    writer.feed(to_html(prose))
    writer.close()
    return re.sub(r"\n{3,}", "\n\n", writer.text).replace("\n\n[/", "[/").strip()


class _BBCode(HTMLParser):
    text = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        href = (dict(attrs).get("href") or "").replace("]", "%5D").replace("[", "%5B")
        special = {"a": f"[url={href}]", "ol": "[list=1]", "li": "[*]", "hr": "* * *\n"}
        self.text += f"[{_BBCODE[tag]}]" if tag in _BBCODE else special.get(tag, "")

    def handle_endtag(self, tag: str) -> None:
        special = {"a": "[/url]", "ol": "[/list]", "p": "\n"}
        self.text += f"[/{_BBCODE[tag]}]" if tag in _BBCODE else special.get(tag, "")

    def handle_data(self, data: str) -> None:
        self.text += data
