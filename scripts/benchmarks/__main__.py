"""Measure blogagent against its targets. Each ratio comes from one run, and no hosted model is called."""

import argparse
import os
import platform
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from scripts.benchmarks import (
    bulk,
    crowd,
    importing,
    mail,
    pages,
    questions,
    rework,
    scale,
    tokens,
    turns,
    waiting,
)
from scripts.benchmarks.bench import Bench
from tests.support import postgres

PARTS = {
    "pages": pages.run,
    "turn": turns.run,
    "crowd": crowd.run,
    "scale": scale.run,
    "bulk": bulk.run,
    "import": importing.run,
    "waiting": waiting.run,
    "mail": mail.run,
    "rework": rework.run,
    "tokens": tokens.run,
    "questions": questions.run,
}


def main():
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="run this part; may be repeated")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to check that it all still runs")
    parser.add_argument("--postgres", action="store_true", help="on a throwaway cluster instead of SQLite")
    parser.add_argument("--export", type=Path, help="a real blog for `pages`, `import` and `questions`")
    parser.add_argument("--tokenizer", type=Path, help="a tokenizer.json, with which `tokens` counts exactly")
    parser.add_argument("--questions", type=Path, action="append", help="a file to ask instead of the usual")
    parser.add_argument("--indexed", type=Path, help="a SQLite file in which `questions` keeps its blog")
    parser.add_argument("--against", metavar="COMMIT", help="an earlier commit for `bulk` to compare with")
    given = parser.parse_args()
    with ExitStack() as stack:
        cluster = None
        if given.postgres:
            binaries = postgres.find_binaries() or parser.error("PostgreSQL is not installed")
            cluster = stack.enter_context(closing(postgres.Cluster(binaries, durable=True)))
        database = "PostgreSQL" if cluster else "SQLite"
        print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {database}")
        for name in given.only or PARTS:
            print(f"\n{name}", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                export = given.export and given.export.resolve()
                indexed = given.indexed and given.indexed.resolve()
                files = export, given.tokenizer, given.questions, indexed, given.against
                PARTS[name](Bench(Path(folder), cluster, given.quick, *files))


if __name__ == "__main__":
    main()
