"""Each paste form through each forum engine, checked as source, as HTML and as copied text."""

import html
import textwrap
from contextlib import closing
from email.message import EmailMessage
from types import SimpleNamespace

import pytest

from pbp.markup.paste import escape, paste
from pbp.service.host import open_host
from pbp.settings import Settings
from tests.support.game import ADA, BASE, BO, LOTHAR, Game, hand
from tests.support.second_opinions import FORUMS, copied

ROUTES = [
    (forum, markup, taken)
    for forum, (_, markups) in FORUMS.items()
    for markup in markups
    for taken in ("source", "html", "copied")
]
GOAL = "catch the damn fugitive... d'Arcy's *own* [b]brother[/b] 🏹 -- 逃亡者 :P"


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    hosts = [open_host(Settings(tmp_path_factory.mktemp("host"), base_url=BASE)) for _ in range(2)]
    with closing(hosts[0]), closing(hosts[1]):
        game = Game(hosts[0], names=("Lothar", "Ada", "Bo", "Zoë O'Neil"))
        yield SimpleNamespace(
            game=game,
            draw=game.draw(goal=GOAL),
            risked=game.draw(ADA, "CC"),
            risk=game.do(ADA, "risk", hand("SSC", 4, 2)),
            rolls=[game.roll(BO, "d20-1", goal="leap") for _ in range(3)],
            many=game.roll(4, "8d10>=7 for wits; 4dF; 4d6kh3; 3d6!"),
            twin=Game(hosts[0]).draw(LOTHAR, "SSS"),
            foreign=Game(hosts[1]).draw(LOTHAR, "SSS"),
        )


@pytest.fixture(params=ROUTES, ids="/".join)
def forum(request, scene):
    name, markup, taken = request.param
    render = FORUMS[name][0]

    def check(source):
        page = render(source)
        return scene.game.check({"source": source, "html": page, "copied": copied(page)}[taken])

    def wrapped(text, bb, md, tag):
        if name == "bbcode":
            return f"[{bb}]{text}[/{bb.partition('=')[0]}]"
        return f"<{tag}>{text}</{tag.split()[0]}>" if markup == "html" else md(text)

    return SimpleNamespace(
        check=check,
        markup=markup,
        taken=taken,
        paste=lambda receipt: scene.game.paste(receipt, markup),
        line=lambda receipt: escape(receipt.entry.line, markup),
        bold=lambda text: wrapped(text, "b", "**{}**".format, "b"),
        quote=lambda text: wrapped(text, "quote", lambda t: textwrap.indent(t, "> "), "blockquote"),
    )


def honest_posts(s, f):
    post, line = f.paste(s.draw), f.line(s.draw)
    yield post
    yield f'Lothar runs, 3 steps behind. "Stop!"\n\n{post}\n\nAnd he has him by the collar.'
    yield f"He lunges. {post} Then the rain comes."
    yield post.replace(line, textwrap.fill(line, 40, break_long_words=False))
    yield post.replace(line, f.bold(line))
    yield post.replace(line, line.upper())
    yield post.replace("fugitive", "fugi\u200btive").replace("d'Arcy", "d’Arcy")
    yield f"{post}\n\n{f.quote(post)}\n\nWell done."
    yield f"{post}\n\nRecap: {paste(s.draw, BASE, f.markup)}"
    yield f"{f.paste(s.risked)}\n\n{f.paste(s.risk)}"
    yield "\n\n".join(map(f.paste, s.rolls))
    yield f.paste(s.many)


