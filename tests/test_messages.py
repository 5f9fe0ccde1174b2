"""Each door words messages in the host's language, and every key is one that Babel can extract."""

import ast
import html
import json
from dataclasses import replace
from email import message_from_bytes, policy
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.support import Translations

from pbp.chat.announcing import announcements
from pbp.language import Language
from pbp.mail.outgoing.letter import Letter, Section, on_the_wire
from pbp.messages import message
from pbp.worker import scheduler
from tests.catalogues import places
from tests.support.game import ADA, BASE, LOTHAR, MARA, Game
from tests.support.post import confirm, text_of
from tests.support.site import Browserless

ITALIAN = {
    "roll a test of {characteristic} at difficulty {difficulty}": (
        "tirare {characteristic} a difficoltà {difficulty}"
    ),
    "{task}, to {goal}": "{task}, per {goal}",
    "{name} is to {task}": "{name} deve {task}",
    "{owed} (since {moment}).": "{owed} (da {moment}).",
    "There is no {noun} called “{typed}”. Choose from {names}.": (
        "Nessun {noun} si chiama “{typed}”. Scegli {names}."
    ),
    "character": "personaggio",
    "physical": "fisico",
    "The {category} track is empty already.": "Lo stress {category} è già a zero.",
    ("{trauma} needs {count} day more.", "{trauma} needs {count} days more."): (
        "A {trauma} manca {count} giorno.",
        "A {trauma} mancano {count} di giorni.",
        "A {trauma} mancano {count} giorni.",
    ),
    "Waiting for {names}.": "Si aspetta {names}.",
    "Waiting for {names}": "Si aspetta {names}",
    "Saved.": "Salvato.",
    "Your move": "Tocca a te",
    "Make your move": "Fai la tua mossa",
    "Stop all mail from here": "Basta posta",
    "Nothing was done": "/niente",
}
# A player's own words, which happen to be a key.
GOAL = "Make your move"
OWED = f"tirare Logic a difficoltà 2, per {GOAL}"


def italian():
    catalogue, compiled = Catalog("it"), BytesIO()
    for key, words in ITALIAN.items():
        catalogue.add(key, words)
    write_mo(compiled, catalogue)
    compiled.seek(0)
    return Language("it", "it", Translations(compiled))


@pytest.fixture
def host(host):
    return replace(host, language=italian())


@pytest.fixture
def game(host):
    game = Game(host, "end-of-the-world")
    game.do(MARA, "call", seat=LOTHAR, characteristic="Logic", difficulty=2, goal=GOAL)
    return game


@pytest.fixture
def site(host):
    return Browserless(host)


def refused(site, game, seat, **action):
    bearer = {"Authorization": f"Bearer {game.tokens[seat]}"}
    url = f"{BASE}/api/v1/threads/{game.id}/actions"
    return site.client.post(url, json=action, headers=bearer).json["detail"]


def test_a_page_words_a_refusal(site, game):
    game.do(MARA, "harm", character="Ada", category="mental", stress=1)
    sheet = site.enter(game, ADA, f"/sheet/{ADA}")
    page = site.submit(sheet, "Take the trauma", {"name": "Bruise", "category": "physical"})
    assert "Lo stress fisico è già a zero." in page.text


def test_a_page_words_what_is_owed_and_its_status_block(site, game):
    assert f"<h2>T{OWED[1:]}</h2>" in site.enter(game, LOTHAR).text
    page = html.unescape(site.enter(game, MARA).text)
    assert "roll a test of" not in page
    assert "Si aspetta Lothar." in page


def test_a_form_words_its_notice(site, game):
    confirm(game, ADA)
    assert "Salvato." in site.submit(site.enter(game, ADA, "/you"), "Save").text


def test_the_api_words_a_refusal_and_its_list_but_not_what_was_typed(site, game):
    detail = refused(site, game, MARA, action="harm", character="physical", stress=1)
    assert detail == "Nessun personaggio si chiama “physical”. Scegli Ada, Bo o Lothar."


@pytest.mark.parametrize(("day", "wait"), [(2, "manca 1 giorno"), (8, "mancano 7 giorni")])
def test_a_plural_follows_its_count(site, game, day, wait):
    game.do(MARA, "sheet", for_=ADA, traumas=[{"name": "Limp", "ready_on": day}])
    assert refused(site, game, ADA, action="heal", trauma="Limp") == f"A Limp {wait}."


