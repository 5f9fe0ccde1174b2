"""Short blocks against a ledger file, an archive's own story, and browsers that cannot check."""

import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from pbp.check.check import check
from pbp.check.ledger_file import LedgerFile
from pbp.check.trusted_ledgers import Pins
from pbp.check.writing_blocks import Style, block
from pbp.service.members import erasing
from pbp.store.models import EntryRow
from pbp.systems import labels
from tests.browser.test_the_verifier import download as download
from tests.check.test_blocks import RENDERED, whole_move
from tests.support.game import ADA, LOTHAR, MARA, faces
from tests.support.second_opinions import FORUMS, copied
from tests.support.site import Browserless

FINDINGS = """async ([ledger, texts]) => {
    const { entries, keys } = ledger ? await Receipts.audit(ledger) : { entries: [], keys: [] };
    const trust = { entries, keys, thread: entries[0]?.thread };
    const all = await Promise.all(texts.map(text => Posts.check(text, trust)));
    return all.map(found => found.map(each => [each.verdict, each.shown]));
}"""
CHANGES = [
    ("", ""),
    ("against 4", "against 6"),
    ("2 on the outcome", "3 on the outcome"),
    ("✓✓✗ Draw", "✓✓✓ Draw"),
    ("▌✓✓✗ Draw", "✔✔✔ Draw"),
    ("▌✓✓✗ Draw", "✓ Draw"),
    ("▌✓✓✗ Draw", "▌Draw"),
    ("+✓✗ Risk", "+✓ Risk"),
    ("⚁⚄", "⚅⚄"),
    ("turn 1", "turn 2"),
    ("difficulty 3", "difficulty 2"),
    ("Draw 4", "Draw 90"),
    ("Draw 4", "Draw 2"),
]
WITHOUT_ED25519 = """crypto.subtle.importKey = () =>
    Promise.reject(new DOMException("Unrecognized name", "NotSupportedError"))"""
ON_PLAIN_HTTP = "delete Crypto.prototype.subtle"
PROSE = "He *runs* <far> & fast.\r\n\r\n  She does not follow. 🏹"


def verdicts(reader, post):
    reader.fill("A post", post)
    reader.page.get_by_role("button", name="Check").click()
    reader.sees("Not checked here")
    return reader.page.locator("#report .verdict").all_inner_texts()


def choose(reader, text):
    file = {"name": "ledger.txt", "mimeType": "text/plain", "buffer": text.encode()}
    reader.field("The ledger file").set_input_files(file)


def test_it_gives_each_row_of_a_block_the_verdict_that_python_does(download, game):
    draw, risk, spend = whole_move(game)
    roll, struck = game.do(ADA, "roll", faces(2, 5), dice="2d6+1"), game.roll(dice="d20")
    game.do(MARA, "strike", of=struck.entry.serial, reason="a slip")
    round_ = [game.do(MARA, "turn"), game.do(MARA, "call", seat=ADA, difficulty=3)]
    texts, changes = set(), [*CHANGES, (spend.entry.code[:8], "0123abcd")]
    for forum, markup in RENDERED:
        style = Style("https://pbp.example", markup)
        moves = ([draw, risk, spend], [draw, spend], [roll], [struck, roll], round_)
        blocks = [block(move, style) for move in moves] + [block([draw, roll], style, recap=True)]
        for post in {each.replace(*change) for each in blocks for change in changes}:
            shown = FORUMS[forum][0](f"He runs.\n\n{post}\n\nAnd he leaps.")
            texts |= {post, shown, copied(shown)}
    page, receipts = download("/verifier.html").page, [each.receipt for each in game.told]
    texts = sorted(texts)
    for kept in (receipts, receipts[:4], []):
        record = LedgerFile(kept, {}, "", labels) if kept else Pins((), labels)
        theirs = page.evaluate(FINDINGS, ["\n".join(each.text for each in kept), texts])
        for text, found in zip(texts, theirs, strict=True):
            ours = check(text, record, now=0, thread=record.thread).findings
            assert found == [[each.verdict, each.shown] for each in ours], (len(kept), text)


def test_a_block_is_unknown_until_a_ledger_is_chosen_or_pasted(download, game):
    post, reader = game.block(*whole_move(game)), download("/verifier.html")
    assert verdicts(reader, post) == ["Not known here"] * 3
    assert not reader.page.locator(".bad").count()
    choose(reader, game.ledger)
    reader.sees("All 7 entries hold")
    assert verdicts(reader, post) == ["Genuine"] * 3
    reader.fill("paste the ledger", game.ledger)
    assert verdicts(reader, post.replace("✓✓✗", "✓✓✓")) == ["Changed", "Genuine", "Genuine"]
    reader.sees("The signs before its row, ✓✓✓, are not what fell.")


