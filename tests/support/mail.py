"""A real SMTP server on loopback."""

import threading
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from blogagent.models import Subscriber
from blogagent.schemas.site import SiteUpdate
from blogagent.services.changes import change
from blogagent.services.site import settings as site_settings
from tests.support.ports import reserve_port
from tests.support.server import until

ADDRESS = "https://blog.example.com"
SENDER = "news@blog.example.com"


class Smtp:
    """A context manager that keeps what it is sent. `options` are aiosmtpd's."""

    def __init__(self, **options):
        self.received = []  # envelopes
        self.replies = {}  # by address, of a sender too: the replies to give, one each time, before accepting
        self.on_data = lambda envelope: None  # may give a refusal
        self.hang_up_at = None  # the number of a mail that is kept, but not answered
        self.port = reserve_port(self)
        self.url = f"smtp://127.0.0.1:{self.port}"
        self._held_at, self._released = None, threading.Event()
        self._options, self._controller = options, None

    def __enter__(self):
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="mail.test", ready_timeout=60, **self._options
        )
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._released.set()
        if self._controller:
            self._controller.stop()
            self._controller = None

    @property
    def settings(self):
        return {"smtp_url": self.url, "mail_from": SENDER}

    @property
    def environment(self):
        return {f"BLOGAGENT_{name.upper()}": value for name, value in self.settings.items()}

    @property
    def recipients(self):
        return [address for envelope in self.received for address in envelope.rcpt_tos]

    @property
    def mails(self):
        return [message_from_bytes(each.content, policy=policy.default) for each in self.received]

    def wait_for(self, count=1):
        """The mails, once there are that many."""
        until(lambda: len(self.received) >= count, 60)
        return self.mails

    def hold_at(self, count):
        """That mail is kept but not answered until the event that this returns is set."""
        self._held_at = count
        return self._released

    async def handle_MAIL(self, server, session, envelope, address, options):
        if replies := self.replies.get(address):
            return replies.pop(0)
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if replies := self.replies.get(address):
            return replies.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(envelope)
        if len(self.received) == self._held_at:
            self._released.wait(120)
        if len(self.received) == self.hang_up_at:
            server.transport.close()
        if refusal := self.on_data(envelope):
            self.received.remove(envelope)
        return refusal or "250 OK"


def text_of(mail, kind="plain"):
    return mail.get_body((kind,)).get_content().replace("\r\n", "\n")


def make_ready(blog, readers=3):
    """Gives the blog an address, and subscribers from r0@example.com on."""
    blog.write(site_settings.update_site, blog.owner, SiteUpdate(address=ADDRESS))
    with change(blog.db, blog.owner) as write:
        write.session.add_all(Subscriber(email=reader(n), status="subscribed") for n in range(readers))


def reader(number):
    return f"r{number}@example.com"


def send(client, post):
    """Asks and approves. Gives the mailing's address."""
    preview = client.post(f"/api/posts/{post.id}/send").raise_for_status().json()
    client.post(f"/api/changes/{preview['id']}/approve").raise_for_status()
    return f"/api/mailings/{preview['rows'][0]['id']}"


def ended(client, mailing):
    """The mailing, once it and its job have ended."""

    def look():
        found = client.get(mailing).json()
        is_over = found["status"] in ("sent", "stopped")
        return is_over and client.get(f"/api/jobs/{found['job_id']}").json()["finished_at"]

    until(look, 60)
    return client.get(mailing).json()
