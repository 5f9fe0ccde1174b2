"""The `demo` command, which serves a throwaway game in mid-scene."""

import tempfile
from pathlib import Path
from typing import Any

import click

from pbp.cli.opening_the_host import opened
from pbp.cli.serving import host_option, listen, port_option, run
from pbp.service import credentials
from pbp.service.host import Host
from pbp.service.members import threads
from pbp.service.play import moves
from pbp.settings import Settings

_HIVE = [
    *("River Pilot", "Patient", "Sharp-eyed", "Stubborn", "", "", ""),
    *("Knots", "Read the Water", "Haggle", "Swim"),
]
_OPENING = (
    "The ferry noses into the fog with its lamp shuttered. Somewhere ahead, the toll chain "
    "is being hauled out of the river, link by dripping link."
)


def stage(host: Host) -> tuple[str, str]:
    """Set up the demo game, and give the narrator's token and a player's."""
    _, narrators = threads.start(host, {"title": "The Night Ferry", "narrator": "Mara"})
    mara = credentials.identify(host, narrators)
    (ines, invite), (tobit, _) = threads.add_seats(host, mara, ["Ines", "Tobit"])
    _, players = threads.accept(host, invite)
    sheet = {
        "concept": "A pilot who knows every sandbank",
        "risks_for": "Her passengers",
        "hive": _HIVE,
    }
    moves.act(host, credentials.identify(host, players), {"action": "hero", **sheet})
    script: list[dict[str, Any]] = [
        {"action": "set_scene", "title": "The toll chain", "pace_hours": 48},
        {"action": "challenge", "name": "The toll keepers", "difficulty": 4, "danger": 3},
        {"action": "goal", "name": "Slip past the toll", "base": 3},
        {"action": "post", "text": _OPENING},
        {"action": "turn"},
        {"action": "call", "seat": tobit, "goal": "keep the goats quiet", "difficulty": 2},
        {"action": "draw", "for": tobit, "traits": ["Herdsman", "Gentle"], "count": 2},
        {
            "action": "call",
            "seat": ines,
            "goal": "find the gap in the chain",
            "challenge": "The toll",
        },
    ]
    for move in script:
        moves.act(host, mara, move)
    return narrators, players


@click.command()
@host_option
@port_option
def demo(address: str, port: int) -> None:
    """Start a throwaway game, and print a narrator's and a player's link."""
    listener, url = listen(address, port)
    with listener, tempfile.TemporaryDirectory(prefix="pbp-demo-") as folder:
        settings = Settings(Path(folder), base_url=url, backups_kept=0, cookie_name="pbp-demo")
        with opened(settings, existing=False) as host:
            narrator, player = stage(host)
            links = f"Narrator: {url}/k/{narrator}", f"Player:   {url}/k/{player}"
            run(host, listener, *links, "Ctrl-C stops it, and nothing is kept.")
