import pytest

from blogagent.errors import Conflict
from blogagent.models import Comment
from blogagent.services.changes import change
from blogagent.services.readers.comments import moderation, threads
from blogagent.services.site.settings import get_site
from blogagent.services.startup import open_blog
from blogagent.services.upkeep import erasure
from blogagent.transfer.importer import import_path
from blogagent.transfer.native.exporter import export_blog
from tests.conftest import settings_for
from tests.support.comments import comment, turn_on
from tests.transfer.conftest import Importing
from tests.transfer.exports import ADA, item, reported, wxr


def said(number, content="Text.", approved=1, **fields):
    fields = {"id": number, "author": "Ann", "date_gmt": f"2020-03-02 12:00:{number:02}", **fields}
    fields |= {"approved": approved, "content": f"<![CDATA[{content}]]>"}
    inside = "".join(f"<wp:comment_{name}>{value}</wp:comment_{name}>" for name, value in fields.items())
    return f"<wp:comment>{inside}</wp:comment>"


def export(*comments, **fields):
    numbered = ADA.replace("<wp:author>", "<wp:author><wp:author_id>7</wp:author_id>")
    return wxr(item(more="".join(comments), **fields), authors=numbered)


def shown(site):
    found = site.read(threads.discussion, site.posts[0]).comments
    return [(one.depth, one.content, one.is_staff) for one in found]


THREAD = (
    said(3, "Answer", parent=5, user_id=7, author="Ada"),  # before the comment that it answers
    said(5, "Question", author_email="ada@example.com"),
    said(6, "Held", approved=0),
    said(7, "Pills", approved="spam"),
    said(8, "Binned", approved="trash"),
    said(9, "Orphan", parent=8),
)


def test_threads_statuses_and_the_staff_come_from_wordpress(site):
    report = site.take(export(*THREAD, said(10, "Fix this", type="note"), comment_status="closed"))
    assert shown(site) == [(0, "Question", False), (1, "Answer", True), (0, "Orphan", False)]
    assert [row.status for row in site.rows(Comment)][2:4] == ["pending", "spam"]
    assert report.comments == 5 and "5 comments" in report.lines()[0]
    assert reported(report, "in the trash") == reported(report, "“note”") == ["Tides: 1 comment"]
    assert site.posts[0].comment_status == "closed"
    assert not site.read(get_site).comments and "turned off here" in str(report.lines())


def test_text_keeps_its_words_and_addresses(site):
    html = "a <b>b</b>\nc\n\n<h1>d</h1><table><tr><td>e</td><td>f</td></tr></table><script>g</script>"
    site.take(
        export(
            said(1, f'{html}<img src="https://a.example/h.png"> 2*3 &lt;i&gt;', author="ann@example.com"),
            said(2, "[...] so [...]", type="pingback", author_url="https://b.example/", author=""),
            said(3, " "),
            said(4, "Ring", parent=4),
        )
    )
    first, ping, _ = site.rows(Comment)
    assert first.content.split("\n\n") == ["a **b**\\\nc", "d", "e f", r"<https://a.example/h.png> 2\*3 \<i>"]
    assert (first.name, first.email, ping.name) == ("ann", "ann@example.com", "Anonymous")
    assert ping.content.endswith("\n\n<https://b.example/>") and len(shown(site)) == 3


def test_comments_of_a_trashed_post_get_back_their_statuses(site):
    before = [("_wp_trash_meta_comments_status", 'a:2:{i:1;s:1:"1";i:2;s:4:"spam";}')]
    site.take(export(*(said(n, approved="post-trashed") for n in (1, 2, 3)), status="trash", meta=before))
    assert [row.status for row in site.rows(Comment)] == ["approved", "spam", "pending"]


def test_importing_again_adds_only_what_is_new_and_nothing_that_was_removed(site):
    site.take(export(*THREAD))
    site.do(moderation.delete_comments, [3])
    with change(site.db, site.owner) as write:
        erasure.carry_out(write, erasure.plan_comments(write.session, write.actor))
    site.do(moderation.delete_comments, [4])
    assert site.take(export(*THREAD)).change_id is None
    for _ in range(2):
        report = site.take(export(*THREAD, said(11, "Later", parent=3)))
        assert report.comments == 1 and shown(site)[2] == (2, "Later", False)
        site.undo(report.change_id)


def test_undoing_an_import_takes_its_comments_but_stops_at_a_readers(site):
    turn_on(site)
    site.undo(site.take(export(*THREAD)).change_id)
    assert not site.rows(Comment)
    report = site.take(export(*THREAD))
    comment(site, site.posts[0])
    with pytest.raises(Conflict, match="has comments now"):
        site.undo(report.change_id)
    assert len(site.rows(Comment)) == 6


def test_the_export_carries_comments_to_another_blog(site, tmp_path, new_database):
    def all_of(blog):
        keys = {row.id: row.key for row in blog.rows(Comment)}
        fields = ("key", "name", "email", "content", "status", "created_at", "user_id")
        rows = [[keys.get(r.parent_id), *(getattr(r, name) for name in fields)] for r in blog.rows(Comment)]
        return rows, [post.comment_status for post in blog.posts], blog.read(get_site)

    turn_on(site)
    site.take(export(*THREAD))
    comment(site, site.posts[0], '---\n"Zoë"\u2028=1+1\n\n    code', parent=1, email="zoe@example.com")
    site.edit(site.posts[0], comment_status="closed")
    folder = tmp_path / "out"
    assert "6 comments" in str(export_blog(site.db, site.owner, folder))
    assert import_path(site.db, site.owner, folder).change_id is None
    assert "zoe@" not in (folder / "comments.jsonl").read_text()
    with (folder / "comments.jsonl").open("a") as file:
        file.write("{oops\n")
    other = Importing(open_blog(settings_for(new_database())), tmp_path)
    report = import_path(other.db, other.owner, folder)
    assert all_of(other) == all_of(site) and "line 7" in reported(report, "cannot be read")[0]
    other.db.close()
