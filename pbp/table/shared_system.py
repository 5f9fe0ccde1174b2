"""Bundling the actions and commands that every game has, as a system of their own."""

from pbp.messages import message
from pbp.table import shared_offers
from pbp.table.actions import facts, forum, turns
from pbp.table.actions.calls import Withdraw
from pbp.table.actions.mended_posts import Mend
from pbp.table.actions.scenes import CloseScene, OpenScene, SetScene
from pbp.table.actions.seats import AddSeat, Away, Invite, Leave, Rename
from pbp.table.actions.secret_rolls import Hidden, Hide, Show, Shown
from pbp.table.actions.spoilt_draws import Spoil
from pbp.table.actions.strikes import Strike
from pbp.table.actions.thread import NewKey, Open, Restored, SetOptions, SetStatus
from pbp.table.commands.shared import COMMANDS
from pbp.table.lines import Lines
from pbp.table.system import System

CORE = System(
    name="table",
    title=message("The table"),
    templates="table",
    actions=(
        *(Open, SetOptions, SetStatus, NewKey, Restored),
        *(AddSeat, Invite, Rename, Leave, Away),
        *(OpenScene, SetScene, CloseScene),
        *(turns.StartTurn, turns.AddPost, turns.Pass, turns.TickOff, turns.Deadline),
        *(Withdraw, Strike, Hide, Hidden, Show, Shown, Spoil, Mend),
        *(forum.Watch, forum.SeePost, forum.NotYet, forum.Waive),
    ),
    commands=COMMANDS,
    owed=lambda table: (*forum.owed(table), *turns.owed(table)),
    dismiss=forum.dismiss,
    offers=shared_offers.offers,
    steps=shared_offers.steps,
    owed_form=shared_offers.owed_form,
    lines=Lines("table", facts=facts),
    events=("pause", "resume", "end", "leave", "hidden", "key", "restored"),
    entry_kinds={message("calls"): ("call",), message("turns"): ("turn", "pass")},
)
