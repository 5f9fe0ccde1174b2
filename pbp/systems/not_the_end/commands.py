"""A player's slash commands."""

import re
from typing import Any

from hexsys import DANGER, DIFFICULTY, Hero
from pbp.systems.not_the_end.state import Story
from pbp.table import Command, Malformed, Table, phrases
from pbp.table.core import bare
from pbp.table.phrases import NUMBER, Phrase
from pbp.table.wording import matches, pick

Fields = dict[str, Any]
_DIFFICULTIES = "|".join(sorted([*DIFFICULTY, "elementary", "impossible"], key=len, reverse=True))
_PLACES = ("outcome", "scene", "misfortune", "adrenaline", "confusion")


def difficulty(phrase: Phrase) -> int | str | None:
    number = phrase.number("difficulty|diff")
    return phrase.take(rf"(?:difficulty )?({_DIFFICULTIES})") if number is None else number


def danger(phrase: Phrase) -> int | str | None:
    if phrase.flag("no danger"):
        return 0
    return phrase.take(rf"({'|'.join(DANGER)}) dangerous") or phrase.number("danger")


def _names(words: str, hero: Hero) -> list[str]:
    known = [*hero.hive.traits, *(each.name for each in hero.misfortunes)]
    return [
        name.strip("\"'“”‘’ ")
        for part in phrases.parts(words)
        for name in ([part] if matches(part, known) else re.split(r"(?i) and ", part))
    ]


def _shielded(words: str, hero: Hero) -> str:
    """Join the words of known names, so that “Quick to anger” does not start a goal."""
    for name in (*hero.hive.traits, *(each.name for each in hero.misfortunes)):
        words = re.sub(re.escape(name), name.replace(" ", "\u00b7"), words, flags=re.IGNORECASE)
    return words


def _draw(words: str, table: Table, seat: int) -> Fields:
    hero = table.game(Story).hero(seat)
    phrase = Phrase(_shielded(words, hero))
    draw: Fields = {"action": "draw", "goal": phrase.goal().replace("\u00b7", " ")}
    draw |= {"call": phrase.number("(?:on )?call"), "crucial": phrase.flag("crucial")}
    draw |= {"danger": danger(phrase), "difficulty": phrase.number("difficulty|diff")}
    draw["helpers"] = [_helper(part, table) for part in phrases.parts(phrase.tail("helped by"))]
    scars, burdens = ([each.name for each in kind] for kind in (hero.scars, hero.misfortunes))
    for name in _names(phrase.tail("with|using").replace("\u00b7", " "), hero):
        known = (
            pick(name, [*hero.hive.traits, *scars, *burdens], "trait") if hero.hive.traits else name
        )
        exact = next((each for each in (*scars, *burdens) if each.lower() == known.lower()), known)
        kind = "scars" if exact in scars else "misfortunes" if exact in burdens else "traits"
        draw.setdefault(kind, []).append(exact)
    if back := phrase.tail("bringing back"):
        draw["returns"] = table.seat_called(back)
    if draw["difficulty"] is None:
        draw["difficulty"] = difficulty(phrase)
    if count := phrase.take(rf"({NUMBER})(?: tokens?)?"):
        draw["count"] = phrases.number(count)
    phrase.finish("/draw 3 with Archery, Veteran")
    return draw


def _helper(words: str, table: Table) -> Fields:
    phrase = Phrase(words.replace("\u00b7", " "))
    trait = phrase.tail("using")
    return {"seat": table.seat_called(phrase.rest), "trait": trait}


def _spend(words: str, table: Table, seat: int) -> Fields:
    phrase = Phrase(words)
    spend: Fields = {"action": "spend", "story": phrase.story(), "draw": phrase.number("draw")}
    places = spend["places"] = []
    for part in phrases.parts(
        re.sub(r"(?i) and (?=\d|outcome|scene|adren|confus)", ",", phrase.rest)
    ):
        match = re.fullmatch(
            rf"(?i)(?:({NUMBER}) ?)?(?:on )?(?:the |a )?(\S+) ?(.*?)(?: x(\d))?", part
        )
        if match is None:
            raise Malformed(f"“{part[:40]}” is not a place for a token.")
        kind, name = match[2].lower(), match[3]
        times = match[1] or match[4] or "1"
        if re.fullmatch(NUMBER, name):
            times, name = name, ""
        if kind == "misfortune" and name:
            spend["misfortune_name"], name = name, ""
        places += [_place(kind, name, f"{match[2]} {name}", table, seat)] * min(
            phrases.number(times), 9
        )
    return spend


