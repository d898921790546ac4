"""`blogagent` as real processes, for what only a process can show: signals, limits, logs and replicas."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import httpx

from tests.support.ports import reserve_port

ROOT = Path(__file__).parents[2]


def until(condition, seconds=90):
    """Its first true value. The time is generous, since it passes only when something is wrong."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def command(folder, database, *arguments, environment=None, **options):
    """Run in a folder of its own and without the developer's settings, so it reaches nothing real."""
    inherited = {name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR") if name in os.environ}
    settings = {"PYTHONPATH": str(ROOT), "BLOGAGENT_DATABASE_URL": database}
    settings |= {"BLOGAGENT_SEARCH_BY_MEANING": "false", **(environment or {})}
    line = [sys.executable, "-m", "blogagent", *map(str, arguments)]
    return subprocess.Popen(line, cwd=folder, env=inherited | settings, text=True, **options)


def megabytes(process, measure="VmHWM"):
    """By default the most memory that it has held, and 0 once it has ended. Linux only."""
    found = re.search(rf"{measure}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


class Server(httpx.Client):
    """`blogagent serve`, and a client of it that keeps no connection open."""

    def __init__(self, folder, database, environment, *arguments, headers=None):
        self.port = reserve_port(self)
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        address = f"http://127.0.0.1:{self.port}"
        super().__init__(base_url=address, headers=headers, timeout=120, limits=limits, trust_env=False)
        self.folder, self.database, self.arguments = folder, database, arguments
        self.environment = {"BLOGAGENT_TURNS_PER_MINUTE": "100000", **environment}
        self.log = Path(folder, f"{uuid4().hex}.log")
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = command(
                *(self.folder, self.database, "serve", "--port", self.port, *self.arguments),
                environment=self.environment,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )
        return self

    def ready(self):
        def answers():
            assert self.process.poll() is None, self.log.read_text()
            with suppress(httpx.TransportError):
                return self.get("/readyz").is_success

        until(answers)
        return self

    def kill(self):
        """`kill -9`, workers included."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def close(self):
        self.kill()
        super().close()

    def chat(self, message, conversation="default", key=None, headers=None):
        headers = (headers or {}) | ({"Idempotency-Key": key} if key else {})
        return self.post(
            "/api/chat", json={"message": message, "conversation": conversation}, headers=headers
        )

    def lines(self):
        """The log's whole lines, every one of which must be JSON."""
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def megabytes(self, measure="VmHWM"):
        return megabytes(self.process, measure)
