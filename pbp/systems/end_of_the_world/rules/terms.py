"""The translatable names of the three categories and the five range bands."""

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
