"""Turning a mailbox, its password and its servers, as a person gives them, into settings."""

from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from pbp.settings import SetupError

# By the domains of its addresses: the server that sends, and the one that receives.
_SERVERS = {
    ("gmail.com", "googlemail.com"): ("smtp.gmail.com:465", "imap.gmail.com"),
    ("fastmail.com", "fastmail.fm"): ("smtp.fastmail.com:465", "imap.fastmail.com"),
    ("mailbox.org",): ("smtp.mailbox.org:465", "imap.mailbox.org"),
    ("posteo.de", "posteo.net", "posteo.eu", "posteo.org"): ("posteo.de:465", "posteo.de"),
    # It has no plus addresses, so replies could not be told apart.
    ("yahoo.com", "yahoo.it", "ymail.com"): ("smtp.mail.yahoo.com:465", "none"),
}
_NO_PASSWORDS = ("outlook.com", "hotmail.com", "live.com", "proton.me", "tuta.com")
NONE = "none"


@dataclass(frozen=True)
class Mailbox:
    address: str
    login: str
    password: str
    # Each a name with any port, or a URL with no password. The second may be `NONE`.
    smtp: str
    imap: str

    @classmethod
    def usual(cls, address: str) -> "Mailbox":
        """Give what can be known from an address alone."""
        domain = address.rpartition("@")[2]
        known = next((each for domains, each in _SERVERS.items() if domain in domains), ("", ""))
        return cls(address, address, "", *known)

    @classmethod
    def stored(cls, address: str, smtp_url: str, imap_url: str) -> "Mailbox":
        url = urlsplit(smtp_url)
        login, password = unquote(url.username or address), unquote(url.password or "")
        return cls(address, login, password, _server(smtp_url), _server(imap_url) or NONE)

    def settings(self) -> dict[str, str]:
        if not (self.login + self.password).isascii():
            raise SetupError("The password must be plain ASCII. Ask for an app password.")
        has_replies = self.imap.lower() != NONE
        return {
            "mail_from": f"pbp <{self.address}>",
            "reply_address": self.address if has_replies else "",
            "smtp_url": self._url(
                self.smtp, "smtps" if self.smtp.endswith(":465") else "smtp+starttls"
            ),
            "imap_url": self._url(
                self.imap, "imap+starttls" if self.imap.endswith(":143") else "imaps"
            )
            if has_replies
            else "",
        }

    def _url(self, server: str, usual_scheme: str) -> str:
        scheme, _, place = server.strip().rpartition("://")
        account = f"{quote(self.login, safe='')}:{quote(self.password, safe='')}@"
        return f"{scheme or usual_scheme}://{account if self.password else ''}{place}"


def require_a_password_can_work(address: str) -> None:
    if (domain := address.rpartition("@")[2]) in _NO_PASSWORDS:
        raise SetupError(f"{domain} lets no program in by a password. Make a mailbox elsewhere.")


def _server(url: str) -> str:
    scheme, _, rest = url.partition("://")
    return url and f"{scheme}://{rest.rpartition('@')[2]}"
