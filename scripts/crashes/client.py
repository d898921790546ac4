"""A client that outlives the server, and remembers what it was told had been saved."""

import time

import httpx

_PAUSE_SECONDS = 0.1


class Client:
    def __init__(self, story, expected):
        self.expected = expected  # shared by all clients, each of which writes its own keys
        self.unanswered = None
        self.answers = self.writes = 0
        self.surprises = []
        self.seconds = 1  # that its last answer took
        self._story = story
        self._begin()

    def run(self, server, stopping):
        while not stopping.is_set():
            ask, began = self._ask, time.monotonic()
            self.unanswered = ask
            try:
                response = server.request(ask.method, ask.path, **ask.options)
            except httpx.TransportError as error:
                if isinstance(error, httpx.ConnectError):  # it came after the kill
                    self.unanswered = None
                return
            self.unanswered, self.seconds = None, time.monotonic() - began
            self.answers += 1
            if response.status_code != 503:  # which says that the blog is busy, and to try again
                self._take(ask, response)
            stopping.wait(_PAUSE_SECONDS + 2 * self.seconds)  # or the clients would starve the jobs

    def settle(self, stored):
        """After a kill: what is wrong, unless the unanswered request was saved whole or not at all."""
        ask, self.unanswered = self.unanswered, None
        if not ask:
            return []
        before, now = ({key: values.get(key) for key in ask.leaves} for values in (self.expected, stored))
        # A preview's id is known only once it exists, so it has no earlier value here.
        before |= {key: "pending" for key, value in before.items() if key[0] == "change" and not value}
        self.expected.update(now)
        ask.saved |= now == ask.leaves != before
        if not ask.repeatable:
            self._go_on(None)
        return [] if now in (before, ask.leaves) else [f"{ask.method} {ask.path} {ask.options}"]

    def _take(self, ask, response):
        if not response.is_error:
            self.expected.update(ask.leaves)
            self.writes += bool(ask.leaves)
        elif not (ask.saved and response.status_code == 409):  # as when a change is approved again
            self.surprises.append(f"{ask.method} {ask.path}: {response.status_code} {response.text}")
            self._begin()
            return
        self._go_on(response)

    def _go_on(self, response):
        try:
            self._ask = self._steps.send(response)
        except StopIteration:
            self._begin()
        except (AssertionError, LookupError, ValueError) as error:
            self.surprises.append(f"{self._ask.method} {self._ask.path}: {error!r}")
            self._begin()

    def _begin(self):
        self._steps = self._story()
        self._ask = next(self._steps)