def test_a_ledger_with_a_gap_vouches_for_nothing(download, game):
    reader, post = download("/verifier.html"), game.block(game.roll())
    reader.fill("A post", post)
    choose(reader, game.ledger.replace(game.told[1].receipt.text, ""))
    reader.sees("Entry 1 fails")
    assert not reader.page.locator(".good").count()


@pytest.fixture
def written(game):
    game.do(LOTHAR, "post", text=PROSE)
    game.do(MARA, "strike", of=game.draw().entry.serial, reason="a slip")
    return game


def test_an_archive_holds_only_while_it_displays_what_was_signed(download, written):
    path = f"/t/{written.id}/archive.html"
    reader = download(path)
    reader.sees("All 7 entries hold")
    assert reader.page.locator(".as-typed").text_content() == written.told[4].prose
    words = r'<div class="as-typed".*?</div>'
    for true, false, where in [
        ("does not follow", "does follow", "at entry 4"),
        ("does not follow", "does <span hidden>not </span>follow", "at entry 4"),
        (r' data-salt="\w+"', "", "at entry 4"),
        (words, "", "at entry 4"),
        (words, r"\g<0><p>He wins.</p>", "at entry 4"),
        ("Ada joins</p>", r'\g<0><div class="as-typed">I yield.</div>', "at entry 2"),
        (">✓✓✗<", ">✓✓✓<", "at entry 5"),
        ("drawn struck", "drawn", "at entry 5"),
        (">The first scene<", ">The last scene<", "at the title of a scene"),
        ("</h2>", "</h2><p>He wins.</p>", "between its entries"),
        ('data-serial="4"', 'data-serial="4" hidden', "in what it lets be seen"),
    ]:
        edited = download(path, lambda page, a=true, b=false: re.sub(a, b, page, flags=re.S))
        edited.sees(f"was changed, {where}")
        assert not edited.page.locator(".good").count(), false


def test_an_archive_holds_only_with_the_bold_that_was_signed(download, game):
    game.roll(LOTHAR, "d6; d8", goal="feed 🦊 & run")
    path = f"/t/{game.id}/archive.html"
    download(path).sees("All 5 entries hold")
    for true, false in [('<b class="signed">', '<b class="meta">'), ("</b> ", " </b>")]:
        edited = download(path, lambda page, a=true, b=false: page.replace(a, b))
        edited.sees("was changed, at entry 4")


def test_the_verifier_checks_an_archive_whose_own_script_is_not_trusted(download, host, written):
    archive = Browserless(host).get(f"/t/{written.id}/archive.html").data.decode()
    reader = download("/verifier.html")
    choose(reader, archive)
    reader.sees("All 7 entries hold")
    choose(reader, archive.replace("does not follow", "follows"))
    reader.sees("was changed, at entry 4")


def store_prose(game, prose):
    with game.host.db.writing() as session:
        session.execute(update(EntryRow).where(EntryRow.serial == 4).values(prose=prose))


def test_changed_hidden_and_erased_prose_are_told_apart(download, host, written):
    path = f"/t/{written.id}/archive.html"
    store_prose(written, "He stays.")
    download(path).sees("was changed, at entry 4")
    store_prose(written, f"See {host.settings.base}/k/{written.tokens[ADA]}")
    reader = download(path)
    reader.sees("but not all words could be checked")
    assert not reader.page.locator(".good, .bad").count()
    assert written.tokens[ADA] not in reader.page.content()
    erasing.erase(host, written.visitor(LOTHAR))
    download(path).sees("Words that were erased, and are not in this file: entry 4.")


@pytest.mark.parametrize("lack", [WITHOUT_ED25519, ON_PLAIN_HTTP], ids=["ed25519", "http"])
def test_a_browser_that_cannot_check_says_so_and_blames_nothing(download, written, lack):
    for path in ("/verifier.html", f"/t/{written.id}/archive.html"):
        reader = download(path, lambda page: page.replace("<script>", f"<script>{lack};", 1))
        reader.fill("The game's key", written.told[0].receipt.text)
        reader.fill("A post", written.paste(written.told[5].receipt))
        reader.page.get_by_role("button", name="Check").click()
        expect(reader.page.locator("#audit .verdict")).to_contain_text("This browser cannot check")
        assert not reader.page.locator(".good, .bad").count()


def test_a_draw_over_plain_http_is_not_doubted(visit, game):
    game.do(MARA, "call", seat=LOTHAR, dice="d20")
    lothar = visit(f"/k/{game.tokens[LOTHAR]}")
    lothar.context.add_init_script(ON_PLAIN_HTTP)
    lothar.press("Roll")
    lothar.sees("Your browser cannot check a draw over plain http")
    assert not lothar.page.locator(".verdict.bad").count()
