"""Writing a host's settings from a few plain questions, or from flags."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from email.utils import parseaddr
from typing import Any, TypeVar

import click

from pbp.cli.config_file import ConfigFile
from pbp.cli.opening_the_host import plainly
from pbp.mail import delivery_trial
from pbp.mail.providers import NONE, Mailbox, require_a_password_can_work
from pbp.service.errors import NotNow, Rejected
from pbp.service.members import mail_preferences
from pbp.settings import Settings, SetupError, instance_of

Answer = TypeVar("Answer")
Changes = Mapping[str, str | int]
_NO_MAIL = {"smtp_url": "", "imap_url": "", "reply_address": ""}


@click.command()
@click.option("--base-url", help="Where people reach pbp, or none for this computer alone.")
@click.option("--start-code", help="A phrase that is needed to start a game, or none.")
@click.option("--mailbox", metavar="ADDRESS", help="pbp's own mailbox, or none.")
@click.option("--password", help="Its password, as it is. Left out, it is asked for.")
@click.option("--login", help="Its user name, if that is not its address.")
@click.option("--smtp", metavar="SERVER", help="The server that sends, as in smtp.example.org:465.")
@click.option("--imap", metavar="SERVER", help="The server that receives, or none for no replies.")
@click.option("--wait", default=60, type=click.IntRange(0), help="Seconds to wait for the trial.")
def setup(base_url: str | None, start_code: str | None, wait: int, **given: str | None) -> None:
    """Ask a few questions, try the mailbox, and save the settings. Flags change only theirs."""
    file = ConfigFile(instance_of(os.environ) / "config.toml")
    flags = {name: each for name, each in given.items() if each is not None}
    with plainly():
        if base_url is None and start_code is None and not flags:
            _ask(file, wait)
        if base_url is not None:
            _save(file, _reached_at(file, base_url))
        if start_code is not None:
            _save(file, {"start_code": _unless_none(start_code)})
        if flags:
            _save(file, _tried(file, _flagged(file, flags), wait))
    click.echo(f"Saved in {file.path}. Restart pbp if it is running.")


def _ask(file: ConfigFile, wait: int) -> None:
    click.echo("Enter keeps the answer in brackets.")
    question = "At what address will people reach pbp? Say none for this computer alone"
    _save(file, _asked(question, file.get("base_url") or NONE, lambda t: _reached_at(file, t)))
    code = file.get("start_code")
    if click.confirm("May anyone who finds it start a game?", default=not code):
        code = ""
    else:
        code = click.prompt("What phrase must they know?", code or None)
    _save(file, {"start_code": code.strip()})
    box = _stored(file)
    while True:
        box = _ask_for_the_mailbox(box)
        try:
            return _save(file, _tried(file, box, wait))
        except SetupError as trouble:
            click.echo(trouble)
            if not click.confirm("Try again?", default=True):
                raise SetupError("The other answers are saved, and mail is as it was.") from None


def _ask_for_the_mailbox(last: Mailbox | None) -> Mailbox | None:
    question = "Which mailbox, kept for pbp alone, will send reminders? Say none for no mail"
    if not (address := _asked(question, last.address if last else NONE, _address)):
        return None
    box = last if last and last.address == address else Mailbox.usual(address)
    question = "Its password, or app password" + " (Enter keeps it)" * bool(box.password)
    password = click.prompt(question, box.password, hide_input=True, show_default=False)
    if box is not last and box.smtp:
        return replace(box, password=password)
    login = click.prompt("Its user name", box.login or address)
    smtp = click.prompt(
        "Its SMTP server, with any port, as in smtp.example.org:465", box.smtp or None
    )
    imap = click.prompt("Its IMAP server. Say none to take no replies", box.imap or None)
    return Mailbox(address, login.strip(), password, smtp.strip(), imap.strip())


def _asked(question: str, default: str, read: Callable[[str], Answer]) -> Answer:
    while True:
        try:
            return read(click.prompt(question, default))
        except SetupError as trouble:
            click.echo(trouble)


def _flagged(file: ConfigFile, flags: dict[str, str]) -> Mailbox | None:
    box = _stored(file)
    if "mailbox" in flags:
        if not (address := _address(flags.pop("mailbox"))):
            return None
        box = box if box and box.address == address else Mailbox.usual(address)
    if box is None:
        raise SetupError("Say which --mailbox that is for.")
    box = replace(box, **flags)
    if not (box.smtp and box.imap):
        raise SetupError(f"pbp does not know the servers of {box.address}. Give --smtp and --imap.")
    if box.password or "password" in flags:
        return box
    return replace(box, password=click.prompt("The mailbox's password", hide_input=True))


def _stored(file: ConfigFile) -> Mailbox | None:
    address = file.get("reply_address") or parseaddr(file.get("mail_from"))[1]
    if not (address and file.get("smtp_url")):
        return None
    try:
        return Mailbox.stored(address.lower(), file.get("smtp_url"), file.get("imap_url"))
    except ValueError:
        return Mailbox.usual(address)


def _unless_none(typed: str) -> str:
    return "" if typed.strip().lower() == NONE else typed.strip()


def _address(typed: str) -> str:
    try:
        address = _unless_none(typed) and mail_preferences.address(typed)
    except ValueError as flaw:
        raise SetupError(f"“{typed}” is no address: {flaw}") from None
    require_a_password_can_work(address)
    return address


def _reached_at(file: ConfigFile, typed: str) -> Changes:
    url = _unless_none(typed).rstrip("/")
    try:
        Settings(file.path.parent, base_url=url)
    except SetupError:
        raise SetupError("Write all of the address, as in https://pbp.example.org") from None
    # pbp speaks no https itself, so a web server stands in front.
    is_proxied = url.startswith("https:") and not file.get("proxies")
    return {"base_url": url, "proxies": 1} if is_proxied else {"base_url": url}


def _tried(file: ConfigFile, box: Mailbox | None, wait: int) -> Changes:
    """Give a mailbox's settings, once a mail has gone out by them and come back."""
    if box is None:
        click.echo("pbp will send no reminders.")
        return _NO_MAIL
    new: dict[str, Any] = box.settings()
    try:
        settings = Settings(file.path.parent, **new)
    except SetupError:
        raise SetupError(
            "Write a server as its name and any port, as in smtp.example.org:465."
        ) from None
    click.echo("Sending a trial mail to the mailbox itself…")
    try:
        if settings.imap_url:
            delivery_trial.require_short_enough(settings)
            delivery_trial.round_trip(settings, int(time.time()), wait)
        else:
            delivery_trial.send_trial(settings, box.address, "pbp can send mail", int(time.time()))
    except (NotNow, Rejected) as error:
        raise SetupError(
            f"The trial failed: {error}. Check the servers, and that IMAP is switched on. "
            "Many providers need an app password."
        ) from None
    click.echo("It came back." if settings.imap_url else "It was sent. pbp will take no replies.")
    is_same_sender = parseaddr(file.get("mail_from"))[1].lower() == box.address
    return new | {"mail_from": file.get("mail_from")} if is_same_sender else new


def _save(file: ConfigFile, changed: Changes) -> None:
    file.save(changed)
    for name in (f"PBP_{each.upper()}" for each in changed):
        if os.environ.get(name):
            click.echo(f"{name} is set in the environment, and wins over the file. Unset it.")