def test_the_api_words_what_is_owed(site, game):
    [item] = site.get(f"/api/v1/threads/{game.id}").json["owed"]
    assert item["text"] == OWED


def test_a_reminder_is_worded_from_its_subject_to_its_foot(host, game, smtp):
    confirm(game, LOTHAR)
    scheduler.tick(replace(host, settings=replace(host.settings, smtp_url=smtp.url)))
    [mail] = smtp.take()
    assert mail["Subject"] == f"[The Cells] Lothar deve {OWED}"
    for body in (text_of(mail), mail.get_body(("html",)).get_content()):
        for words in ("Tocca a te", f"Lothar deve {OWED} (da ", "Fai la tua mossa", "Basta posta"):
            assert words in body


def test_no_wording_makes_a_line_of_a_mail_begin_like_a_command(host):
    section = Section(lines=[message("Nothing was done")])
    letter = Letter("ada@example.org", message("Your move"), [section], language=host.language)
    wire = on_the_wire(letter, host.settings, "1", host.now)
    mail = message_from_bytes(wire, policy=policy.default)
    assert mail["Subject"] == "Tocca a te"
    assert "· /niente" in text_of(mail).splitlines()


def test_a_chat_room_gets_the_signed_line_as_it_is(host, game):
    with game.view() as view:
        [body] = announcements(view, view.seen, view.seen + 1, BASE, host.language)
    line, waiting = json.loads(body)["content"].splitlines()
    assert "asked Lothar to test Logic" in line
    assert waiting == "Si aspetta Lothar"


ROOT = Path(__file__).parents[1]
SOURCES = {
    file.relative_to(ROOT).as_posix(): ast.parse(file.read_bytes())
    for package in ("pbp", "hexsys")
    for file in sorted((ROOT / package).rglob("*.py"))
}
# These make a message from a key that they are given.
PASS_KEYS_ON = {"pbp/table/refusal.py"}


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def refusal_classes():
    nodes = (node for tree in SOURCES.values() for node in ast.walk(tree))
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    known = {"Refusal", "IllegalMove"}
    while more := {each.name for each in classes if known & {*map(name_of, each.bases)}} - known:
        known |= more
    return known


REFUSALS = refusal_classes()


def is_assembled(node):
    if isinstance(node, ast.IfExp):
        arms = (node.body, node.orelse)
        return any(isinstance(arm, ast.Constant) or is_assembled(arm) for arm in arms)
    if isinstance(node, ast.Call):
        return name_of(node.func) in ("format", "join", "str")
    return isinstance(node, ast.JoinedStr | ast.BinOp)


def fault_of(call):
    name = name_of(call.func)
    if name not in {"message", "plural", *REFUSALS} or not call.args:
        return None
    keys = call.args[: 2 if name == "plural" else 1]
    if not all(isinstance(key, ast.Constant) for key in keys):
        # A refusal may be given a message that was made elsewhere.
        passed_on = name in REFUSALS and not call.keywords and not is_assembled(keys[0])
        return None if passed_on else "its key is not a literal"
    # A plural's count needs no place: “one token”.
    counted = {"count"} if name == "plural" else set()
    given = {keyword.arg for keyword in call.keywords} | counted
    filled = [places(key.value) | counted for key in keys]
    return None if set().union(*filled) == given else "its places are not its keywords"


def faults_in(tree):
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [(call.lineno, fault) for call in calls if (fault := fault_of(call))]


def test_every_key_is_a_literal_whose_places_are_its_keywords():
    assert not [
        f"{path}:{line}: {fault}"
        for path, tree in SOURCES.items()
        if path not in PASS_KEYS_ON
        for line, fault in faults_in(tree)
    ]


@pytest.mark.parametrize(
    "source",
    [
        'NotFound(f"{name} is gone.")',
        'Refusal(name + " is gone.")',
        'Refusal("Gone." if gone else "Here.")',
        "Refusal(str(error))",
        "message(key)",
        'message("{name} is gone.")',
        'IllegalMove("Gone.", name=name)',
        'plural("{count} day", "{count} {unit}s", 2)',
    ],
)
def test_a_faulty_key_is_found(source):
    assert faults_in(ast.parse(source))
