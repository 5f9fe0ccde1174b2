"""Reading a forum post by its game's commands: which lines to run, and which to give a hint for."""

from pbp.engines import post_commands
from pbp.markup.block_words import BAR
from pbp.messages import Message
from pbp.table.commands import continued_lines, posted_lines
from pbp.table.commands.script import list_words
from pbp.table.rules import Rules


def commands_in(body: str, rules: Rules) -> list[str]:
    """List a post's commands, each on one line however many it was typed over."""
    if "/" not in body:
        return []
    typed = post_commands.lines_in(body, continued_lines.UNREAD)
    lines = continued_lines.joined(typed, list_words(rules))
    return [line for line in lines if posted_lines.is_command(line, rules)]


def hint_for(body: str, rules: Rules) -> Message | None:
    """Word a hint if something was meant as a command. Such a post does not take the turn."""
    lines = [line.lstrip("*_ ") for line in post_commands.own_lines(body) if BAR not in line]
    return posted_lines.hint_for(lines, post_commands.commands_in_code(body), rules)
