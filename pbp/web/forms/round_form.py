"""Reading the narrator's round form, whose steps each become a move."""

from collections.abc import Iterator
from typing import Any

from flask import request
from werkzeug.datastructures import MultiDict

from pbp.service.play.rounds import Asked
from pbp.table import Malformed
from pbp.table.rules import Rules
from pbp.web.forms.fields import request_from
from pbp.web.forms.state import Forms, flattened
from pbp.web.pages.narrator_round import Round


def steps_from(round_: Round, drawn: Forms, rules: Rules) -> Iterator[Asked]:
    """Turn the round's chosen steps into requests. `drawn` tells which fields were changed."""
    for placed in round_.steps:
        step, prefix = placed.step, placed.prefix
        box = f"{prefix}_do"
        is_filled = any(name.startswith(prefix) and name != box for name in drawn.changed)
        is_wanted = is_filled if step.ticked is None else box in request.form
        if is_filled and not is_wanted:
            raise Malformed(
                "“{step}” is filled in, but not ticked. Tick it, or put it back as it was.",
                step=step.text,
            )
        if is_wanted:
            fields: MultiDict[str, Any] = MultiDict((n, str(v)) for n, v in flattened(step.action))
            for name, values in request.form.lists():
                if name.startswith(prefix):
                    fields.setlist(name.removeprefix(prefix), values)
            changed = [n.removeprefix(prefix) for n in drawn.changed if n.startswith(prefix)]
            yield Asked(step.text, request_from(fields, rules, changed=changed))
