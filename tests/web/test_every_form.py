"""Every form, with every field filled, from a new page and from an old one: nothing is lost."""

import html
import shutil
from contextlib import closing
from dataclasses import replace
from itertools import count

import pytest
from sqlalchemy import select
from werkzeug.datastructures import MultiDict

from pbp.service.admin import backups
from pbp.service.host import open_host
from pbp.store.copying import replace_contents
from pbp.store.models import Author, HiddenRoll, Member, Note, Topic
from tests.support import busy
from tests.support.game import MARA
from tests.support.site import Browserless, error_on, forms_on

SHAPED = {
    "dice": "{n}d17",
    "until": "2031-08-2{digit}",
    "email": "{word}@example.org",
    "link": "https://board.example/{word}",
    "url": "https://board.example/{word}",
    "timezone": "Europe/Rome",
    "import": '{{"nonsense": "{word}"}}',
}


def filled(form, numbers):
    """The form with a word of its own in each field that takes words, and those words."""
    fields, typed = MultiDict(form.fields), []
    for name, attrs in form.typed.items():
        if attrs.get("type") not in ("number", "time"):
            n = next(numbers)
            word = "Zq" + "".join("abcdefghij"[int(digit)] for digit in f"{n:04}")
            shape = SHAPED.get(name.rpartition(".")[2], "{word}")
            fields[name] = shape.format(word=word, n=n % 9 + 2, digit=n % 9)
            typed.append((name, fields[name]))
    if fields.get("action") == "cling":
        # Only one who lives gets the trauma that is named.
        fields["favourable"] = "19"
    for name in form.ticks.keys() & {"sure", "_sure"}:
        fields[name] = "true"
    return fields, typed


def kept(game, site):
    """All that a reader can find again. An entry's facts are left out: they echo any request."""
    with game.view() as view:
        rows = [
            row
            for kind in (Note, Member, Topic, Author, HiddenRoll)
            for row in view.session.scalars(select(kind))
        ]
        stored = [view.thread.snapshot, *(str(vars(row)) for row in rows)]
    stored.append(site.get(f"/r/{game.told[-1].entry.code}").text)
    return " ".join([*stored, *(f"{e.entry.line} {e.prose} {e.link}" for e in game.told)])


def move_on(game):
    """Enough to outdate most forms: other names, another turn, and no open call."""
    for seat in range(1, len(game.tokens)):
        game.do(seat, "rename", name=f"Newcomer {seat}")
    with game.view() as view:
        calls = {item.owed.ref for item in view.items if item.owed.is_call}
    for call in calls:
        game.do(MARA, "withdraw", call=call)
    game.do(MARA, "turn", scene_id=1)


@pytest.mark.usefixtures("no_network")
@pytest.mark.parametrize("age", ["new", "old"])
@pytest.mark.parametrize("stage", busy.GAMES)
def test_all_that_is_typed_is_kept_or_comes_back(host, stage, age, tmp_path):
    game, site, numbers, tried, lost = stage(host), Browserless(host), count(), set(), []
    pages = [(seat, site.enter(game, seat, path)) for seat, path in busy.pages(game)]
    if age == "old":
        move_on(game)
    backups.back_up(host, tmp_path / "staged.zip")
    shutil.unpack_archive(tmp_path / "staged.zip", tmp_path / "staged")
    with closing(open_host(replace(host.settings, instance=tmp_path / "staged"))) as staged:
        for seat, page in pages:
            for form in forms_on(page):
                moves = [
                    (w, pressed) for w, pressed in form.buttons.items() if "preview" not in pressed
                ]
                if "form" not in form.fields or not form.typed or not moves:
                    continue
                words, pressed = moves[0]
                if (kind := (words, *form.fields)) in tried:
                    continue
                tried.add(kind)
                fields, typed = filled(form, numbers)
                fields.update(pressed)
                site.enter(game, seat)
                answer = site.send(page, fields)
                assert answer.status_code < 500, (words, page.request.url)
                taken = answer.status_code == 200
                found = (kept(game, site) if taken else html.unescape(answer.text)).casefold()
                missing = [name for name, value in typed if value.casefold() not in found]
                lost += [(words, page.request.full_path, error_on(answer), missing)] * bool(missing)
                if taken:
                    replace_contents(staged.db, host.db)
    assert len(tried) > 12
    assert not lost
