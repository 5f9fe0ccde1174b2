"""Checking a post from the command line."""

import json
import sys
import time
from contextlib import closing
from typing import Any, BinaryIO

import click

from pbp.posts.check import check
from pbp.posts.decoding import MAX_PASTE, TooMuch, text_of
from pbp.posts.record import Pins, thread_named
from pbp.receipts.pins import Pin
from pbp.receipts.signing import Damaged
from pbp.settings import Settings, SetupError


def _pins(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> tuple[Pin, ...]:
    try:
        return tuple(map(Pin.read, given))
    except Damaged as damage:
        raise click.BadParameter(str(damage)) from None


key_option = click.option(
    "--key",
    "pins",
    metavar="HEX",
    multiple=True,
    callback=_pins,
    help="A public key or an opening receipt to trust.",
)


@click.command()
@click.argument("file", type=click.File("rb"))
@key_option
@click.option("--server", metavar="URL", help="Ask this host, which has the ledger.")
@click.option("--thread", metavar="ID", default="", help="The thread that the post should be from.")
@click.option("--complete", is_flag=True, help="Fail also if an earlier draw was never posted.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def verify(
    file: BinaryIO,
    pins: tuple[Pin, ...],
    server: str | None,
    thread: str,
    complete: bool,
    as_json: bool,
) -> None:
    """Check the draws in a post or a page. With no --key or --server, ask this installation."""
    if pins and server:
        raise click.UsageError("Give --key to check offline, or --server, but not both.")
    try:
        paste, named = file.read(MAX_PASTE + 1), thread_named(thread)
        if pins:
            record = Pins(pins)
            report = check(
                paste, record, now=int(time.time()), thread=named or record.thread
            ).as_json()
        else:
            report = _ask(server, text_of(paste), named) if server else _look_up(paste, named)
    except (TooMuch, Damaged, SetupError) as error:
        raise click.UsageError(str(error)) from None
    click.echo(json.dumps(report, indent=2) if as_json else "\n".join(_report(report, complete)))
    sys.exit(0 if report["complete" if complete else "ok"] else 1)


def _look_up(paste: bytes, thread: bytes | None) -> dict[str, Any]:
    settings = Settings.load()
    if not settings.is_installed:
        raise SetupError(
            "Say whom to trust: --key with the thread's key, or --server with its host."
        )
    from pbp.service.reading.checking import Ledgers
    from pbp.store.database import Database, Unavailable

    try:
        with closing(Database(settings.database)) as database, database.reading() as session:
            return check(
                paste, Ledgers(session, None), now=int(time.time()), thread=thread
            ).as_json()
    except Unavailable as error:
        raise SetupError(f"The database cannot be read: {error}.") from None


def _ask(server: str, text: str, thread: bytes | None) -> dict[str, Any]:
    from pbp import outgoing

    if not server.startswith(("http://", "https://")):
        raise SetupError("--server is an address that begins with https:// or http://.")
    body = json.dumps({"text": text, "thread": thread and thread.hex()}).encode()
    try:
        answer = outgoing.request(
            f"{server.rstrip('/')}/api/v1/verify",
            body=body,
            headers={"Content-Type": "application/json"},
            private_hosts=None,
            seconds=60,
            most_bytes=6 * MAX_PASTE,
        )
        if answer.status != 200:
            said = answer.headers.get("Location") or answer.body[:500].decode(errors="replace")
            raise SetupError(f"{server} refused ({answer.status}): {said}")
        report: dict[str, Any] = json.loads(answer.body)
    except (outgoing.Unreachable, ValueError) as error:
        raise SetupError(f"{server} gave no report: {error}.") from None
    return report


def _report(report: dict[str, Any], complete: bool) -> list[str]:
    lines = [f"{report['headline']}."]
    for finding in report["findings"]:
        words = finding["line"] or finding["posted"] or finding["code"] or ""
        lines.append(f"{finding['verdict']:<13}{words}")
        if finding["verdict"] == "altered" and finding["posted"]:
            lines.append(f"{'  posted as':<13}{finding['posted']}")
        lines += [f"{'':<13}{note}" for note in finding["notes"]]
    if report["missing"]:
        lines.append(f"Never posted: {', '.join(map(str, report['missing']))}")
    if complete and report["ok"] and not (report["complete"] or report["missing"]):
        lines.append("--complete needs --thread, and a host that has its ledger.")
    return lines + list(report["notes"])