def cheats(s, f):
    post, line = f.paste(s.draw), f.line(s.draw)
    false = line.replace("2 successes and 1 complication", "3 successes and 0 complications")
    yield "altered", post.replace("2 successes", "3 successes")
    yield "altered", post.replace("2 successes", "12 successes")
    yield "altered", post.replace("Lothar", "Ada")
    yield "altered", post.replace("2 successes", "* successes")
    yield "altered", f.paste(s.rolls[0]).replace("d20-1", "d20+1")
    yield "altered", post.replace(line, false)
    yield "altered", f"{post}\n\n{false}"
    yield "unsigned", f"{post}\n\n{false.replace('Draw 5', 'Draw 55')}"
    yield "other-thread", f.paste(s.twin)
    yield "unknown", f.paste(s.foreign)
    yield "superseded", f.paste(s.risked)
    if f.markup != "plain" and f.taken != "copied":
        yield "altered", post.replace(line, "").replace(f"proof {s.draw.entry.code}", false)
        yield "repeated", f"{post}\n\nThe next day.\n\n{post}"
    if f.markup == "html":
        yield "altered", post.replace(line, f"{false} <!-- {line} -->")
    if f.markup == "html" and f.taken != "copied":
        yield "altered", post.replace(line, f'{false} <span style="display:none">{line}</span>')


def test_every_honest_post_passes(scene, forum):
    alarms = [post for post in honest_posts(scene, forum) if not forum.check(post).ok]
    assert not alarms


def test_every_cheat_is_caught(scene, forum):
    for verdict, post in cheats(scene, forum):
        assert verdict in [finding.verdict for finding in forum.check(post).findings], post


def test_other_words_of_a_persons_are_a_look(scene, forum):
    for word in ("****", "gosh darn"):
        [finding, *_] = forum.check(forum.paste(scene.draw).replace("damn", word)).findings
        assert (finding.verdict, finding.shown, finding.look) == ("genuine", True, True)


def test_the_third_of_three_rolls_posted_alone_is_incomplete(scene, forum):
    report = forum.check(forum.paste(scene.rolls[2]))
    assert (report.ok, report.complete) == (True, False)
    assert report.missing == [roll.entry.serial for roll in scene.rolls[:2]]


def test_a_shortened_link_is_no_alarm(scene):
    url = f"{BASE}/r/{scene.draw.entry.code}#{scene.draw.text}"
    post = f'{html.escape(scene.draw.entry.line)}<br><a href="{url}">{url[:39]} ... {url[-10:]}</a>'
    assert scene.game.verdicts(post) == ["genuine"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_encoding_and_line_end_gives_the_same_verdict(scene, encoding, line_end):
    roll = scene.game.roll(4, "d6", goal="find the café")
    post = f"Voilà.\n{textwrap.fill(scene.game.paste(roll, 'plain'), 60)}\n".replace("\n", line_end)
    assert scene.game.check(post.encode(encoding)).ok
    assert not scene.game.check(post.replace("Zoë", "Zoé").encode(encoding)).ok


def test_an_accent_that_cannot_be_decoded_is_no_alarm_and_hides_nothing(scene):
    post = scene.game.paste(scene.game.roll(4, "d6+1", goal="find the café"), "plain")
    assert scene.game.check(post.encode("cp1252")).ok
    for true, false in (("d6+1", "d6+é"), ("Zoë", "Zoa")):
        assert not scene.game.check(post.replace(true, false).encode("cp1252")).ok


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64"])
@pytest.mark.parametrize(("markup", "subtype"), [("plain", "plain"), ("html", "html")])
def test_a_raw_mail_is_read_as_its_reader_sees_it(scene, markup, subtype, transfer):
    mail = EmailMessage()
    mail.set_content(scene.game.paste(scene.draw, markup), subtype=subtype, cte=transfer)
    assert scene.game.verdicts(mail.as_bytes()) == ["genuine"]


def test_the_report_leads_with_one_plain_sentence(scene):
    posts = "\n".join(map(scene.game.paste, scene.rolls))
    assert scene.game.check(posts).headline == "All 3 draws are genuine"
    changed = scene.game.paste(scene.draw).replace("2 succ", "3 succ")
    assert scene.game.check(changed).headline == "Draw 5 was changed"


def test_a_broken_receipt_is_damaged_or_forged(scene):
    text = scene.draw.text
    assert scene.game.verdicts(text[:-40]) == ["damaged"]
    assert scene.game.verdicts(text[:-8] + "00000000") == ["forged"]
