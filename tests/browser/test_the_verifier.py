"""The second implementation, opened from disk with the network off."""

import textwrap

import pytest

from pbp.service.admin import keys
from tests.receipts.vectors import KEY, LEDGER, VECTORS, failing_serial
from tests.support import busy
from tests.support.accessibility import faults_on
from tests.support.game import LOTHAR, MARA, Game
from tests.support.second_opinions import FORUMS
from tests.support.site import Browserless

AUDIT = """([text, key]) => Receipts.audit(text, [key])
    .then(audit => audit.entries.map(entry => entry.code), flaw => flaw.message)"""


@pytest.fixture
def download(visit, host, tmp_path):
    def download(path, change=str):
        file = tmp_path / "saved.html"
        file.write_text(change(Browserless(host).get(path).data.decode()))
        return visit(file.as_uri(), offline=True)

    return download


def test_it_passes_the_vectors(download):
    page = download("/verifier.html").page
    assert page.evaluate(AUDIT, ["\n".join(LEDGER), KEY.hex()]) == [
        e["code"] for e in VECTORS["ledger"]
    ]
    for reason, lines in VECTORS["refused"].items():
        told = page.evaluate(AUDIT, ["\n".join(lines), KEY.hex()])
        assert told.startswith(f"Entry {failing_serial(reason)} fails"), reason
    below = """async ({secret, nonce, below_in_turn}) => {
        const below = await Receipts.stream(Receipts.unhex(secret), Receipts.unhex(nonce));
        const got = [];
        for (const [n] of below_in_turn) got.push([n, await below(n)]);
        return got;
    }"""
    assert page.evaluate(below, VECTORS["chance"]) == VECTORS["chance"]["below_in_turn"]


def test_alone_it_checks_posts_against_an_opening_receipt(download, game):
    draw, reader = game.draw(goal="stop, and catch the fugitive"), download("/verifier.html")
    post, line = game.paste(draw), draw.entry.line
    false = line.replace("2 succ", "3 succ")
    reader.fill("The game's key", game.paste(game.told[0].receipt))
    for text, verdicts in [
        (post, ["Genuine"]),
        (game.paste(draw, "markdown"), ["Genuine"]),
        (FORUMS["bbcode"][0](f"He runs. [b]{post}[/b] And on."), ["Genuine"]),
        (textwrap.fill(f"{line} {draw.text}", 70), ["Genuine"]),
        (
            textwrap.indent(textwrap.fill(f"{line} {draw.text}", 70), "> "),
            ["Genuine, and only quoted"],
        ),
        (post.replace(line, false), ["Changed"]),
        (post.replace(line, f"{false} <!-- {line} -->"), ["Changed"]),
        (post.replace(line, f"{line}; and the gold"), ["Changed"]),
        (f"{post}\n{false}", ["Genuine", "Changed"]),
        (f"{post}\n{false.replace('4', '44', 1)}", ["Genuine", "Never signed"]),
        (f"[quote]{post}[/quote]", ["Genuine, and only quoted"]),
        (f"[s]{post}[/s]", ["Genuine, but not shown"]),
        (post.replace("fugitive", "runner"), ["Genuine, but it needs a look"]),
        (draw.text[:-8] + "00000000", ["Forged"]),
        (draw.text[:-8], ["Cut short or unreadable"]),
        (game.paste(Game(game.host).roll()), ["From another game"]),
    ]:
        reader.fill("A post", text)
        reader.page.get_by_role("button", name="Check").click()
        reader.sees("Not checked here")
        assert reader.page.locator("#report .verdict").all_inner_texts() == verdicts, text


@pytest.mark.parametrize("stage", busy.GAMES[:2])
def test_an_archive_audits_itself(download, host, stage):
    game = stage(host)
    keys.rotate_key(host)
    game.do(MARA, "show", of=game.do(MARA, "hide", dice="d6").entry.serial)
    reader = download(f"/t/{game.id}/archive.html")
    reader.sees(f"All {game.table.next_serial} entries hold")
    assert not faults_on(reader.page)


def test_an_archive_knows_short_links_risks_and_its_own_history(download, game):
    draw = game.draw()
    game.do(LOTHAR, "risk")
    reader = download(f"/t/{game.id}/archive.html")
    reader.fill("A post", game.paste(draw, "plain"))
    reader.page.get_by_role("button", name="Check").click()
    reader.sees("A later draw took it further")
    edited = download(f"/t/{game.id}/archive.html", lambda page: page.replace("2 succ", "3 succ"))
    edited.sees("The history in the archive was changed, at entry 4")
