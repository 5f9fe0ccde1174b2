"""The address of a game's chat room, and which addresses this host allows."""

from urllib.parse import urlsplit

from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.settings import Settings
from pbp.table import Malformed


def webhook_allowed(settings: Settings, url: str) -> bool:
    """Whether the operator allows this webhook. It must be https, unless listed with http://."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    listed = {each.strip().lower() for each in settings.webhook_hosts.split(",") if each.strip()}
    origins = {each if "://" in each else f"https://{each}" for each in listed}
    plain = url.isascii() and url.isprintable() and " " not in url and len(url) < 500
    return plain and f"{parts.scheme}://{parts.netloc}".lower() in origins


def set_webhook(host: Host, visitor: Visitor, url: str) -> None:
    visitor.require_narrator()
    if (url := url.strip()) and not webhook_allowed(host.settings, url):
        if not (allowed := host.settings.webhook_hosts):
            raise Malformed("This host sends webhooks only to these places: none.")
        raise Malformed("This host sends webhooks only to these places: {places}.", places=allowed)
    with sit(host, visitor.thread_id) as sitting:
        sitting.thread.webhook, sitting.thread.webhook_fault = url, ""