def _place(kind: str, name: str, whole: str, table: Table, seat: int) -> str:
    if not name and len(kind) > 2 and len(found := matches(kind.removesuffix("s"), _PLACES)) == 1:
        return found[0]
    if name and kind in ("strengthen", "worsen", "park", "lesson-success", "lesson-complication"):
        return f"{kind}:{name}"
    if name and kind == "end":
        phrase = Phrase(name)
        whose = phrase.tail("for")
        return f"ends:{table.seat_called(whose) if whose else seat}:{phrase.rest}"
    return f"strengthen:{whole.strip()}"


def _join(words: str, table: Table, seat: int, *, hinder: bool = False) -> Fields:
    phrase = Phrase(words)
    trait, call = phrase.tail("with|using"), phrase.number("call")
    leader = table.seat_called(phrase.rest) if phrase.rest else None
    trait = "" if trait.lower() in ("nothing", "no trait") else trait
    return {"action": "help", "call": call, "leader": leader, "trait": trait, "hinder": hinder}


def _attack(words: str, table: Table, seat: int) -> Fields:
    phrase = Phrase(words)
    return {"action": "attack", "goal": phrase.goal(), "defender": table.seat_called(phrase.rest)}


def _defend(words: str, table: Table, seat: int) -> Fields:
    phrase = Phrase(words)
    call = phrase.number("call")
    traits = _names(phrase.tail("with|using") or phrase.rest, table.game(Story).hero(seat))
    return {"action": "defend", "call": call, "traits": traits}


def _name(words: str, table: Table, seat: int) -> Fields:
    phrase = Phrase(words)
    of, worsen = phrase.number("draw"), phrase.tail("worsening")
    return {"action": "name", "of": of, "worsen": worsen, "name": phrase.rest}


def _grow(words: str, table: Table, seat: int) -> Fields:
    phrase = Phrase(words)
    grow: Fields = {"action": "grow", "lesson_text": phrase.story()}
    grow |= {"replaces": phrase.tail("replacing"), "cell": phrase.number("cell")}
    kind, _, name = phrase.rest.partition(" ")
    if (kind := pick(kind, ["trait", "scar", "lesson", "none"], "way to grow")) != "none":
        grow[kind] = name
    return grow


def _orders(words: str, table: Table, seat: int) -> Fields:
    phrase = Phrase(words)
    orders: Fields = {"action": "orders"}
    orders["extra_token"] = (phrase.take(r"extra (?:on )?(\w+)") or "").lower() or None
    orders["defend_with"] = phrases.parts(phrase.tail("defend with"))
    orders["help_with"] = phrase.tail("help with")
    phrase.take("none")
    phrase.finish("/orders help with Archery; defend with Veteran; extra on scene")
    return orders


def _recover(words: str, table: Table, seat: int) -> Fields:
    hero = table.game(Story).hero(seat)
    scars = [scar.name for scar in hero.scars if scar.holding]
    name = pick(words, [*(each.name for each in hero.misfortunes), *scars], "misfortune or scar")
    return {"action": "recover", "scar" if name in scars else "misfortune": name}


def _lesson(words: str, table: Table, seat: int) -> Fields:
    phrase = Phrase(words)
    lesson: Fields = {"action": "lesson", "story": phrase.story()}
    for field, word in (("successes", "success(?:es)?"), ("complications", "complications?")):
        lesson[field] = phrases.number(phrase.take(rf"({NUMBER}) {word}") or "0")
    return lesson | {"name": phrase.rest}


PLAYERS = (
    Command(
        "draw",
        "/draw 3 with Archery, Veteran",
        "answer a call; add crucial, helped by Bo using Climb, or difficulty 3 to pick the lock",
        _draw,
    ),
    bare("risk", "draw on to 5"),
    Command(
        "spend",
        "/spend outcome, scene",
        "a place for each token: outcome, a trait, scene, misfortune Hunted, worsen Hunted, "
        "adrenaline, confusion, park Old burn, end Bleeding for Bo, lesson-success Patience",
        _spend,
    ),
    Command("join", "/join Ada with Archery", "help a test, or join a group test", _join),
    Command("hinder", "/hinder Ada", "hinder a test", lambda *given: _join(*given, hinder=True)),
    bare("object", "object to being counted in a test"),
    Command("attack", "/attack Ada to take the key", "go against a hero", _attack),
    Command("defend", "/defend with Veteran", "answer an attack", _defend),
    Command("name", "/name Sprained ankle", "name a misfortune; add worsening Hunted", _name),
    Command(
        "grow", "/grow trait Patient", "or scar Old burn, lesson Patience: its text, none", _grow
    ),
    Command("orders", "/orders help with Archery; extra on scene", "standing orders", _orders),
    Command("recover", "/recover Hunted", "end a misfortune, or free a scar", _recover),
    Command("lesson", "/lesson Patience 1 success", "use tokens on a lesson", _lesson),
)
