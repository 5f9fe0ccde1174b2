"""The `read` command, which shows how a saved page is split into posts."""

import json
import re
from pathlib import Path

import click

from pbp.engines.addresses import is_whole
from pbp.engines.learning.lesson import learn
from pbp.engines.page import Page, Post
from pbp.engines.splitting import read_page
from pbp.markup.decoding import TooMuch, text_of
from pbp.markup.parsing import visible
from pbp.markup.visible import QUOTE_IN, QUOTE_OUT, on_one_line
from pbp.service.topics.known_engines import engines_of
from pbp.settings import Settings

_OBSTACLES = {
    "login": "This page asks its reader to log in. Save the topic while you are logged in.",
    "captcha": "This page is a captcha. Save the topic once your browser shows it.",
    "empty": "This page has only deleted posts and the board's own notices.",
}


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--url", required=True, help="The address that the page was saved from.")
@click.option("--known", metavar="WORDS", help="A few words of any one post, to learn the board.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--description", is_flag=True, help="Print what was learned, for a host to save.")
def read(file: Path, url: str, known: str | None, as_json: bool, description: bool) -> None:
    """Show how a saved page of a topic is split into posts."""
    if not is_whole(url):
        raise click.BadParameter("It must begin with http:// or https://.", param_hint="--url")
    try:
        source = text_of(file.read_bytes())
        page = read_page(source, url=url, engines=engines_of(Settings.load()))
        lesson = learn(source, url, [known]) if known and not _is_right(page, known) else None
    except TooMuch as too_much:
        raise click.ClickException(str(too_much)) from None
    page = lesson.page if lesson else page
    if not page.engine:
        raise click.ClickException(_why_unread(page, known))
    if description and not lesson:
        raise click.ClickException(f"Nothing was learned: pbp reads this page as {page.engine}.")
    learned = {"description": lesson.description} if lesson and description else {}
    if as_json:
        posts = [
            {"id": post.id, "author": post.author, "guest": post.guest, "text": _text_of(post)}
            for post in page.posts
        ]
        told = {"engine": page.engine, "posts": posts, "next": page.next or None}
        click.echo(json.dumps(told | learned, indent=2))
    elif learned:
        click.echo(learned["description"], nl=False)
    else:
        _show(page)


def _is_right(page: Page, known: str) -> bool:
    """Whether a known engine found authors, and the words that are known to be in a post."""
    words = _letters(known)
    return any(post.author for post in page.posts) and any(
        words in _letters(_text_of(post)) for post in page.posts
    )


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _why_unread(page: Page, known: str | None) -> str:
    if page.obstacle:
        return _OBSTACLES[page.obstacle]
    if known:
        return "No posts were found around those words. The page needs them, and two posts or more."
    return "pbp does not know this board. Give a few words of any one post with --known."


def _text_of(post: Post) -> str:
    """Give a post as its reader sees it, with “>” before each line of a quote."""
    lines, mark = [], ""
    for piece in re.split(f"([{QUOTE_IN}{QUOTE_OUT}\n])", visible(post.body, rendered=True).text):
        if piece in (QUOTE_IN, QUOTE_OUT):
            mark = "> " if piece == QUOTE_IN else ""
        elif line := on_one_line(piece):
            lines.append(mark + line)
    return "\n".join(lines)


def _show(page: Page) -> None:
    click.echo(f"Engine: {page.engine}")
    for post in page.posts:
        author = (post.author or "no author") + (" (guest)" if post.guest else "")
        click.echo(f"\n[{on_one_line(post.id) or 'no id'}] {on_one_line(author)}\n{_text_of(post)}")
    if page.next:
        click.echo(f"\nNext page: {on_one_line(page.next)}")
