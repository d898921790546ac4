"""What the parts share: blogs to measure, servers, and a way to report."""

import logging.config
import multiprocessing
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import uvicorn

from blogagent import logs
from blogagent.services.startup import open_blog
from blogagent.settings import Settings
from tests.support.blog import Blog
from tests.support.postgres import Cluster
from tests.support.server import command, megabytes

# For a server that never asks a model. Naming a hosted one keeps it from loading the embedded one.
NO_MODEL = {"BLOGAGENT_MODEL": "gemini:unused", "GOOGLE_API_KEY": "unused"}


@dataclass
class Bench:
    folder: Path
    cluster: Cluster | None
    quick: bool
    export: Path | None = None
    tokenizer: Path | None = None
    questions: list[Path] | None = None
    indexed: Path | None = None
    against: str | None = None

    def size(self, full, quick):
        return quick if self.quick else full

    def database(self):
        name = f"blog_{uuid4().hex}"
        if not self.cluster:
            return f"sqlite:///{self.folder / name}.db"
        self.cluster.sql(f"CREATE DATABASE {name}")
        return self.cluster.url(name)

    def row(self, name, figures, target=None, met=None):
        verdict = "" if self.quick else ": met" if met else ": MISSED"
        print(f"  {name:<34} {figures}" + (f"  [{target}{verdict}]" if target else ""), flush=True)

    def timed(self, database, *arguments, meanwhile=lambda: None):
        """Seconds, seconds of processor time and peak megabytes of a whole command, start-up included."""
        began = time.perf_counter()
        process = command(self.folder, database, *arguments, stdout=subprocess.DEVNULL)
        peak = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, megabytes(process))  # its `ru_maxrss` would start from this process's own
            meanwhile()
            time.sleep(0.05)
        _, process.returncode, usage = ended
        if process.returncode:
            sys.exit(f"blogagent {arguments[0]} failed.")
        return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak


def settings_for(database, by_meaning=False):
    unused = {"model": NO_MODEL["BLOGAGENT_MODEL"], "google_api_key": NO_MODEL["GOOGLE_API_KEY"]}
    values = {"database_url": database, "turns_per_minute": 100_000, "search_by_meaning": by_meaning}
    return Settings(_env_file=None, **values, **unused)


@contextmanager
def opened(database):
    with closing(open_blog(settings_for(database))) as db:
        yield Blog(db)


def _run_server(listener, make_app, arguments):
    with Path(os.devnull).open("w") as nowhere, redirect_stderr(nowhere):
        logging.config.dictConfig(logs.config("info"))  # blogagent pays for its log; the bare app has none
        uvicorn.Server(uvicorn.Config(make_app(*arguments), log_config=None, access_log=False)).run(
            [listener]
        )


@contextmanager
def serving(make_app, *arguments):
    """An app in a process of its own. Gives its port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, spawn = listener.getsockname()[1], multiprocessing.get_context("spawn")
        server = spawn.Process(target=_run_server, args=(listener, make_app, arguments))
        server.start()
    try:
        yield port
    finally:
        server.terminate()
        server.join()
