"""Answering `/status` and `/help`, in the same words on pages, by mail and in a topic."""

from collections.abc import Collection
from dataclasses import dataclass

from pbp.messages import message
from pbp.service.views import blocks
from pbp.service.views.thread_view import ThreadView
from pbp.table.commands.script import commands_for


@dataclass(frozen=True)
class QuestionAnswered:
    """The answer to one question, as a list under a title."""

    question: str
    title: str
    rows: list[str]


def answers_to(
    questions: Collection[str], view: ThreadView, *, in_public: bool = False
) -> list[QuestionAnswered]:
    """Answer `/status` or `/help`. `in_public` leaves out commands that a forum post cannot use."""
    answers = []
    if "status" in questions:
        answers.append(
            QuestionAnswered("status", message("How things stand"), [*blocks.status_lines(view)])
        )
    if "help" in questions:
        uses = uses_of_commands(view, in_public=in_public).items()
        rows: list[str] = [
            message("{example} ({use})", example=each, use=use) for each, use in uses
        ]
        answers.append(QuestionAnswered("help", message("Commands"), rows))
    return answers


def uses_of_commands(view: ThreadView, *, in_public: bool = False) -> dict[str, str]:
    """An example of each command that the visitor may use, with what it does."""
    commands = commands_for(view.rules, narrator=view.is_narrator)
    uses: dict[str, str] = {}
    for each in (each for each in commands if each.in_public or not in_public):
        confirmed = message("{command} confirm", command=each.example)
        uses[confirmed if in_public and each.is_final else each.example] = each.help
    if in_public and view.is_narrator:
        uses[message("/chapter address")] = message("go on in a new topic")
    uses[message("/status")] = message("who owes what")
    uses[message("/help")] = message("this list")
    if view.is_narrator:
        uses[message("/for Ada /pass")] = message("move for a seat")
    return uses
