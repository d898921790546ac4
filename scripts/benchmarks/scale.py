"""A large blog against one a tenth of its size.

The servers are `blogagent serve` with the real Gemini client, which talks to a stand-in on loopback.
"""

import statistics
import time
from contextlib import closing, suppress
from datetime import timedelta
from random import Random

from sqlalchemy import insert, select

from blogagent import clock
from blogagent.errors import NotFound
from blogagent.markup.rendering import renderer
from blogagent.models import OWNER_ID, Message, Post, PostRendering, PostTag
from blogagent.schemas.base import Paging
from blogagent.schemas.selection import Selection
from blogagent.schemas.site import SiteUpdate
from blogagent.services.posts import backlog, posts, tags
from blogagent.services.references import find_post
from blogagent.services.rows import chunks
from blogagent.services.site import public, settings
from blogagent.services.upkeep import mock, mock_text
from scripts.benchmarks.bench import opened
from tests.support import gemini
from tests.support.server import Server

PEOPLE = 50
FLAT = {  # these should not grow with the blog
    "list": "/api/posts?limit=50",
    "list by author": "/api/posts?limit=50&author_id=2",
    "list by tag": "/api/posts?limit=50&tag={tag}",
    "list of drafts": "/api/posts?limit=50&status=draft",
    "deep paging": "/api/posts?limit=50&cursor={cursor}",
    "history": "/api/conversations/default?limit=50",
}
LINEAR = {
    "count": "/api/stats",
    "count by status": "/api/stats?group_by=status",
    "count by author": "/api/stats?group_by=author",
    "count by month": "/api/stats?group_by=month",
    "count by tag": "/api/stats?group_by=tag",
}
SEARCHES = {
    "word in 1% of posts": "quayside",
    "word in 10% of posts": "ferries",
    "word in every post": "harbour",
    "two words": "ferry harbour",
    "phrase in 1%": '"harbour quayside"',
    "phrase in every post": '"the harbour"',
    "OR and minus": "ferry OR tram -quayside",
    "start of a word": "quays*",
    "author's name": "Owner",
}
TITLE = "Crossing to the lighthouse island"
TITLES = {
    "exact": TITLE,
    "some words": "lighthouse island",
    "a slip": "lihgthouse",
    "no such": "Lighthouse keeping",
}


