"""Why a topic cannot be read, as the narrator is told it."""

from typing import Literal

from pbp.messages import message

Fault = Literal[
    "down", "slow", "large", "gone", "changed", "unknown", "login", "captcha", "robots", "private"
]

SENTENCES: dict[str, str] = {
    "down": message("The forum does not answer."),
    "slow": message("The forum takes too long to answer."),
    "large": message("The forum's page is too large to read."),
    "gone": message("The forum has nothing at this address. The topic may have moved."),
    "changed": message(
        "Many known posts are no longer there. If the topic was split or moved, "
        "remove it here and add it again."
    ),
    "unknown": message(
        "pbp cannot find the topic's posts. The board may be closed for now, or have a new design."
    ),
    "login": message("The forum asks for a login."),
    "captcha": message("The forum asks for a captcha."),
    "robots": message("The forum asks programs not to read this page."),
    "private": message("The address does not lead to a public web page."),
}
