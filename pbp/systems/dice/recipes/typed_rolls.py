"""Reading a game's own roll as it is typed, such as `check 60 penalty die Spot Hidden`.

A word that the roll knows is applied, with any number beside it. The rest is its label.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from pbp.systems.dice.recipes import symbol_dice
from pbp.systems.dice.recipes.recipe import GameRule, Recipe
from pbp.systems.dice.rules.expressions.notation import Expression, GameRoll
from pbp.systems.dice.rules.expressions.parser import SIGNED_GAME_ROLL, STARTS, parse
from pbp.systems.dice.rules.expressions.spelling import understood
from pbp.systems.dice.rules.expressions.sums import COMMA
from pbp.table import Malformed
from pbp.table.commands.command_words import pattern_for
from pbp.table.commands.own_words import MASK, masked
from pbp.table.names import unaccented
from pbp.wording.cleaning import TYPED

_DICE = r"([0-9]{0,2}) ?d([0-9]{1,3})(?![0-9])"
_MOST = 999


def read(
    recipe: Recipe, text: str, numbers: Mapping[str, int], language: str = "en"
) -> Expression | None:
    """Read one roll, or give None if it is not the game's own. `numbers` are those of a sheet.

    The word of the recipe's first roll may be left out.
    """
    typing = _Typing(text.strip(), numbers)
    rule, given, label = next(iter(recipe.rolls.values())), dict[str, str](), ""
    if signed := typing.take(SIGNED_GAME_ROLL):
        saved = parse(signed[0])[0].game or GameRoll("")
        rule, given = rule_of(recipe, saved), dict(saved.takes)
    elif not typing.sees(typing.named) and (
        named := next(
            (r for r in recipe.rolls.values() if typing.take(_word(recipe, r.name))), None
        )
    ):
        rule = named
    elif typing.sees(STARTS) or not typing.sees(
        rf"[-+]? ?\d|{typing.named}|{_words(recipe, rule)}"
    ):
        return None
    # In “2 boost” the number is that word's, unless the roll cannot do without one of its own.
    is_needed = rule.takes.get(rule.lead) in ("number", "dice") and rule.lead not in given
    if rule.lead and (is_needed or not typing.sees(rf"\d+ ?{_words(recipe, rule, counted=True)}")):
        label = typing.name_ahead()
        _add(given, rule.lead, typing.amount(of_dice=rule.takes[rule.lead] == "dice"))
    if words := _apply_words(recipe, rule, typing, given):
        # A label is held to the rules of any other: no bonus among its words, and so on.
        lead = (
            "" if re.match(rf"(?i)(?:to|{pattern_for('for')}) |{MASK}", masked(words)) else "for "
        )
        label = _label(f"d1 {lead}{words}", language)
    ordered = tuple((key, given[key]) for key in rule.takes if key in given)
    return Expression((), label, game=GameRoll(rule.name, ordered))


def pieces(text: str) -> list[str]:
    """Part typed rolls at semicolons and line ends, and at a comma before dice."""
    cuts = [each.start() for each in re.finditer(rf"(?i)[;\n]|{COMMA}(?= ?{STARTS})", masked(text))]
    spans = zip([-1, *cuts], [*cuts, len(text)], strict=True)
    return [text[start + 1 : stop].strip() for start, stop in spans]


def rule_of(recipe: Recipe | None, asked: GameRoll) -> GameRule:
    recipe = symbol_dice.recipe_of(asked.name) if asked.has_own_faces else recipe
    rule = recipe.rolls.get(asked.name) if recipe else None
    if rule is None or not dict(asked.takes).keys() <= rule.takes.keys():
        raise Malformed("This game has no such roll as “{name}” now.", name=asked.name)
    return rule


def typed(recipe: Recipe, asked: GameRoll, language: str) -> str:
    """Write a roll as a player would type it, in the game's language."""
    rule, parts = rule_of(recipe, asked), [recipe.word(asked.name, language)]
    for key, value in asked.takes:
        is_bare = key in (rule.lead, "plus")
        is_bonus = is_bare and rule.takes[key] == 0 and not value.startswith("-")
        word = "" if is_bare else recipe.word(key, language)
        parts += [word, "" if rule.takes[key] is False else "+" * is_bonus + value]
    return " ".join(filter(None, parts))


def require_none_of_its_words(recipe: Recipe, plain: str, language: str) -> None:
    """Refuse plain dice whose label begins or ends with a word that the game's roll would apply."""
    for roll in parse(plain):
        words = unaccented(roll.unquoted).strip(" ,.()")
        for rule in recipe.rolls.values():
            known = _words(recipe, rule, of_dice=True)
            if found := re.search(rf"^(?:\d+ )?({known})|(?<= )({known})(?: \d+)?$", words):
                raise Malformed(
                    "“{word}” would change nothing with plain dice. Use this game's roll, as in "
                    "/roll {example}. If it is only a label, put the words in quotation marks.",
                    word=found[1] or found[2],
                    example=example(recipe, rule, language),
                )


def example(recipe: Recipe, rule: GameRule, language: str) -> str:
    asked = next(each for each in recipe.examples if each.name == rule.name)
    return typed(recipe, asked, language)


def _label(plain: str, language: str) -> str:
    roll, *more = understood(plain, language)
    if more or str(roll) != "1d1":
        raise Malformed(
            "Put the label's words in quotation marks, and further dice after a semicolon."
        )
    return roll.purpose


