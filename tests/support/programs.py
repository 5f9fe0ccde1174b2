"""Real servers, each started on loopback in a folder of its own."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from email import message_from_bytes, policy
from itertools import count
from pathlib import Path

import psycopg
import pytest
from aiosmtpd.controller import Controller

PBP = [sys.executable, "-m", "pbp"]
_ELSEWHERE = ["/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]


def need(*names):
    path = os.pathsep.join([os.environ["PATH"], *_ELSEWHERE])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, psycopg.OperationalError):
            if found := holds():
                return found
        time.sleep(0.03)
    raise TimeoutError("it never came to hold")


def wait_for_port(port):
    wait_until(lambda: socket.create_connection(("127.0.0.1", port)).close() is None)


def environment(settings):
    given = {f"PBP_{name.upper()}": str(value) for name, value in vars(settings).items()}
    return os.environ | given


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _folder():
    """Neither server keeps its data as root."""
    pwd = pytest.importorskip("pwd")
    user = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    with tempfile.TemporaryDirectory(prefix="pbp-", ignore_cleanup_errors=True) as folder:
        os.chown(folder, user.pw_uid, user.pw_gid)
        yield Path(folder), user


@contextmanager
def postgres():
    """Gives a function that makes an empty database and gives its URL."""
    initdb, server, port, numbers = need("initdb"), need("postgres"), free_port(), count()
    url = f"postgresql://pbp@127.0.0.1:{port}"
    with _folder() as (folder, user):
        options = {"user": user.pw_uid, "cwd": folder, "stdout": subprocess.DEVNULL}
        initial = ["-U", "pbp", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, "-D", "data", *initial], check=True, **options)
        command = [server, "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(port), "-k", folder]
        with running(command, stderr=subprocess.DEVNULL, **options) as process:
            with wait_until(lambda: psycopg.connect(f"{url}/postgres", autocommit=True)) as admin:

                def new_database():
                    name = f"test{next(numbers)}"
                    admin.execute(f"CREATE DATABASE {name}")
                    return f"{url}/{name}"

                yield new_database
            process.send_signal(2)


_DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
listen = 127.0.0.1
protocols = imap lmtp
{tls}
disable_plaintext_auth = no
auth_username_format = %Ln
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:{folder}/%n
{users}
passdb {{
  driver = static
  args = password=secret
}}
userdb {{
  driver = static
  args = uid={user.pw_uid} gid={user.pw_gid} home={folder}/%n
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {imap}
    ssl = {implicit}
  }}
  inet_listener imaps {{
    port = 0
  }}
}}
service lmtp {{
  inet_listener lmtp {{
    address = 127.0.0.1
    port = {lmtp}
  }}
}}
"""


@contextmanager
def dovecot(certificate=None, implicit=False):
    """Gives the IMAP URL, the LMTP port, and the mailbox's folder.

    With a certificate's file it speaks TLS: at once if `implicit`, and otherwise after STARTTLS.
    """
    program, imap, lmtp = need("dovecot"), free_port(), free_port()
    with _folder() as (folder, user):
        folder.chmod(0o755)
        users = ""
        if os.geteuid():
            grp = pytest.importorskip("grp")
            users = f"default_login_user = {user.pw_name}\ndefault_internal_user = {user.pw_name}\n"
            users += f"default_internal_group = {grp.getgrgid(user.pw_gid).gr_name}"
        config = folder / "dovecot.conf"
        tls = f"ssl_cert = <{certificate}\nssl_key = <{certificate}" if certificate else "ssl = no"
        ports = {"imap": imap, "lmtp": lmtp, "implicit": "yes" if implicit else "no"}
        config.write_text(_DOVECOT.format(folder=folder, user=user, users=users, tls=tls, **ports))
        with running([program, "-F", "-c", config]):
            wait_for_port(imap)
            yield f"imap://pbp:secret@127.0.0.1:{imap}", lmtp, folder / "pbp"


class Smtp:
    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.raw = []
        # What the server says to an address, if it does not take it.
        self.refuses = {}
        # What it says to every message, if it takes none.
        self.refuses_data = ""
        # Called with the recipient and the message, to pass it on.
        self.relay = lambda to, raw: None

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refuses:
            envelope.rcpt_tos.append(address)
        return self.refuses.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if self.refuses_data:
            return self.refuses_data
        self.raw.append(envelope.content)
        self.relay(envelope.rcpt_tos[0], envelope.content)
        return "250 OK"

    def take(self):
        taken, self.raw = self.raw, []
        return [message_from_bytes(raw, policy=policy.default) for raw in taken]


@contextmanager
def smtp(**options):
    handler = Smtp()
    controller = Controller(
        handler, "127.0.0.1", handler.port, ready_timeout=30, server_hostname="test", **options
    )
    controller.start()
    try:
        yield handler
    finally:
        controller.stop()
