"""Parsing the arithmetic of one roll, and notes such as “adv” or “[fire]” between its parts."""

from dataclasses import dataclass, field

from pbp.messages import message
from pbp.systems.dice.rules.expressions import ambiguous_forms
from pbp.systems.dice.rules.expressions.modifiers import read_dice
from pbp.systems.dice.rules.expressions.notation import Amount, Brackets, Factor, Product, Term
from pbp.systems.dice.rules.expressions.scanner import Scanner, Words
from pbp.table import Malformed
from pbp.table.commands.own_words import MASK

MOST_ROLLS = 20
DICE = r"[0-9]* *(?:d *(?:[0-9%]|f\b|\([0-9])|w *[0-9])"
ADVANTAGE = r"(?:adv(?:antage)?|dis(?:adv(?:antage)?)?|s?vantaggio)\b"
WITH = r"(?:with +|at +|w/ *|con +|in +)"
TARGET_IN_BRACKETS = r"[(\[] *(?=(?:vs\.? *)?(?:vs|dc|ac|tn|cd|ca)\.? *[0-9]+[a-z ]{0,10}[)\]])"
_MOST_NESTED = 8
_NOTE = rf"\[[^\];]*\]|\((?! *{DICE}) *(?:[^\W\d]|{MASK})[^();]*\)"


def edge_of(word: str) -> str:
    """Reduce any word for advantage or disadvantage to “adv” or “dis”.

    >>> edge_of("Advantage"), edge_of("svantaggio")
    ('adv', 'dis')
    """
    return "adv" if word[0].lower() in "av" else "dis"


@dataclass
class Sum:
    """Parses one roll's terms, and collects the labels and advantage that it meets on the way."""

    scanner: Scanner
    labels: list[Words] = field(default_factory=list)
    # “adv” or “dis”, each time that one is said.
    edges: list[str] = field(default_factory=list)
    # “//” and “÷” round down where they stand, but some rollers keep the fraction of a “/”.
    has_a_slash: bool = False
    _depth: int = 0

    def terms(self) -> tuple[Term, ...]:
        start, terms = self.scanner.at, list[Term]()
        while not terms or self.scanner.sees("[-+]"):
            signs = self.scanner.take("[-+][-+ ]*")
            terms.append(Term((-1) ** signs.count("-"), self._product(start)))
        return tuple(terms)

    def notes(self) -> None:
        """Take any “adv”, “[fire]”, “(attack)” and words in quotation marks."""
        scanner, edge = self.scanner, rf"{WITH}?({ADVANTAGE})"
        while True:
            if found := scanner.sees(rf"[(\[] *{edge} *[)\]]") or scanner.sees(edge):
                self.edges.append(edge_of(found[1]))
                scanner.take(f".{{{len(found[0])}}}")
            elif scanner.sees(_NOTE) and not scanner.sees(TARGET_IN_BRACKETS):
                self.labels.append(scanner.words(_NOTE)[1:-1].stripped())
            elif scanner.sees(MASK):
                self.labels.append(scanner.words(f"{MASK}+"))
            else:
                return

    def _product(self, start: int) -> Amount:
        scanner = self.scanner
        factors = [Factor(False, self._factor())]
        while scanner.sees(r"([*×÷x]|//?) *(?!-[a-ce-z])[-(0-9]|[*×÷/] *" + DICE):
            self._require_no_repeat(start)
            sign = scanner.take("[*×÷x]|//?")
            divides = sign in ("÷", "/", "//")
            self.has_a_slash |= sign == "/"
            minus, amount = scanner.take("-"), self._factor()
            factors.append(Factor(divides, Brackets((Term(-1, amount),)) if minus else amount))
        return Product(tuple(factors)) if len(factors) > 1 else factors[0].amount

    def _require_no_repeat(self, start: int) -> None:
        """Refuse `3d6x6`, which may mean six rolls. A round number, as in `3d6x10`, multiplies."""
        found = self.scanner.sees(r"x *([0-9]{1,2})\b")
        if found and 1 < (number := int(found[1])) < MOST_ROLLS and number % 5:
            raise Malformed(ambiguous_forms.times_or_repeats(self.scanner.since(start), number))

    def _factor(self) -> Amount:
        amount = self._brackets() if self.scanner.sees(r"\(") else self._dice_or_number()
        self.notes()
        return amount

    def _brackets(self) -> Brackets:
        if self._depth == _MOST_NESTED:
            raise self.scanner.fault(message("brackets go at most {most} deep", most=_MOST_NESTED))
        self.scanner.take(r"\(")
        self._depth += 1
        terms = self.terms()
        self._depth -= 1
        if not self.scanner.take(r"\)"):
            raise self.scanner.fault(message("expected + or -, or a closing bracket"))
        return Brackets(terms)

    def _dice_or_number(self) -> Amount:
        scanner, start = self.scanner, self.scanner.at
        number = scanner.number()
        if scanner.take("d(?![a-eg-z])|w(?= *[0-9])"):
            if number == 0:
                raise scanner.fault(message("roll at least 1 die"), start)
            return read_dice(scanner, number or 1, start)
        if number is None:
            raise scanner.fault(message("expected dice such as 2d6, or a number"))
        return number
