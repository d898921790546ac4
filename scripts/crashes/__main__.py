"""Kill `blogagent serve` with SIGKILL under mixed work, round after round on one database, and count losses.

The model and the mail server are stand-ins on loopback. To keep rounds short, each server is forked with its
modules imported, and the script expires a dead one's leases instead of waiting 15 seconds. Last of all an
ordinary server ends the work and stops cleanly. PostgreSQL itself is not killed, and no power is cut.
The exit status is 1 if a promise was broken.
"""

import argparse
import random
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from scripts.benchmarks.bench import Bench, opened
from scripts.crashes import checks
from scripts.crashes.rounds import Rounds
from scripts.crashes.stand_ins import Editor, Inboxes
from tests.support import postgres


def main():
    parser = argparse.ArgumentParser(prog="scripts/crash", description=__doc__)
    parser.add_argument("--rounds", type=int, default=200, help="how many kills (default: 200)")
    parser.add_argument("--postgres", action="store_true", help="on a throwaway cluster instead of SQLite")
    parser.add_argument("--seed", type=int, default=1, help="picks when to kill; threads still race freely")
    given = parser.parse_args()
    if given.rounds < 1:
        parser.error("--rounds must be at least 1")
    with ExitStack() as stack:
        cluster = None
        if given.postgres:
            binaries = postgres.find_binaries() or parser.error("PostgreSQL is not installed")
            cluster = stack.enter_context(closing(postgres.Cluster(binaries, durable=True)))
        folder = Path(tempfile.mkdtemp(prefix="blogagent-crash-"))
        print(f"{'PostgreSQL' if cluster else 'SQLite'}, seed {given.seed}. If it fails, see {folder}.")
        database = Bench(folder, cluster, quick=False).database()
        blog, model, inboxes = map(stack.enter_context, (opened(database), Editor(), Inboxes()))
        rounds, chance = Rounds(folder, database, blog, model, inboxes), random.Random(given.seed)
        began = time.monotonic()
        for number in range(1, given.rounds + 1):
            print(f"kill {number}: {', '.join(rounds.crash(chance)) or 'between things'}", file=sys.stderr)
        seconds = (time.monotonic() - began) / given.rounds
        rounds.finish()
        report = rounds.report
        checks.jobs(report, blog)
        checks.mails(report, blog, inboxes.copies, rounds.in_flight)
        checks.log(report, blog)
        checks.derived(report, blog, {})
        checks.caught_up(report, blog)
        checks.integrity(report, blog, cluster)
        print(f"\n{report}\n\nA round took {seconds:.1f} s.")
    if report.faults:
        sys.exit("A promise was broken.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
