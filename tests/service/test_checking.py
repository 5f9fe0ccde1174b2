from tests.support.game import ADA, LOTHAR, MARA, Game


def test_only_a_narrators_check_marks_draws_as_posted(game):
    first, second = game.paste(game.roll()), game.paste(game.roll())
    game.check(first, seat=ADA)
    assert game.check(second).missing == [4]
    game.check(first, seat=MARA)
    assert game.check(second).complete
    assert game.check(first).findings[0].posted_before
    with game.view() as view:
        assert view.unposted(10) == [5]


def test_a_narrators_check_counts_a_draw_as_the_turns_post(game):
    game.do(MARA, "turn")
    game.check(game.paste(game.roll(LOTHAR)), seat=MARA)
    assert (LOTHAR, "turn") not in game.owed
    assert game.audits()


def test_a_struck_draw_is_void_with_its_reason(game):
    roll = game.roll()
    game.do(MARA, "strike", of=roll.entry.serial, reason="wrong dice")
    [finding] = game.check(game.paste(roll)).findings
    assert (finding.verdict, finding.notes) == ("void", ["The reason given: wrong dice."])


def test_an_outsider_to_a_private_thread_gets_no_omissions_or_reasons(host):
    game = Game(host, private=True)
    _, roll = game.roll(), game.roll()
    game.do(MARA, "strike", of=roll.entry.serial, reason="wrong dice")
    report = game.check(game.paste(roll))
    assert (report.missing, report.findings[0].notes) == ([], [])
    assert game.check(game.paste(roll), seat=ADA).missing == [4]


def test_with_no_thread_named_a_mix_is_pointed_out(game):
    posts = game.paste(game.roll()) + "\n" + game.paste(Game(game.host).roll())
    report = game.check(posts, named=False)
    assert (report.complete, report.notes) == (False, ["These come from 2 different games."])
