"""Finding the lowest and highest total of a roll, to refuse an unsafe one before it is rolled."""

from pbp.systems.dice.rules.expressions.notation import (
    MOST_DICE,
    Amount,
    Brackets,
    Dice,
    Product,
    Rivals,
)

MOST_TOTAL = 999_999_999


def reach(amount: Amount) -> range:
    """Give a range that holds every value of an amount.

    Raise `OverflowError` if it could be too large, or `ZeroDivisionError` if it could divide by 0.
    """
    if isinstance(amount, Dice):
        return _of_dice(amount)
    if isinstance(amount, Product):
        return _of_product(amount)
    if isinstance(amount, Rivals):
        groups = [reach(each) for each in amount.groups]
        return _between(*(sum(amount.selection.of([g[end] for g in groups])) for end in (0, -1)))
    if isinstance(amount, Brackets):
        ends = [sorted(t.sign * end for end in _ends(reach(t.amount))) for t in amount.terms]
        return _between(sum(low for low, _ in ends), sum(high for _, high in ends))
    return _between(amount)


def _of_dice(dice: Dice) -> range:
    most = dice.kept if dice.explode_from is None else MOST_DICE
    if dice.success:
        return _between(-most if dice.failure else 0, most)
    return _between(dice.kept * dice.values[0], most * dice.values[-1])


def _of_product(product: Product) -> range:
    so_far = _between(1)
    for factor in product.factors:
        other = reach(factor.amount)
        if factor.divides and 0 in other:
            raise ZeroDivisionError
        so_far = _between(
            *(a // b if factor.divides else a * b for a in _ends(so_far) for b in _ends(other))
        )
    return so_far


def _ends(values: range) -> tuple[int, int]:
    return values[0], values[-1]


def _between(*values: int) -> range:
    if max(map(abs, values)) > MOST_TOTAL:
        raise OverflowError
    return range(min(values), max(values) + 1)
