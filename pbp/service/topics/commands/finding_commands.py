"""Reading a forum post by its game's commands: which lines to run, and which to give a hint for."""

from pbp.engines import post_commands
from pbp.markup.block_words import BAR
from pbp.messages import Message
from pbp.table.commands import posted_lines
from pbp.table.rules import Rules


def commands_in(body: str, rules: Rules) -> list[str]:
    lines = post_commands.commands_in(body)
    return [line for line in lines if posted_lines.is_command(line, rules)]


def hint_for(body: str, rules: Rules) -> Message | None:
    """Word a hint if something was meant as a command. Such a post does not take the turn."""
    lines = [line.lstrip("*_ ") for line in post_commands.own_lines(body) if BAR not in line]
    return posted_lines.hint_for(lines, post_commands.commands_in_code(body), rules)
