"""The model and the mail server. Both outlive every kill, and keep only what the checks need."""

import re
from collections import Counter, deque
from email.parser import BytesHeaderParser

from tests.production.harness import Model
from tests.support.gemini import say
from tests.support.mail import Smtp

_CALL_SECONDS = 0.1


def excerpt(title, take):
    return f"{title}, in the words of {take}."


class Editor(Model):
    """In chat it calls the tool that the message names. In a job it writes the excerpt that is expected."""

    def __init__(self):
        super().__init__()
        self.requests, self.excerpts = deque(maxlen=0), 0

    def __enter__(self):
        super().__enter__()
        self._server.handle_error = lambda *_: None  # a kill can cut a request short
        return self

    def _obey(self, body):
        if "tools" in body:
            return super()._obey(body)
        self.excerpts += 1
        title = body["contents"][0]["parts"][0]["text"].splitlines()[0]
        take = re.search("take-[a-z]+", str(body["systemInstruction"]))[0]
        return say(excerpt(title, take), delay=_CALL_SECONDS)


class Inboxes(Smtp):
    def __init__(self):
        super().__init__()
        self.received, self.on_data = deque(maxlen=0), self._count
        self.copies, self.taken = Counter(), 0  # the first by subject and address

    def _count(self, envelope):
        subject = BytesHeaderParser().parsebytes(envelope.content)["Subject"]
        self.copies.update((subject, address) for address in envelope.rcpt_tos)
        self.taken += 1
