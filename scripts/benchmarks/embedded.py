"""How long the parser takes over a request, beside the time that the writer takes to read and write as much.

Run from the project's folder: python -m scripts.benchmarks.embedded
"""

import asyncio
import resource
import time
from contextlib import closing
from statistics import median

from blogagent.providers import choose
from blogagent.providers.embedded.parser import notation, reader
from blogagent.providers.embedded.parser.known import Names
from blogagent.services.references import Vocabulary
from blogagent.settings import Settings

NAMES = Names(Vocabulary(["Ada Byron"], ["travel"], ["Night trains"]))
REQUESTS = [
    "how many users do we have?",
    "how many drafts has Ada got?",
    "list the travel posts from last year",
    "publish Night trains on Friday at 9am",
    "tag everything by Ada as travel, except the drafts",
    "add Jo Park, jo@example.com, as an editor",
    "undo that",
]


def timed(work, *arguments, **options):
    start = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - start


def main():
    with closing(choose(Settings(model="embedded"))) as provider:
        model = asyncio.run(provider.ready())
        parsed = [timed(reader.parse, request, [], NAMES, model.parser.complete) for request in REQUESTS]
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        writer, written = model.writer.engine(), []
        for request, (read, _) in zip(REQUESTS, parsed, strict=True):
            same = notation.asking(request, NAMES.within(request))
            tokens = model.parser.complete(read.line, max_tokens=1).prompt_tokens
            written.append(timed(writer.complete, same, max_tokens=tokens, sampling={"ignore_eos": True}))
    parser, larger = (median(seconds for _, seconds in runs) for runs in (parsed, written))
    print(f"the parser takes a median of {parser:.2f} s, in a process of {megabytes:.0f} MB")
    print(f"the writer takes {larger:.2f} s over as many tokens, {larger / parser:.1f} times as long")


if __name__ == "__main__":
    main()
