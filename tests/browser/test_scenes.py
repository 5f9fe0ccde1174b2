from tests.support.game import ADA, BO, HIVE, LOTHAR, MARA, Game, faces, hand


def seated(visit, game):
    return [visit(f"/k/{token}") for token in game.tokens]


def test_a_group_test_a_risk_leaving_returning_and_a_crucial_test(visit, game):
    mara, lothar, ada, _ = seated(visit, game)
    lothar.go("Make your hero")
    for cell, trait in enumerate(HIVE):
        if trait:
            lothar.page.locator(f'[name="hive.{cell}"]').fill(trait)
    lothar.press("Save the hero")

    mara.field("Start turn 1").uncheck()
    mara.unfold("Call a group test")
    group = mara.page.locator("details", has_text="Call a group test")
    group.get_by_label("To", exact=True).fill("force the door")
    group.get_by_label("Danger").select_option("3")
    mara.press("Do it all")
    ada.page.reload()
    ada.fill("Your trait", "Strong")
    ada.press("Join the test")

    lothar.go("Now")
    lothar.tick("Veteran", "Cunning")
    lothar.sees("3 successes from Veteran, Cunning and the part of Ada")
    lothar.will_draw(game, LOTHAR, hand("CC", 3, 4))
    lothar.press("Draw 2")
    lothar.will_draw(game, LOTHAR, hand("SSC", 3, 2))
    lothar.press("Risk")
    lothar.sees("and leaves the scene")
    lothar.field("Success 2: Strengthen Cunning").check()
    lothar.press("Spend")
    ada.page.reload()
    ada.page.get_by_text("A new misfortune").click()
    ada.fill("A name for it", "Splinters")
    ada.press("Spend")

    mara.go("Round")
    mara.fill("Its name", "Head injury")
    mara.press("Do it all")
    assert game.owed == [(BO, "spend")]

    lothar.go("Now")
    lothar.unfold("Try to return")
    lothar.tick("Cunning", "Head injury")
    lothar.unfold("a crucial test")
    lothar.tick("This test is crucial")
    lothar.will_draw(game, LOTHAR, hand("S", 2, 6))
    lothar.press("Draw 1")
    lothar.press("Spend")
    lothar.sees("Lothar returns to the scene")
    lothar.unfold("Take a scar")
    lothar.fill("The scar", "Old burn")
    lothar.press("Take the scar")
    lothar.go("Sheet")
    lothar.sees("Old burn, scar")
    assert game.audits()


def test_a_standoff_two_rounds_a_full_track_and_a_trauma(visit, host):
    game = Game(host, "end-of-the-world")
    mara, lothar, ada, bo = seated(visit, game)
    mara.go("Desk")
    mara.go("Names of the")
    mara.press("The End of the Galaxy")
    mara.go("Add a character")
    mara.fill("Name", "Guards")
    mara.fill("Weapon", "Cannon")
    mara.fill("Damage bonus", "8")
    mara.press("Add the character")
    lothar.go("Sheet")
    lothar.choose("Agility", 4)
    lothar.unfold("Weapons")
    lothar.fill("Name", "Blaster")
    lothar.fill("Damage bonus", "2")
    lothar.press("Save the sheet")

    mara.go("Call a standoff")
    mara.press("Call the standoff")
    lothar.go("Now")
    lothar.will_draw(game, LOTHAR, faces(6, 1))
    lothar.press("Fix my pool")
    lothar.sees("a win for Lothar")
    for round_number, foes_dice in ((1, (1, 6)), (2, (6, 5))):
        lothar.go("Now")
        lothar.sees("1 green from Blaster")
        lothar.will_draw(game, LOTHAR, faces(1, 6))
        lothar.press("Roll")
        lothar.sees("at Guards with “Blaster”: a hit")
        for person in (ada, bo) if round_number == 1 else (bo,):
            person.go("Now")
            person.press("Pass")
        mara.go("Round")
        mara.choose("Attacks", "Ada" if round_number == 1 else "Bo")
        if round_number == 2:
            mara.tick("End the encounter, and bring Ada round")
        mara.will_draw(game, MARA, faces(*foes_dice))
        mara.press("Do it all")
        assert game.check(mara.copy("Copy for the forum")).ok
        if round_number == 1:
            ada.go("Now")
            ada.sees("Cling to life")
            ada.will_draw(game, ADA, faces(1))
            ada.press("Roll")

    ada.go("Sheet")
    ada.unfold("Rest, and turn")
    ada.fill("The trauma", "Cracked ribs")
    ada.press("Take the trauma")
    ada.sees("Near death physical trauma, severity 3")
    ada.sees("Cracked ribs physical trauma, severity 1")
    assert game.audits()
