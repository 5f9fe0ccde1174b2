"""A backup of games that are under way, for a later release to restore and play on."""

import json
import os
import subprocess
import sys

from tests.recording.end_of_the_world import cast, fill_track
from tests.recording.faulty_dice import FORGED_GOAL
from tests.recording.not_the_end import TRAITS, draw
from tests.recording.stage import BASE, CY, DI, FIVE, Staged, scratch_host, service
from tests.recording.unreadable import LONG_LABEL
from tests.support.game import ADA, BO, HIVE, LOTHAR, MARA
from tests.support.post import confirm


def answered_call(game):
    game.narrate("turn")
    call = game.narrate("call", seat=LOTHAR, dice="d20+2", goal="perception")
    return {"entries": {"call": call, "answer": game.move(LOTHAR, "roll")}}


def forged_goals(game):
    call = game.narrate("call", seat=LOTHAR, dice="d20", goal=FORGED_GOAL)
    hidden = game.narrate("hide", dice="d20", goal=FORGED_GOAL)
    return {"entries": {"open_call": call, "hidden_roll": hidden}, "goal": FORGED_GOAL}


def unreadable_roll(game):
    entries = {
        "unreadable_roll": game.move(LOTHAR, "roll", dice=LONG_LABEL),
        "later_roll": game.move(ADA, "roll", dice="d6"),
        "unreadable_hidden_roll": game.narrate("hide", dice=LONG_LABEL),
    }
    return {"entries": entries}


def links_in_prose(game):
    """Every link still works when the backup is made."""
    invite = game.invite(DI)
    game.tokens[DI] = None
    feed = service("new_feed")(game.host, member_id=game.visitor(BO).member_id)
    private = [f"{BASE}/k/{token}" for token in game.tokens[:DI]]
    wrapped = f"{private[ADA][:-14]}\n{private[ADA][-14:]}"
    posts = {
        "private_link": (LOTHAR, {"text": f"He waits.\n\n{private[LOTHAR]}\n\nThen he goes."}),
        "wrapped_private_link": (ADA, {"text": f"She runs.\n\n{wrapped}\n\nThen she hides."}),
        "invite": (MARA, {"text": f"Join us at {BASE}/i/{invite} tonight."}),
        "feed_link": (BO, {"text": f"I follow it at {BASE}/feed/{feed}.atom these days."}),
        "link_field": (CY, {"text": "My post is on the forum.", "link": private[CY]}),
        "harmless": (LOTHAR, {"text": "The map is at https://forum.example.test/t/12 now."}),
    }
    return {
        "entries": {name: game.move(seat, "post", **post) for name, (seat, post) in posts.items()},
        "leaked": {
            "private_link": game.tokens[LOTHAR],
            "wrapped_private_link": game.tokens[ADA],
            "invite": invite,
            "feed_link": feed,
            "link_field": game.tokens[CY],
        },
    }


def not_the_end(game):
    game.move(LOTHAR, "hero", hive=HIVE)
    game.narrate("goal", name="Escape", base=4)
    game.narrate("turn")
    entries = {"spent_draw": draw(game, ADA, 1, 2)}
    game.move(ADA, "spend", outcome=1, scene=1, misfortune=1)
    call = game.narrate("call", seat=LOTHAR, difficulty=4, danger=3, goal="catch the fugitive")
    entries["unspent_draw"] = draw(game, LOTHAR, 2, 1, call=call)
    entries["group_call"] = game.narrate("call", seats=[ADA, BO], group=True, difficulty=3)
    entries["contest_call"] = game.narrate("contest", seats=[CY, DI], goal="reach the boat")
    entries["fixed_bag"] = game.move(CY, "draw", traits=TRAITS, count=2)
    return {"entries": entries}


def end_of_the_world(game):
    cast(game, "Guards", "Hound")
    game.narrate("range", character="Guards", band="medium")
    entries = {"round": game.narrate("conflict")}
    entries["attack"] = game.move(
        LOTHAR, "roll", "hitting|a hit", target="Guards", weapon="Blaster"
    )
    entries["open_call"] = game.narrate("call", seat=ADA, target="Guards", difficulty=1)
    entries["opposed_call"] = game.narrate("opposed", characters=["Cy", "Di", "Hound"])
    entries["fixed_pool"] = game.move(CY, "roll", positive=2)
    fill_track(game, "Bo")
    return {"entries": entries}


GAMES = {
    answered_call: "dice",
    forged_goals: "dice",
    unreadable_roll: "dice",
    links_in_prose: "dice",
    not_the_end: "not-the-end",
    end_of_the_world: "end-of-the-world",
}


def record(folder):
    threads = {}
    with scratch_host("mid-game") as host:
        for play, system in GAMES.items():
            game = Staged(host, system, FIVE, title=play.__name__.replace("_", " ").capitalize())
            confirm(game, LOTHAR, "lothar@example.test")
            notes = play(game)
            threads[play.__name__] = {
                "id": game.id,
                "system": system,
                "tokens": game.tokens,
                "next_serial": game.table.next_serial,
                **notes,
                "owed": [[item.seat, item.what, item.text] for item in game.owed_items],
            }
        backup = folder / "mid-game.zip"
        backup.unlink(missing_ok=True)
        environment = {name: v for name, v in os.environ.items() if not name.startswith("PBP_")}
        environment["PBP_INSTANCE"] = str(host.settings.instance)
        subprocess.run([sys.executable, "-m", "pbp", "backup", backup], env=environment, check=True)
        kept = {"base_url": BASE, "time": host.now, "seats": ["Mara", *FIVE], "threads": threads}
    (folder / "mid-game.json").write_text(json.dumps(kept, indent=1) + "\n")