def _apply_words(recipe: Recipe, rule: GameRule, typing: "_Typing", given: dict[str, str]) -> str:
    """Take each known word with its number, and give the words that are left."""
    left: list[str] = []
    is_amid_words = False
    while typing.rest:
        if (
            "plus" in rule.takes
            and not left
            and typing.sees("[-+]")
            and (plus := typing.amount(of_dice=False))
        ):
            _add(given, "plus", plus)
            continue
        before = typing.take(rf"(\d{{1,3}}) ?(?={_words(recipe, rule, counted=True)})")
        keys = sorted(
            rule.takes, key=lambda key: -len((typing.sees(_word(recipe, key)) or [""])[0])
        )
        word = typing.sees(_word(recipe, keys[0])) if keys else None
        has_number = word and re.match(r" ?[-+]? ?\d", typing.rest[len(word[0]) :])
        if not word or (len(word[0]) == 1 and not (before or has_number)):
            left.append(typing.word())
            is_amid_words = left[-1][-1].isalnum()
            continue
        typing.take(re.escape(word[0]))
        take = rule.takes[keys[0]]
        # In “keep 3 +2” the 2 is the roll's own, if it takes a bare bonus.
        is_one = len(word[0]) == 1 or ("plus" in rule.takes and keys[0] != "vs")
        amount = before[1] if before else ""
        if not before and take is not False:
            amount = typing.amount(of_dice=take == "dice", is_one=is_one)
        if (
            not amount
            and (take in ("number", "dice") or keys[0] == "vs")
            and type(take) is not bool
        ):
            if not left:
                raise Malformed("“{word}” needs a number or dice after it.", word=word[0])
            left.append(word[0])
        elif not amount and is_amid_words and typing.sees(rf"(?!{_words(recipe, rule)})[^\W\d]"):
            raise Malformed(
                "“{word}” is a word of this roll. To apply it, put it before the label. If it is "
                "only a label, put the words in quotation marks.",
                word=word[0],
            )
        else:
            _add(given, keys[0], "1" if take is False else amount or "1", is_flag=take is False)
            is_amid_words = False
    return " ".join(left).strip(" ,()[]:") if set("".join(left)) - set(",()[]:") else ""


def _add(given: dict[str, str], key: str, amount: str, *, is_flag: bool = False) -> None:
    old = given.get(key, "")
    if amount and old and "d" not in old + amount and key != "vs" and not is_flag:
        amount = str(int(old) + int(amount))
    if amount and "d" not in amount and abs(int(amount)) > _MOST:
        raise Malformed("A number in this roll can be {most} at most.", most=_MOST)
    if amount:
        given[key] = amount


@lru_cache(maxsize=1024)
def _word(recipe: Recipe, key: str) -> str:
    usual = pattern_for("against") if key == "vs" else "(?!)"
    return f"(?:{_any_of(recipe.spellings(key))}|{usual})(?![^\\W\\d])"


def _words(recipe: Recipe, rule: GameRule, *, counted: bool = False, of_dice: bool = False) -> str:
    """Make the pattern for a roll's words: all, those that count something, or that change dice."""
    used = {n for group in rule.dice.values() for n in group.count.names | group.sides.names}
    keys = [
        key
        for key, take in rule.takes.items()
        if not (counted and (key == "vs" or take is False or take == "dice"))
        if not of_dice or (key in used and key != rule.lead and take != "dice")
    ]
    return f"(?:{'|'.join(_word(recipe, key) for key in keys) or '(?!)'})"


def _any_of(words: Iterable[str]) -> str:
    plain = sorted(filter(None, map(unaccented, words)), key=len, reverse=True)
    return "|".join(map(re.escape, plain)) or "(?!)"


class _Typing:
    """What is left to read of a typed roll."""

    def __init__(self, text: str, numbers: Mapping[str, int]) -> None:
        self._text, self.rest = text, unaccented(masked(text).translate(TYPED))
        self._names = {unaccented(name): name for name in numbers}
        self._numbers = numbers
        self.named = rf"(?:{_any_of(numbers)})(?!\w)"

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.match(pattern, self.rest)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.rest = self.rest[found.end() :].lstrip()
        return found

    def word(self) -> str:
        start = len(self._text) - len(self.rest)
        found = self.take(rf"{MASK}+|[\w'-]+,?|.")
        return self._text[start : start + (found.end() if found else 0)]

    def name_ahead(self) -> str:
        found = self.sees(rf"\+? ?({self.named})")
        return self._names[found[1]] if found else ""

    def amount(self, *, of_dice: bool, is_one: bool = False) -> str:
        """Take any sum of numbers and of a sheet's names, after any dice, or only its first."""
        dice = self.take(_DICE) if of_dice else None
        total, sign = None, "[-+]" if dice else "[-+]?"
        if of_dice and not dice:
            # A trait may be typed, or kept on a sheet, as its number of sides.
            sides = self.amount(of_dice=False)
            return sides and f"1d{max(int(sides), 1)}"
        while found := self.take(rf"({sign}) ?(?:(\d{{1,6}})(?! ?d\d|\d)|({self.named}))"):
            each = int(found[2]) if found[2] else self._numbers[self._names[found[3]]]
            total, sign = (total or 0) + (-each if found[1] == "-" else each), "[-+]"
            if is_one:
                break
        if dice:
            return f"{dice[1] or 1}d{dice[2]}{f'{total:+}' if total else ''}"
        return "" if total is None else str(total)
