"""The tools on the narrator's Desk page. Only one is open at a time, to keep the page light."""

from collections.abc import Iterable
from dataclasses import dataclass

from pbp.table import Offer, System


@dataclass(frozen=True)
class Tool:
    system: System
    offer: Offer

    @property
    def key(self) -> str:
        return f"{self.system.name}.{self.offer.key}"


@dataclass(frozen=True)
class Desk:
    # The tools, by the heading of their group.
    groups: dict[str, list[Tool]]
    open: Tool | None


def desk_of(offers: Iterable[tuple[System, Offer]], wanted: str) -> Desk:
    tools = [Tool(system, offer) for system, offer in offers if offer.group]
    groups: dict[str, list[Tool]] = {}
    for tool in tools:
        groups.setdefault(tool.offer.group, []).append(tool)
    has_form = (tool for tool in tools if tool.offer.action is None and tool.offer.sheet is None)
    return Desk(groups, next((tool for tool in has_form if tool.key == wanted), None))
