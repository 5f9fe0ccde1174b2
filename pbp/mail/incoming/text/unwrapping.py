"""Joining the lines that a mail program has broken, where the mail's HTML still has them whole."""

from pbp.mail.incoming.text.earlier_mail import TELLING, is_command, is_marked, letters

# A line this long may have been broken by a mail program.
WRAPPED = 55


def unwrapped(plain: str, from_html: str) -> str:
    """Rejoin wrapped lines by comparing them with the HTML. Quotes and commands stay apart."""
    wholes = {words[:TELLING]: words for words in map(letters, from_html.split("\n"))}
    lines: list[str] = []
    # The last lines are the first `pieces` of the HTML's line `whole`, up to its letter `at`.
    whole, at, pieces = "", 0, 0
    for line in plain.split("\n"):
        words = letters(line)
        if pieces and words and whole.startswith(words, at) and may_go_on(lines[-1], line):
            at, pieces = at + len(words), pieces + 1
        else:
            whole, at = wholes.get(words[:TELLING], ""), len(words)
            pieces = int(bool(words) and whole.startswith(words) and not is_marked(line))
        lines.append(line)
        if pieces > 1 and at == len(whole):
            lines[-pieces:], pieces = [" ".join(each.strip() for each in lines[-pieces:])], 0
    return "\n".join(lines)


def may_go_on(above: str, line: str) -> bool:
    """Whether the line's first word may have been pushed off the line above."""
    if not line.strip() or is_command(line) or len(above) < WRAPPED:
        return False
    return len(above) + 1 + len(line.split()[0]) > WRAPPED + 10