def fill(database, size):
    """`size` posts and ten times as many messages, written past the change log to save minutes."""
    random, now = Random(1), clock.now()
    with opened(database) as blog:
        people = [OWNER_ID, *blog.write(mock.create_mock_users, blog.owner, PEOPLE - 1, seed=1)]
        tag_ids = blog.write(lambda session, _: tags.ensure_tags(session, mock_text.TAGS), blog.owner)
        with blog.db.write() as session:
            for chunk in chunks(range(size), 5000):
                session.connection().execute(insert(Post), [_post(n, random, people, now) for n in chunk])
            ids = session.scalars(select(Post.id)).all()
            links = [{"post_id": i, "tag_id": random.choice(tag_ids)} for i in ids]
            session.connection().execute(insert(PostTag), links)
            backlog.refresh(session, ids)
            # Or the server would be rendering them while it is measured. No post's page is asked for.
            rendered = {"renderer": renderer(), "html": "", "opening": "", "minutes": 1}
            session.connection().execute(insert(PostRendering), [{"post_id": i, **rendered} for i in ids])
            for chunk in chunks(range(size * 10), 20_000):
                session.connection().execute(insert(Message), [_message(n, people, now) for n in chunk])
        if not blog.db.is_sqlite:  # as autovacuum would within a minute
            with blog.db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                connection.exec_driver_sql("VACUUM ANALYZE")
        deep = blog.read(posts.list_posts, blog.owner, Selection(), Paging(limit=1), skip=size * 8 // 10)
        return blog.headers(), {"cursor": deep.next, "tag": mock_text.TAGS[0]}


def _post(number, random, people, now):
    title, content, _ = mock_text.article(random)
    date, public = now - timedelta(minutes=random.randrange(1, 3 * 365 * 24 * 60)), random.random() < 0.8
    return {
        "title": TITLE if number == 7 else title,
        "slug": f"post-{number}",
        "content": f"{content}\n\nWritten at the harbour{' quayside' * (number % 100 == 0)}"
        + " ferry" * (number % 10 == 0),
        "author_id": random.choice(people),
        "status": "published" if public else "draft",
        "published_at": date if public else None,
        "created_at": date,
    }


def _message(number, people, now):
    """Half of each person's messages are in one conversation, which so grows with the blog."""
    turn, answer = divmod(number, 2)
    nth, person = divmod(turn, len(people))
    text = "There are 12 drafts by Ada." if answer else "How many drafts does Ada have?"
    return {
        "user_id": people[person],
        "conversation": "default" if nth % 2 else f"chat-{nth // 20}",
        "turn_id": f"{turn:032x}",
        "role": "assistant" if answer else "user",
        "created_at": now,
        "content": text,
        "transcript": [{"type": "ai", "data": {"content": text}}] if answer else None,
    }


def model(body):
    """A count and then words, at a second a call. Asked for an instant answer, it gives one."""
    last = body["contents"][-1]["parts"][0]
    if last.get("text") == "instant":
        return gemini.say("Hello.")
    reply = gemini.say("Done.") if "functionResponse" in last else gemini.call("count_users")
    reply.delay = 1
    return reply


def milliseconds(request, *arguments):
    began = time.perf_counter()
    response = request(*arguments).raise_for_status()
    took = (time.perf_counter() - began) * 1000
    assert not response.request.content or not response.json().get("error"), response.text
    return took


def searching(bench, database):
    """In this process, for the sake of processor time, which leaves out PostgreSQL's own."""

    def row(name, work, *arguments):
        rounds = []
        for _ in range(bench.size(9, 1)):
            blog.write(settings.update_site, blog.owner, SiteUpdate(title=str(time.time())))  # forget totals
            began = time.perf_counter(), time.process_time()
            with suppress(NotFound):
                blog.read(work, blog.owner, *arguments)
            rounds.append((time.perf_counter() - began[0], time.process_time() - began[1]))
        wall, processor = (statistics.median(times) * 1000 for times in zip(*rounds, strict=True))
        bench.row(name, f"{wall:.0f} ms, {processor:.0f} ms of processor time", "under 100 ms", wall < 100)

    with opened(database) as blog:
        for name, query in SEARCHES.items():
            row(f"search, {name}", posts.list_posts, Selection(q=query), Paging(limit=50))
        for name in ("word in 10% of posts", "word in every post"):
            row(f"site, {name}", lambda session, _, query: public.found(session, query, 1), SEARCHES[name])
        for name, title in TITLES.items():
            row(f"post by title, {name}", find_post, title)


def run(bench):
    size = bench.size(100_000, 500)
    small_url, large_url = bench.database(), bench.database()
    (small_key, small_names), (large_key, large_names) = fill(small_url, size // 10), fill(large_url, size)
    print(f"  {size:,} posts and {size * 10:,} messages, against a tenth of that")
    searching(bench, large_url)
    with (
        gemini.GeminiServer(then=model) as stand_in,
        closing(Server(bench.folder, small_url, stand_in.environment(), headers=small_key)) as small,
        closing(Server(bench.folder, large_url, stand_in.environment(), headers=large_key)) as large,
    ):
        both = (small.ready(), small_names), (large.ready(), large_names)

        def compare(name, measure, *, flat):
            rounds = [[measure(*one) for one in both] for _ in range(bench.size(15, 2))]
            less, more = map(statistics.median, zip(*rounds, strict=True))
            target = (
                ("at most 2", more <= 2 * less)
                if flat
                else ("at most 10, and 200 ms", more <= min(10 * less, 200))
            )
            bench.row(name, f"{more / less:.1f} times ({more:.1f} against {less:.1f} ms)", *target)

        def get(path, after_write=False):
            def measure(server, names):
                if after_write:  # so that no remembered total can help
                    server.patch("/api/settings", json={"title": str(time.time())}).raise_for_status()
                return milliseconds(server.get, path.format(**names))

            return measure

        for name, path in FLAT.items():
            compare(name, get(path), flat=True)
        compare(
            "turn, loading its history", lambda server, _: milliseconds(server.chat, "instant"), flat=True
        )
        compare("first list after a write (counts)", get(FLAT["list"], after_write=True), flat=False)
        for name, path in LINEAR.items():
            compare(name, get(path, after_write=True), flat=False)
