"""The `odds` command, which prints a bag's odds as a table."""

from fractions import Fraction

import click

import hexsys

_TOKENS = click.IntRange(0, 99)


@click.command()
@click.argument("successes", type=_TOKENS, default=4)
@click.argument("complications", type=_TOKENS, default=3)
@click.option("--random", default=0, type=_TOKENS, help="Tokens of random colour, from confusion.")
@click.option(
    "--danger", default=0, type=click.IntRange(0, 4), help="Complications that mean leaving."
)
@click.option(
    "--scars", default=0, type=_TOKENS, help="Scars in play; count them in COMPLICATIONS too."
)
@click.option("--exact", is_flag=True, help="Print fractions.")
def odds(
    successes: int, complications: int, random: int, danger: int, scars: int, exact: bool
) -> None:
    """Print the odds of a bag of Not the End, for each number of tokens drawn."""
    if not (bag := hexsys.Bag(successes, complications, random)):
        raise click.UsageError("The bag is empty.")

    def cell(chance: Fraction) -> str:
        return str(chance) if exact else f"{float(chance):.1%}"

    most = min(5, len(bag))
    rows = [["draw", "succeed", "leave", *(f"{n} S" for n in range(most + 1))]]
    for count in range(1, most + 1):
        found = hexsys.odds(bag, count, danger=danger, scars=scars)
        label = "5 (risk)" if count == 5 else str(count)
        rows.append([label, *map(cell, (found.success, found.leaving, *found.successes))])
    width = max(len(text) for row in rows for text in row) + 2
    click.echo(f"{successes} successes, {complications} complications, {random} random")
    for row in rows:
        click.echo("".join(text.rjust(width) for text in row))
