from tests.support.game import LOTHAR, MARA

NAMES = [
    *("Cacciatore di taglie", "Frightening", "Investigate", "Interrogate", "Intimidazione"),
    *("Swordsmanship", "Einschüchterung", "WOODWORM", "Knows every back street of Marrowgate"),
]
# Both ends of each line lie within its hexagon, which narrows by 22 in a height of 38.
NAMES_FIT = """[...document.querySelectorAll(".hive text")].every((text) => {
  const box = text.getBBox(), middle = Math.abs(box.y + box.height / 2) + box.height / 4;
  return box.width > 0 && box.width / 2 <= 44 - middle * 22 / 38;
})"""


def hive_of(visit, game, **sheet):
    game.do(MARA, "hero", for_=LOTHAR, hive=NAMES, **sheet)
    game.do(MARA, "call", seat=LOTHAR, difficulty=3)
    return visit(f"/k/{game.tokens[LOTHAR]}")


def test_the_hive_breaks_no_ordinary_word(visit, game):
    page = hive_of(visit, game).page
    lines = page.locator(".hive text").all_text_contents()
    assert " ".join(lines) == " ".join(NAMES)
    assert page.evaluate(NAMES_FIT)


def test_a_scar_in_play_has_the_colour_of_a_complication(visit, game):
    lothar = hive_of(visit, game, scars=[{"name": "Old burn", "cell": 18}])
    lothar.tick("Old burn", "Frightening")
    lothar.sees("the scar Old burn")

    def style(selector, name):
        found = lothar.page.locator(selector).first
        return found.evaluate(f"each => getComputedStyle(each).{name}")

    for cell, token in (("scar", "complication"), ("quality", "success")):
        fill = style(f".hive .{cell}:has(:checked) polygon", "fill")
        assert fill == style(f".piece.{token}", "backgroundColor")
