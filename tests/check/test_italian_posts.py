"""The reader of posts treats an Italian game as it treats an English one."""

import pytest

from pbp.check.edits import change_between
from pbp.service.views.story_cards import named_parent
from tests.support.game import BASE, LOTHAR, MARA, Game, faces


@pytest.fixture
def game(host):
    return Game(host, language="it")


@pytest.mark.parametrize(
    "line",
    [
        "Estrazione 90: Ada ha estratto 3 successi e 0 complicazioni da 4 contro 2",
        "Rischio 90: Ada ha rischiato ed estratto 2 successi",
        "Ada ha estratto 3 successi e 0 complicazioni da 4 contro 2",
        "Tiro 90: Ada ha tirato 1d20+2 ottenendo 18, totale 20",
        "Ada ha tirato 2d20kh1 ottenendo 3 scartato, 20, totale 20",
        "Tiro 90: Mara, per I Goblin, ha ottenuto 3 successi",
        "Ada ha ottenuto 3 successi e 0 stress, Volontà 3, verdi 1 2 3",
        "Rischio 90: Ada ha rischiato sull’estrazione 4 e ha in mano 5 successi",
        "Spesa 90: Ada ha speso l'estrazione 4, 2 sull'esito",
        "Chiamata 90: Mara ha chiamato una prova per Ada, difficoltà 1",
        "Chiamata 90: Mara ha chiesto ad Ada di tirare 1d20+9",
        "Modifica 90: Mara ha modificato la chiamata 4, Ada ora a difficoltà 1",
        "Annullamento 90: Mara ha annullato l'estrazione 4, per errore",
        "Correzione 90: Mara ha corretto la mano di Ada nell'estrazione 4, ora 3 successi",
        "Risultato 90: Ada vince la gara dell'estrazione 4",
        "Aiuto 90: Bo aiuta Ada sulla chiamata 4, con Arco",
        "Stress 90: Mara ha colpito Ada per 1, ora a 1 di stress fisico",
    ],
)
def test_a_made_up_line_is_unsigned(game, line):
    assert game.verdicts(line) == ["unsigned"]


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("Ho fatto tre successi", "altered"),
        ("Sono usciti 3 successi e nessuna complicazione", "altered"),
        ("I got 3 successes", "altered"),
        ("Ho estratto due successi e una complicazione", "genuine"),
        ("I got 2 successes and 1 complication", "genuine"),
        ("È stato un successo", "genuine"),
        ("Avrei voluto 3 successi", "genuine"),
        ("Non ho fatto 3 successi", "genuine"),
        ("Ho fatto 3 successi due turni fa", "genuine"),
        ("A differenza della tua, io ho fatto 3 successi", "genuine"),
    ],
)
def test_a_result_beside_a_draws_link_is_held_against_it(game, words, verdict):
    assert game.verdicts(f"{words}: {BASE}/r/{game.draw().entry.code}") == [verdict]


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("Ho fatto 12", "altered"),
        ("Ho tirato 2d6+1 ottenendo 12", "altered"),
        ("Ho tirato 2d6+1 ottenendo 8", "genuine"),
        ("Totale 8 per colpire", "genuine"),
        ("Ho fatto 12 passi", "genuine"),
    ],
)
def test_a_total_beside_a_rolls_link_is_held_against_it(game, words, verdict):
    roll = game.roll(wish=faces(3, 4))
    assert game.verdicts(f"{words}: {BASE}/r/{roll.entry.code}") == [verdict]


def test_a_censor_may_touch_the_goal_and_nothing_else(game):
    post = game.paste(game.draw(goal="aprire la dannata porta"))
    assert game.verdicts(post.replace("dannata", "*******")) == ["genuine"]
    assert game.verdicts(post.replace("complicazione", "*******")) == ["altered"]
    assert game.verdicts(post.replace("porta", "porta e la cassa")) == ["altered"]


def test_a_spend_that_is_retold_with_other_numbers_is_altered(game):
    game.draw()
    serial = game.do(LOTHAR, "spend", outcome=2, scene=1).entry.serial
    assert game.verdicts(f"Spesa {serial}: metto 3 sull'esito") == ["altered"]
    assert game.verdicts(f"Spesa {serial}: metto 2 all'esito") == []


def test_a_block_sets_the_outcome_in_bold(game):
    block = game.block(game.draw(), game.do(LOTHAR, "spend", outcome=2, scene=1))
    assert "[b]2 successi e 1 complicazione[/b]" in block
    assert "[b]la prova riesce[/b]" in block
    assert game.verdicts(block) == ["genuine", "genuine"]


def test_a_roll_goes_on_the_card_of_the_call_that_its_line_names(game):
    call = game.do(MARA, "call", dice="d20", seat=LOTHAR).entry.serial
    assert named_parent(game.roll(dice="d20").entry) == call


@pytest.mark.parametrize(
    ("before", "after", "is_typo"),
    [
        ("Perche e cosi, pero", "Perché è così, però", True),
        ("Lui a visto il orco", "Lui ha visto il orco", True),
        ("Apre porta", "Apre la porta", True),
        ("Vede 3 guardie", "Vede tre guardie", True),
        ("Atacca.", "Attacca. Modifica: corretto un refuso", True),
        ("Vede tre guardie", "Vede due guardie", False),
        ("Apre la porta", "Non apre la porta", False),
        ("Entra con la spada", "Entra senza la spada", False),
        ("Attacca e fugge", "Attacca o fugge", False),
    ],
)
def test_a_mended_typo_is_no_edit(before, after, is_typo):
    assert (change_between(before, after) is None) == is_typo


def test_a_quote_that_stops_one_word_short_is_not_finished_by_the_next_word(game):
    start = game.draw(goal="contare le guardie").entry.line.removesuffix(" guardie")
    page = f"<blockquote>{start}</blockquote><details><summary>Spoiler</summary>Ada</details>"
    assert game.verdicts(page) == ["genuine"]
