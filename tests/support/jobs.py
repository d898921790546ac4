"""Waiting for an app's jobs, and a host on loopback whose images a job can copy."""

import threading
from contextlib import contextmanager

from blogagent.schemas.jobs import JobOut
from tests.support.blog import picture
from tests.support.loopback import Loopback, Response
from tests.support.server import until


def finished(client):
    """Every job that the client can see, the newest first, once none is due or running."""

    def listed():
        client.app.state.jobs.wake()
        jobs = client.get("/api/jobs").json()["items"]
        return all(job["finished_at"] or JobOut(**job).is_for_later() for job in jobs) and [jobs]

    return until(listed, 30)[0]


class OldHost(Loopback):
    """Serves /red.png as a red picture, and so for any colour."""

    def __init__(self):
        super().__init__(self._answer)
        self.files, self._held = {}, {}

    @property
    def host(self):
        return self.url.removeprefix("http://")

    @property
    def asked(self):
        return [request.path for request in self.requests]

    def gallery(self, *names):
        return "".join(f"![]({self.url}/{name}.png)\n" for name in names)

    @contextmanager
    def holding(self, path):
        """Requests for it are answered only when the block ends."""
        self._held[path] = released = threading.Event()
        try:
            yield
        finally:
            released.set()

    def _answer(self, request):
        if request.path in self._held:
            self._held[request.path].wait(300)
        return self.files.get(request.path) or Response(picture(request.path[1:-4]), content_type="image/png")
