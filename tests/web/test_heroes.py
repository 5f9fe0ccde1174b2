"""The pages of Not the End, beside the straight path."""

from tests.support.game import ADA, HIVE, LOTHAR, MARA, hand
from tests.support.site import forms_on

TRAITS = ["Veteran", "Cunning", "Archery", "Frightening"]


def hero(game, seat=LOTHAR):
    return game.table.games["not-the-end"].hero(seat)


def test_a_hero_who_left_with_a_second_call_open_is_shown_the_way_back(site, game):
    first = game.do(MARA, "call", seat=LOTHAR, difficulty=4, danger=1).entry.serial
    game.do(MARA, "call", seat=LOTHAR, difficulty=3)
    game.do(LOTHAR, "draw", hand("C", 4, 4), call=first, traits=TRAITS, count=1)
    game.do(LOTHAR, "spend")
    page = site.enter(game, LOTHAR)
    assert "Try to return to the scene" in page.text
    site.submit(page, "Draw 1")
    assert (LOTHAR, "spend") in game.owed


def test_each_telling_has_its_own_button(site, game):
    game.draw(drawn="CC", danger=1)
    game.do(LOTHAR, "spend", scene=1)
    site.submit(site.enter(game, MARA), "Told on the forum")
    assert game.owed == [(MARA, "leaving"), (MARA, "name")]


def test_a_hand_and_an_extra_token_of_one_draw_each_have_a_form(site, game):
    game.do(MARA, "contest", seats=[LOTHAR, ADA], difficulty=1)
    game.do(ADA, "help", leader=LOTHAR, hinder=True)
    game.do(LOTHAR, "draw", count=1)
    game.do(ADA, "draw", traits=TRAITS, count=2)
    page = site.enter(game, ADA)
    spends = [form.fields for form in forms_on(page) if form.fields.get("action") == "spend"]
    assert sorted("places.2" in fields for fields in spends) == [False, True]
    for fields in spends:
        site.send(page, fields)
    assert (ADA, "spend") not in game.owed


def test_the_naming_form_takes_no_blank_and_renames_no_older_misfortune(site, game):
    game.do(MARA, "hero", for_=LOTHAR, misfortunes=[{"name": "Hunted"}])
    game.draw(drawn="C")
    game.do(LOTHAR, "spend", misfortune=1)
    assert "Give the misfortune a name" in site.submit(site.enter(game, MARA), "Name it").text
    site.submit(site.enter(game, MARA), "Name it", {"worsen": "Hunted"})
    assert [(each.name, each.tokens) for each in hero(game).misfortunes] == [("Hunted", 2)]


def test_the_sheets_form_tells_a_renamed_misfortune_from_a_removed_one(site, game):
    game.do(MARA, "hero", for_=LOTHAR, misfortunes=[{"name": "Lame"}, {"name": "Hunted"}])
    game.do(MARA, "call", seat=LOTHAR, difficulty=3, misfortunes=["Hunted"])
    typed = {"misfortunes.1.name": "", "misfortunes.2.name": "Prey"}
    site.submit(site.enter(game, MARA, "/sheet/1"), "Correct the sheet", typed)
    assert game.told[-1].entry.line.endswith("Lame removed, misfortune Hunted changed to Prey")
    assert "from 0 against 4" in game.do(LOTHAR, "draw", count=1).entry.line


def test_the_form_for_a_new_card_does_not_write_over_an_old_one(site, game):
    game.do(MARA, "challenge", name="Sphinx", difficulty=5)
    page = site.enter(game, MARA, "/desk")
    [form] = [form for form in forms_on(page) if form.fields.get("action") == "challenge"]
    form.fields["name"] = "Sphinx"
    assert "There is a card called Sphinx already" in site.send(page, form.fields).text


def test_putting_away_a_goal_leaves_the_card_of_its_name(site, game):
    game.do(MARA, "challenge", name="The gate")
    game.do(MARA, "goal", name="The gate", base=3)
    site.submit(site.enter(game, MARA, "/desk"), "Put away")
    assert game.told[-1].entry.line.endswith("put away the goal The gate")


def test_a_bags_receipt_names_what_went_into_it(site, game):
    game.do(LOTHAR, "hero", hive=HIVE)
    page = site.get(f"/r/{game.draw().entry.code}").text
    assert "4 successes from Veteran, Cunning, Archery" in page
    assert "4 complications from difficulty 4." in page


def test_a_contests_receipt_names_the_traits_of_each_bag(site, game):
    game.do(MARA, "contest", seats=[LOTHAR, ADA])
    game.do(LOTHAR, "draw", traits=["Veteran"], count=1)
    drawn = game.do(ADA, "draw", traits=["Sly & quick"], count=1)
    page = " ".join(site.get(f"/r/{drawn.entry.code}").text.split())
    assert "In the bag of Lothar: 1 success from Veteran." in page
    assert "In the bag of Ada: 1 success from Sly &amp; quick." in page
