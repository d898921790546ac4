"""How fast a post goes to subscribers, against `smtplib` sending the same bytes in a loop.

Both send to `aiosmtpd` on loopback, in a process of its own, while a reader asks the blog for pages.
"""

import multiprocessing
import smtplib
import statistics
import time
from contextlib import contextmanager

import httpx

from blogagent.settings import Settings
from blogagent.web.app import create_app
from scripts.benchmarks.bench import opened, serving, settings_for
from scripts.benchmarks.pages import fetch
from tests.support.mail import SENDER, Smtp, make_ready, reader, send

PAGE_SECONDS = 0.02  # between one page and the next
SPAWN = multiprocessing.get_context("spawn")


def _sink(count, pipe):
    def on_data(envelope):
        smtp.received.clear()
        count.value += 1
        last[:] = [envelope.content]

    last = []
    with Smtp() as smtp:
        smtp.on_data = on_data
        pipe.send(smtp.port)
        while pipe.recv():
            pipe.send(last[0])


def _bare(port, message, number):
    with smtplib.SMTP("127.0.0.1", port, "localhost") as smtp:
        for each in range(number):
            smtp.sendmail(SENDER, reader(each), message)


@contextmanager
def _process(target, *arguments):
    (process := SPAWN.Process(target=target, args=arguments)).start()
    try:
        yield
    finally:
        process.terminate()
        process.join()


def _watch(count, number, port, path):
    """Mails a second from the first of the next `number` to the last, and the milliseconds of each page."""
    before, pages, moved = count.value, [], time.perf_counter()
    while count.value == before and time.perf_counter() - moved < 120:
        time.sleep(0.001)
    began, first = time.perf_counter(), count.value
    while not pages or count.value < before + number:
        if time.perf_counter() - began > 1800:
            raise SystemExit("The mail did not all arrive.")
        pages.append(fetch(port, path)[1])
        time.sleep(PAGE_SECONDS)
    return (count.value - first) / (time.perf_counter() - began), pages


def run(bench):
    database, number = bench.database(), bench.size(10_000, 200)
    with opened(database) as blog:
        make_ready(blog, number)
        paragraph = "The plums are in, and so are the pears. " * 15
        post = blog.post("Harvest", content="\n\n".join([paragraph] * 6), status="published")
        headers = blog.headers()
    count, (ours, theirs) = SPAWN.Value("i", 0, lock=False), SPAWN.Pipe()
    with _process(_sink, count, theirs):
        sink = ours.recv()
        mail = {"smtp_url": f"smtp://127.0.0.1:{sink}", "mail_from": SENDER}
        settings = Settings(_env_file=None, **dict(settings_for(database)) | mail)
        with serving(create_app, settings) as port:
            fetch(port, post.url)
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port}", headers=headers, trust_env=False
            ) as client:
                send(client, post)
            rate, pages = _watch(count, number, port, post.url)
            ours.send(True)
            message, arrived = ours.recv(), count.value
            with _process(_bare, sink, message, number):
                bare, idle = _watch(count, number, port, post.url)
    figures = f"{rate / bare:.2f} of bare ({rate:,.0f} against {bare:,.0f} a second)"
    bench.row(
        f"{arrived:,} mails of {len(message) // 1024} KB",
        figures,
        "at least 0.5",
        rate / bare >= 0.5 and arrived == number,
    )
    medians = f"median {statistics.median(pages):.1f} ms ({statistics.median(idle):.1f} beside the bare loop)"
    bench.row("pages meanwhile", f"{medians}, slowest {max(pages):,.0f} ms of {len(pages):,}")
