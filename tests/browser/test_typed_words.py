"""What a person types is theirs alone, and is neither cut nor lost."""

from playwright.sync_api import expect

from pbp.service.members import threads
from tests.support.game import ADA, LOTHAR, MARA, Game

SECRET = "I mean to betray them."


def writing(visit, game, seat=LOTHAR):
    person = visit(f"/k/{game.tokens[seat]}")
    person.go("Write")
    person.fill("Your post", SECRET)
    return person


def draft_with(person, game, token):
    person.page.goto(f"{game.host.settings.base}/k/{token}")
    person.go("Write")
    return person.field("Your post").input_value()


def stored(person):
    return person.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def handed_over(game, seat):
    invite = threads.invite_anew(game.host, game.visitor(MARA), seat)
    return threads.accept(game.host, invite)[1]


def test_a_draft_is_shown_only_to_the_member_who_typed_it(visit, game):
    shared = writing(visit, game)
    assert draft_with(shared, game, game.tokens[ADA]) == ""
    assert draft_with(shared, game, game.tokens[LOTHAR]) == SECRET
    assert draft_with(shared, game, handed_over(game, LOTHAR)) == ""
    shared.go("Inbox")
    shared.unfold("where your seat was given")
    shared.tick("I am sure")
    shared.press("Erase")
    assert SECRET not in stored(shared)


def test_a_draft_goes_when_the_browser_forgets_its_games(visit, game):
    lothar = writing(visit, game)
    lothar.go("Inbox")
    assert SECRET in stored(lothar)
    lothar.press("Forget my games")
    assert stored(lothar) == "[{},{}]"


def test_erasing_takes_the_members_own_drafts_once_they_are_sure(visit, game):
    shared = writing(visit, game)
    draft_with(shared, game, game.tokens[ADA])
    shared.fill("Your post", "Ada's words.")
    shared.go("You")
    shared.unfold("erase my data")
    shared.page.get_by_role("button", name="Erase").click()
    shared.sees("Tick the box")
    assert "Ada's words." in stored(shared)
    shared.page.locator("form:has([value=erase])").get_by_label("I am sure").check()
    shared.press("Erase")
    assert ("Ada's words." in stored(shared), SECRET in stored(shared)) == (False, True)


def test_without_scripts_no_button_loses_what_was_typed_beside_it(visit, host):
    game = Game(host, "dice")
    game.do(MARA, "turn")
    mara = visit(f"/k/{game.tokens[MARA]}", java_script_enabled=False)
    story = "Night falls.\n\nThe <dogs> & “wolves” are out."
    mara.unfold("Write the story here too")
    mara.fill("Your post", story)
    mara.unfold("Roll plain dice")
    mara.page.locator("input[name=dice]").fill("3d7")
    mara.tick("Start turn 2")
    mara.press("Pass")
    mara.page.reload()
    assert (game.kinds.count("pass"), game.kinds.count("roll")) == (1, 0)
    mara.sees("Exact odds of 3d7")
    mara.press("Roll")
    assert "3d7" in game.told[-1].entry.line
    assert (game.kinds[-1], mara.field("Your post").input_value()) == ("roll", story)
    mara.press("Do it all")
    assert (game.kinds[-2:], game.told[-2].prose) == (["post", "turn"], story)


def test_without_scripts_words_whose_form_is_gone_are_given_back(visit, game):
    game.do(MARA, "turn")
    lothar = visit(f"/k/{game.tokens[LOTHAR]}", java_script_enabled=False)
    lothar.fill("Link to your post", "https://board.example/7")
    lothar.field("Link to your post").press("Enter")
    lothar.unfold("Type a command")
    lothar.fill("The same commands", "/pass")
    lothar.press("Send")
    assert game.kinds[-2:] == ["turn", "pass"]
    expect(lothar.field("What you had typed")).to_have_value("https://board.example/7")


def test_without_scripts_a_page_with_nothing_typed_ends_in_a_plain_visit(visit, game):
    game.do(MARA, "turn")
    mara = visit(f"/k/{game.tokens[MARA]}", java_script_enabled=False)
    with mara.page.expect_navigation() as answer:
        mara.page.get_by_role("button", name="Pass").first.click()
    assert (answer.value.request.method, game.kinds[-1]) == ("GET", "pass")
