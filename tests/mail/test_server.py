import ssl
from contextlib import closing

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from blogagent import mail_settings
from blogagent.errors import Conflict, Invalid
from blogagent.services.mail.setup import Setup
from blogagent.services.mail.smtp import Connection
from blogagent.services.mail.trials import Trial
from blogagent.settings import load_settings
from tests.support.mail import SENDER, Smtp

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    def certificate(host="127.0.0.1", trusted=True):
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(host).configure_cert(context)
        (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        return context

    return certificate


@pytest.fixture
def logins():
    return []


@pytest.fixture
def guarded(logins):
    def check(server, session, envelope, mechanism, given):
        logins.append(given.password)
        return AuthResult(success=given.password == b"p@ss/word", handled=False)

    return lambda **options: Smtp(authenticator=check, auth_required=True, auth_require_tls=False, **options)


def setup_for(server, url="smtp://me:p@ss%2Fword@{}"):
    url = url.format(f"127.0.0.1:{server.port}")
    return Setup(mail_settings.read_server(url), mail_settings.read_sender(SENDER), None)


def try_(*where):
    return Trial(setup_for(*where), "ann@example.com", "Hello", "Hello").send()


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
class TestEncrypted:
    def test_it_logs_in_and_sends(self, guarded, certificate, scheme, option):
        with guarded(**{option: certificate()}) as server:
            try_(server, scheme + "://me:p@ss%2Fword@{}")
            with pytest.raises(Conflict, match="refused the login") as refusal:
                try_(server, scheme + "://me:hunter2@{}")
        assert len(server.received) == 1 and "hunter2" not in str(refusal.value)

    @pytest.mark.parametrize("flaw", [{"trusted": False}, {"host": "mail.example.com"}])
    def test_a_bad_certificate_is_told_nothing(self, guarded, certificate, logins, scheme, option, flaw):
        with guarded(**{option: certificate(**flaw)}) as server, pytest.raises(Conflict, match="not trusted"):
            try_(server, scheme + "://me:p@ss%2Fword@{}")
        assert not logins and not server.received


def test_nothing_goes_in_clear_beyond_loopback_unless_asked_for(guarded, logins, monkeypatch):
    monkeypatch.setattr(mail_settings, "_is_loopback", lambda host: False)
    with guarded() as server:
        with pytest.raises(Conflict, match="offers no encryption"):
            try_(server)
        assert not logins and not server.received
        try_(server, "smtp://me:p@ss%2Fword@{}?tls=off")
    assert len(server.received) == 1


def test_only_loopback_may_do_without_encryption():
    hosts = ["localhost", "127.0.0.1", "[::1]", "10.0.0.1", "localhost.example.com", "127.0.0.1.example.com"]
    needs = [mail_settings.read_server(f"smtp://{host}").tls == "required" for host in hosts]
    assert needs == [False] * 3 + [True] * 3


def test_common_mistakes_are_explained(guarded):
    with guarded() as server:
        with pytest.raises(Conflict, match="Port 465 takes smtps"):
            try_(server, "smtps://{}")
        with pytest.raises(Conflict, match="refused the login"):
            try_(server, "smtp://{}")
    with pytest.raises(Conflict, match="could not be reached: Connection refused"):
        try_(server)
    with Smtp() as server, pytest.raises(Conflict, match="offers no login"):
        try_(server)


def test_a_connection_that_the_server_ended_is_made_again():
    server = Smtp()
    with closing(Connection(setup_for(server, "smtp://{}"))) as connection:
        for _ in range(2):
            with server:
                assert connection.send("ann@example.com", b"Subject: Hi\r\n\r\nHi").outcome == "sent"


@pytest.mark.parametrize(
    ("url", "sender", "told"),
    [
        ("http://me:hunter2@example.com:25", SENDER, "BLOGAGENT_SMTP_URL.*use smtp://"),
        ("smtp://me:hunter2/x@example.com", SENDER, "%2F"),
        ("smtp://me:hunter2@example.com?tls=no", SENDER, "only option"),
        ("smtp://me:hunter2@example.com", "", "BLOGAGENT_MAIL_FROM"),
        ("smtp://me:hunter2@example.com", "a@example.com\nBcc: b@example.com", "BLOGAGENT_MAIL_FROM"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(monkeypatch, tmp_path, url, sender, told):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BLOGAGENT_SMTP_URL", url)
    monkeypatch.setenv("BLOGAGENT_MAIL_FROM", sender)
    with pytest.raises(Invalid, match=told) as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)
