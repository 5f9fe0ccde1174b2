"""The game's own words, as messages that fill a place in other messages."""

from pbp.messages import message

CATEGORY = {
    "physical": message("physical"),
    "mental": message("mental"),
    "social": message("social"),
}
BAND = {
    "engaged": message("engaged"),
    "short": message("short"),
    "medium": message("medium"),
    "long": message("long"),
    "extreme": message("extreme"),
}
