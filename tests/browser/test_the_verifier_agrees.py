"""The offline verifier and the host's own check call the same entries shown."""

import pytest

from pbp.check.check import check
from pbp.markup.decoding import text_of
from tests.check.test_generated_posts import ledger as ledger
from tests.support.forum_samples import LEDGER, SAMPLE_BASE, captures, cases, ferry, needs_samples
from tests.support.game import BASE
from tests.support.site import Browserless
from tests.support.table_talk import Writer, rendered

SHOWN = """async ([ledger, base, texts]) => {
    const { entries, keys } = await Receipts.audit(ledger, []), shown = [];
    for (const text of texts) {
        const found = await Posts.check(text, { entries, keys, base, thread: entries[0].thread });
        shown.push(found.filter(each => each.shown).map(each => each.entry.serial));
    }
    return shown;
}"""


@pytest.fixture
def disagreements(visit, host, tmp_path):
    file = tmp_path / "verifier.html"
    file.write_text(Browserless(host).get("/verifier.html").text)
    page = visit(file.as_uri(), offline=True).page

    def disagreements(record, ledger_text, base, texts):
        offline = page.evaluate(SHOWN, [ledger_text, base, list(texts.values())])
        for (name, text), theirs in zip(texts.items(), offline, strict=True):
            findings = check(text, record, now=0, thread=record.thread).findings
            ours = {each.serial for each in findings if each.shown}
            if ours != set(theirs):
                yield name, ours, theirs

    return disagreements


@needs_samples
def test_on_every_sample(disagreements):
    texts = {name: text_of(data) for name, data in (captures("*/*.*") | cases("")).items()}
    assert not list(disagreements(ferry(), LEDGER.read_text(), SAMPLE_BASE, texts))


def test_on_generated_posts(disagreements, ledger):
    writer = Writer(ledger, seed=14)
    typed = [write()[0] for write in (writer.honest, writer.cheat) for _ in range(200)]
    texts = {text: f"<div>{rendered(text)}</div>" for text in typed}
    receipts = "\n".join(each.receipt.text for each in ledger.entries(range(1000)).values())
    assert not list(disagreements(ledger, receipts, BASE, texts))[:3]
