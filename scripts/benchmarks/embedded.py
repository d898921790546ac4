"""How fast the embedded model reads and writes, and what a saved prefix spares it.

Run from the project's folder: python -m scripts.benchmarks.embedded
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from platformdirs import user_cache_path

from blogagent.providers.embedded import weights
from blogagent.providers.embedded.engine import Engine

PREFIX = "".join(f"Request: how many posts has user {n} written?\nAuthor: {n}\n" for n in range(30))
REQUEST = "Request: how many posts has user 77 written?\nAuthor:"


def timed(engine, prompt, **options):
    start = time.perf_counter()
    return engine.complete(prompt, **options), time.perf_counter() - start


def main():
    model = weights.fetch(weights.parse(""), user_cache_path("blogagent"), lambda *_: None)
    with tempfile.TemporaryDirectory() as cache:
        with closing(Engine(model, Path(cache))) as engine:
            read, cold = timed(engine, REQUEST, prefix=PREFIX, max_tokens=1)
            written, writing = timed(engine, "1, 2, 3,", max_tokens=48)
        with closing(Engine(model, Path(cache))) as engine:
            _, restored = timed(engine, REQUEST, prefix=PREFIX, max_tokens=1)
    print(f"reads {read.prompt_tokens / cold:.0f} tokens/s, writes {written.output_tokens / writing:.0f}")
    print(f"a prompt of {read.prompt_tokens} tokens: {cold:.1f} s the first time,", end=" ")
    print(f"{restored:.2f} s after a restart ({cold / restored:.0f} times faster)")


if __name__ == "__main__":
    main()
