"""Comparing the database with what clients were told, with the mail that arrived, and with itself."""

import subprocess
from collections import defaultdict

from sqlalchemy import func, select
from sqlalchemy.exc import DatabaseError

from blogagent.models import (
    Change,
    Comment,
    Delivery,
    Job,
    Mailing,
    Post,
    PostBacklog,
    PostFacts,
    PostLink,
    Subscriber,
)
from blogagent.services.changes.delta import same, stored_deltas
from blogagent.services.posts import backlog
from blogagent.services.posts.search.dialects import INDEX
from blogagent.services.rows import chunks

_FIELDS = ("content", "status", "excerpt")


def stored(blog):
    """What stories write. Titles and comments are unique, so a second row makes a value that none expects."""
    with blog.db.read() as session:
        posts = session.execute(select(Post.title, *(getattr(Post, name) for name in _FIELDS)))
        pairs = [((post.title, name), getattr(post, name)) for post in posts for name in _FIELDS]
        comments = session.execute(select(Comment.content, Comment.status))
        pairs += [((content, "comment"), status) for content, status in comments]
        pairs += [(("change", i), status) for i, status in session.execute(select(Change.id, Change.status))]
    found = {}
    for key, value in pairs:
        found[key] = (found[key], "and again", value) if key in found else value
    return found


def acknowledged(report, expected, found):
    wrong = {key: found.get(key) for key, value in expected.items() if found.get(key) != value}
    faults = [f"{key} is {value!r}, not {expected[key]!r}" for key, value in wrong.items()]
    report.check("writes acknowledged, and missing, wrong or doubled", faults)
    expected.update(wrong)  # so that each counts once


def log(report, blog):
    """Replayed from nothing, each change must start from what those before it left, and end in the data."""
    rows, faults = {}, []
    with blog.db.read() as session:
        applied = select(Change.id, Change.row_count).where(Change.sequence.is_not(None))
        for change_id, row_count in session.execute(applied.order_by(Change.sequence)).all():
            report.figures["changes in the log"] += 1
            if len(deltas := stored_deltas(session, change_id)) != row_count:
                faults.append(f"change {change_id} has {len(deltas)} of its {row_count} rows")
            for delta in deltas:
                row = rows.pop(delta.key, None)
                if not _agree(delta.before and {name: delta.before[name] for name in delta.fields}, row):
                    faults.append(f"change {change_id} does not follow on for {delta.key}")
                if delta.after is not None:
                    rows[delta.key] = (row or {}) | delta.after
    data = blog.data()
    faults += [key for key in data.keys() | rows.keys() if not _agree(data.get(key), rows.get(key))]
    report.check("log: rows that do not replay to the data", faults)


def derived(report, blog, versions):
    """Of the posts that changed since `versions`, unless the backlog holds them for the next start."""
    with blog.db.write() as session:
        now = dict(session.execute(select(Post.id, Post.version)).all())
        put_off = set(session.scalars(select(PostBacklog.post_id)))
        indexed = {*session.scalars(select(INDEX.c.rowid)), *session.scalars(select(PostFacts.post_id))}
        ids = sorted(({i for i in now if now[i] != versions.get(i)} | (indexed ^ now.keys())) - put_off)
        found, trial = _derived_rows(session, ids), session.begin_nested()
        backlog.refresh(session, ids)
        right = _derived_rows(session, ids)
        trial.rollback()
    versions.update({i: now.get(i) for i in ids})
    report.check("posts with a wrong search entry or facts", [i for i in ids if found[i] != right[i]])


def caught_up(report, blog):
    with blog.db.read() as session:
        report.check("posts never indexed", session.scalars(select(PostBacklog.post_id)).all())


def jobs(report, blog):
    changes = select(func.count()).where(Change.turn_id == Job.turn_id).scalar_subquery().label("changes")
    with blog.db.read() as session:
        found = session.execute(select(Job.id, Job.kind, Job.status, Job.report, changes)).all()
    report.figures["jobs"] = len(found)
    report.check("jobs that failed or never finished", [job for job in found if job.status != "done"])
    wrong = [job for job in found if job.status == "done" and job.changes != (job.kind == "rework_posts")]
    report.check("jobs that made a change twice, or lost it", wrong)


def mails(report, blog, copies, in_flight):
    """`copies` is what the mail server took, and `in_flight` the deliveries that kills cut off."""
    with blog.db.read() as session:
        subjects, addresses = (session.scalars(select(c)).all() for c in (Mailing.subject, Subscriber.email))
        query = select(Mailing.subject, Subscriber.email, Delivery.id, Delivery.status).select_from(Delivery)
        query = query.join(Mailing, Mailing.id == Delivery.mailing_id)
        rows = session.execute(query.join(Subscriber, Subscriber.id == Delivery.subscriber_id)).all()
    unknown = {(row.subject, row.email) for row in rows if row.status == "unknown" and row.id in in_flight}
    sent = {(row.subject, row.email) for row in rows if row.status == "sent"}
    owed = {(subject, address) for subject in subjects for address in addresses} - unknown
    report.figures["mails received"] = copies.total()
    report.figures["mails marked unknown, and received"] = len(unknown & copies.keys())
    report.figures["mails marked unknown, and never sent"] = len(unknown - copies.keys())
    report.check("mails sent twice", [mail for mail, number in copies.items() if number > 1])
    report.check("mails never sent, apart from the unknown", sorted(owed - copies.keys()))
    report.check("mails wrongly recorded", sorted(sent ^ (copies.keys() - unknown)))


def integrity(report, blog, cluster):
    if cluster:
        line = [cluster.binaries / "pg_amcheck", "--install-missing", "--heapallindexed", "--parent-check"]
        ended = subprocess.run([*line, cluster.url(blog.db.url.database)], capture_output=True, text=True)
        faults = [ended.stdout + ended.stderr] if ended.returncode else []
    else:
        with blog.db.glance() as connection:
            faults = [row for row in connection.exec_driver_sql("PRAGMA integrity_check") if row != ("ok",)]
            faults += connection.exec_driver_sql("PRAGMA foreign_key_check").all()
            try:  # older versions of SQLite leave the search index out of the first
                connection.exec_driver_sql("INSERT INTO post_search (post_search) VALUES ('integrity-check')")
            except DatabaseError as error:
                faults.append(error.orig)
    report.check("database: faults that its own check finds", faults)


def _agree(values, replayed):
    if values is None or replayed is None:
        return values is replayed
    return all(same(value, replayed.get(name)) for name, value in values.items())


def _derived_rows(session, post_ids):
    """By post. The keys of a search entry are stored in no particular order."""
    found = defaultdict(set)
    for chunk in chunks(post_ids):
        for post_id, words, keys in session.execute(select(INDEX).where(INDEX.c.rowid.in_(chunk))):
            found[post_id].add((words, frozenset(keys.split())))
        for table in (PostFacts.__table__, PostLink.__table__):
            for row in session.execute(select(table).where(table.c.post_id.in_(chunk))):
                found[row.post_id].add(tuple(row))
    return found
