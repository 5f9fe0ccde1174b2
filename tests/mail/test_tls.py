"""An ordinary mailbox: encrypted, behind a password, and with a certificate that must hold."""

import ssl
from contextlib import closing
from dataclasses import replace

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from pbp.mail.incoming.imap_polling import mailbox
from pbp.mail.outgoing.transport import Transport
from pbp.service.errors import NoServer
from pbp.settings import Settings
from tests.support import programs

MAIL = b"Subject: Your move\r\n\r\nDraw.\r\n"


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """A file with a key and a trusted certificate, for 127.0.0.1 and no other name."""
    authority, file = trustme.CA(), tmp_path / "server.pem"
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(file)
    return file


def send(folder, url):
    with closing(Transport(replace(Settings(folder), smtp_url=url))) as transport:
        transport.send("ada@example.org", MAIL)


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize("scheme", ["smtps", "smtp+starttls"])
def test_mail_is_sent_only_with_the_right_password_and_certificate(tmp_path, certificate, scheme):
    def authenticator(*given):
        return AuthResult(success=given[-1] == (b"table@example.org", b"a/b#c"), handled=False)

    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate)
    implicit = {"ssl_context": tls, "auth_require_tls": False}
    options = implicit if scheme == "smtps" else {"tls_context": tls, "require_starttls": True}
    with programs.smtp(authenticator=authenticator, auth_required=True, **options) as server:
        url = f"{scheme}://table%40example.org:a%2Fb%23c@127.0.0.1:{server.port}"
        with pytest.raises(NoServer, match="535"):
            send(tmp_path, url.replace("%23c", ""))
        with pytest.raises(NoServer, match="Hostname mismatch"):
            send(tmp_path, url.replace("127.0.0.1", "localhost"))
        send(tmp_path, url)
    assert server.raw == [MAIL]


def test_nothing_is_sent_to_a_server_that_will_not_start_tls(tmp_path, smtp):
    with pytest.raises(NoServer, match="STARTTLS"):
        send(tmp_path, smtp.url.replace("smtp", "smtp+starttls"))
    assert not smtp.raw


@pytest.mark.parametrize("scheme", ["imaps", "imap+starttls"])
def test_a_mailbox_is_read_only_with_the_right_certificate(certificate, scheme):
    with programs.dovecot(certificate, implicit=scheme == "imaps") as (plain, _, _):
        url = plain.replace("imap", scheme)
        with mailbox(url) as imap:
            imap.append("INBOX", MAIL)
            assert imap.search(["UNSEEN"]) == [1]
        elsewhere = mailbox(url.replace("127.0.0.1", "localhost"))
        with pytest.raises(NoServer, match="Hostname mismatch"), elsewhere:
            pass
