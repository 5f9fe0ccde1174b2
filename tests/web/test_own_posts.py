"""A post is copied whole, or its writer is told why not."""

from pbp.table.fields import MAX_PROSE
from tests.support.game import LOTHAR
from tests.support.site import blocks_on, error_on, forms_on


def test_a_post_that_is_too_long_is_said_to_be_and_never_cut(site, game):
    page, text = site.enter(game, LOTHAR, "/write"), "a" * MAX_PROSE + " The end."
    previewed, refused = (site.submit(page, each, {"text": text}) for each in ("Preview", "Post"))
    assert ("this has 20,009" in previewed.text, blocks_on(previewed)) == (True, [])
    assert "at most 20000 characters" in error_on(refused)
    assert forms_on(refused)[0].fields["text"] == text


def test_a_line_break_counts_as_one_character(site, game):
    text = "123456789\r\n" * (MAX_PROSE // 10)
    site.submit(site.enter(game, LOTHAR, "/write"), "Post", {"text": text})
    assert game.told[-1].prose.split() == text.split()


def test_after_posting_the_copy_is_what_the_preview_was(site, game):
    typed = {"text": "He **runs**.", "_draws": str(game.roll().entry.serial), "_status": "1"}
    page = site.enter(game, LOTHAR, "/write")
    [previewed] = blocks_on(site.submit(page, "Preview", typed))
    posted = site.submit(page, "Post it here", typed)
    assert blocks_on(posted) == [previewed]
    [other] = blocks_on(site.submit(posted, "Markdown"))
    assert (other.startswith("He **runs**."), "The table" in other) == (True, True)
    assert game.verdicts(other) == game.verdicts(previewed) == ["genuine"]


def test_story_that_is_sent_with_a_command_is_in_the_copy(site, game):
    page = site.submit(site.enter(game, LOTHAR), "Send", {"text": "He leaps.\n/roll d6"})
    assert blocks_on(page)[0].startswith("He leaps.")
    assert game.verdicts(blocks_on(page)[0]) == ["genuine"]
