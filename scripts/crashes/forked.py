"""`blogagent serve` in a process that begins with its modules imported, which is most of what a start costs.

It is forked from one that has done nothing but import them, so no life of the server inherits from another.
"""

import multiprocessing
import os
import sys

from tests.support.server import Server

_FORKS = multiprocessing.get_context("forkserver")
_MODULES = ("cli", "web.app", "agent.loop", "providers.gemini", "jobs.workflows", "jobs.rework")
_FORKS.set_forkserver_preload([__name__, *(f"blogagent.{name}" for name in _MODULES)])


class Forked(Server):
    def start(self):
        settings = {"BLOGAGENT_DATABASE_URL": self.database, "BLOGAGENT_SEARCH_BY_MEANING": "false"}
        self.log.touch()
        self.process = _Process(target=_serve, args=(self.port, self.log, settings | self.environment))
        self.process.start()
        return self

    def kill(self):
        self.process.kill()
        self.process.join()


class _Process(_FORKS.Process):
    def poll(self):
        return self.exitcode


def _serve(port, log, environment):
    """In a folder of its own and without the developer's settings, so it reaches nothing real."""
    from blogagent.cli import main

    os.chdir(log.parent)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(log, os.O_WRONLY), 2)
    sys.argv = ["blogagent", "serve", "--port", str(port)]
    main()
