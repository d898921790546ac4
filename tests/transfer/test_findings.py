from dataclasses import replace

import pytest

from blogagent.errors import Conflict, Forbidden, NotFound
from blogagent.schemas.posts import PostCreate, PostUpdate
from blogagent.schemas.users import UserCreate, UserUpdate
from blogagent.services.people import users
from blogagent.services.people.bylines import names_in
from blogagent.services.posts import posts
from blogagent.services.upkeep import findings
from blogagent.transfer.reconcile import reconcile_path
from tests.transfer.exports import item, page, reported, wxr


def write(site, title, content="", status="published", **fields):
    return site.do(posts.create_post, PostCreate(title=title, content=content, status=status, **fields))


def queue(site, actor=None):
    with site.db.read() as session:
        return findings.list_findings(session, actor or site.owner).items


def checked(site):
    site.check(site.owner)
    return queue(site)


def test_only_links_that_fail_a_reader_are_flagged(site):
    write(site, "Secret", status="draft")
    site.take(wxr(item(7, more="<category>Sea</category>")))
    good = ["/", "/feed.xml", "/posts/post-7/#a", "post-7", "/2020/03/post-7/", "/?p=7", "/tags/sea", "#top"]
    good += ["https://other.example/x", "mailto:a@example.com"]
    links = [*good, "/posts/secret", "/nowhere", "/?p=8"]
    write(site, "Links", " ".join(f"[x]({url})" for url in links) + " ![](/images/no.png) `[x](/code)`")
    assert [finding.message.partition(", in")[0] for finding in checked(site)] == [
        "The link /posts/secret leads to a post that readers cannot see",
        "The link /nowhere leads nowhere",
        "The link /?p=8 leads nowhere",
        "The image /images/no.png is missing",
    ]


def test_a_fix_waits_to_be_asked_for_and_can_be_undone(site):
    write(site, "Tides")
    write(site, "Links", "[x](/2019/tides.html#high)")
    [finding] = checked(site)
    assert site.posts[1].content == "[x](/2019/tides.html#high)"
    with pytest.raises(Forbidden):
        site.write(findings.dismiss, replace(site.owner, by_agent=True), finding.id)
    site.write(findings.apply_fix, site.owner, finding.id)
    change = site.last_change
    assert (site.posts[1].content, queue(site)) == ("[x](/posts/tides#high)", [])
    site.undo(change.id)
    assert len(checked(site)) == 1


def test_duplicates_are_flagged_and_their_fixes_merge_them(site):
    site.take({"a.md": page("Other.", title="Nets", author="Byron, Ada", date="2020-01-01")})
    site.do(users.create_user, UserCreate(name="ada byron", email="ada@example.com"))
    write(site, "Tides", "Same.", tags=["Sea wall", "C", "news"])
    write(site, "Tides", "Same.", tags=["sea-walls", "C++", "new"])
    found = checked(site)
    assert [finding.kind for finding in found] == ["duplicate person", "duplicate tag", "duplicate post"]
    for finding in found[:2]:
        site.write(findings.apply_fix, site.owner, finding.id)
    site.write(findings.apply_fix, site.owner, checked(site)[0].id)
    assert [(post.author_id, post.status) for post in site.posts] == [
        (3, "published"),
        (1, "published"),
        (1, "trashed"),
    ]
    assert site.posts[1].old_paths == ["/posts/tides-2"]
    assert checked(site) == []


def test_a_fix_is_refused_once_its_subject_has_changed(site):
    write(site, "Tides", "Same.")
    copy = write(site, "Tides", "Same.")
    [finding] = checked(site)
    site.do(posts.update_post, copy.id, PostUpdate(content="Now its own."))
    with pytest.raises(Conflict):
        site.write(findings.apply_fix, site.owner, finding.id)


def test_a_second_check_repeats_nothing_and_respects_a_dismissal(site):
    write(site, "Links", "[a](/a) [b](/b)")
    first, second = checked(site)
    site.commit(findings.dismiss, site.owner, first.id)
    assert checked(site) == [second]


def test_findings_on_people_are_for_admins_and_none_for_authors(site):
    editor, author = (site.person("Ed", role, email=f"{role}@example.com") for role in ("editor", "author"))
    write(site, "Links", "[a](/a)")
    link, person = checked(site)
    assert (person.proposal, queue(site, editor), queue(site, author)) == (None, [link], [])
    assert len(site.check(editor)) == 1
    with pytest.raises(NotFound):
        site.commit(findings.dismiss, editor, person.id)
    with pytest.raises(Forbidden):
        site.check(author)


def test_reconciling_with_an_export_names_what_is_missing_extra_and_different(site):
    site.take(wxr(item(1), item(2, "Nets"), item(3, "Boats")))
    write(site, "Written here")
    site.do(posts.update_post, 3, PostUpdate(content="Edited."))
    later = wxr(item(1), item(2, "Nets", status="private"), item(3, "Boats"), item(4, "New"))
    comparison = reconcile_path(site.db, site.owner, site.file(later))
    assert [found.message for found in comparison.missing + comparison.extra + comparison.different] == [
        "The post “New” (published) is not here.",
        "Post 4 “Written here” is not in the file.",
        "Post 2 “Nets”: status: “published” here, “private” in the file.",
        "Post 3 “Boats”: the text differs.",
    ]
    assert (comparison.same, site.posts[1].status) == (2, "published")
    [fixable] = [finding for finding in queue(site) if finding.proposal]
    site.write(findings.apply_fix, site.owner, fixable.id)
    assert site.posts[1].status == "private"


def test_reconciling_with_a_staff_list_proposes_what_would_make_them_agree(site):
    site.take("name,email\nAda,ada@example.com\nBo,bo@example.com\nCy,cy@example.com\n")
    site.do(users.update_user, 2, UserUpdate(bio="Not in the list."))
    write(site, "Not compared")
    staff = site.file(
        "name,email,role\nAda,ADA@example.com,Editor\nBo,new@example.com,\nDi,di@example.com,\nEm,x,\n"
    )
    comparison = reconcile_path(site.db, site.owner, staff)
    assert comparison.unread[0].items == ["line 5: “x” is not an e-mail address"]
    assert [finding.proposal for finding in queue(site)] == [
        "Take the role from the file",
        "Take the email from the file",
        "Add “Di” <di@example.com> as author",
        "Suspend user 4, which keeps their posts",
    ]
    for finding in queue(site):
        site.write(findings.apply_fix, site.owner, finding.id)
    assert (
        reconcile_path(site.db, site.owner, staff)
        .lines()[0]
        .endswith("3 the same, 0 missing, 0 extra, 0 different.")
    )


def test_the_tool_reports_and_flags_but_changes_nothing(site):
    assert site.tool("check_blog").text.startswith("The check found no ")
    write(site, "*Links*", "[a](/a)")
    before, result = site.data(), site.tool("check_blog")
    assert result.receipt.startswith("The check found 1 broken link. Nothing was changed.")
    assert "\\*Links\\*" in result.receipt
    assert (len(queue(site)), site.data(), result.exposes) == (1, before, True)


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Ada and Bo", ["Ada", "Bo"]),
        ("Ada Byron, Bo Li, and Cy & Di", ["Ada Byron", "Bo Li", "Cy", "Di"]),
        ("Ada Byron, Bo Li", ["Ada Byron", "Bo Li"]),
        ("Byron, Ada", []),
        ("Ada Byron, Head of News", []),
        ("Ada Byron, Jr.", []),
        ("Sandy Anderson", []),
    ],
)
def test_a_byline_is_taken_for_several_people_only_when_it_reads_so(byline, names):
    assert names_in(byline) == names


def test_a_joint_byline_is_split_on_request_and_stays_split(site):
    files = {"a.md": page(author="Ada and Bo"), "b.md": page("Other.", title="Nets", author="Bo")}
    assert reported(site.take(files), "several people") == ["Ada and Bo"]
    [finding] = checked(site)
    assert finding.proposal == "Credit “Ada” and “Bo” as co-authors, and delete user 2"
    site.do(findings.apply_fix, finding.id)
    names = {user.id: user.name for user in site.users}
    assert (names, site.posts[0].author_id, site.posts[0].coauthor_ids) == (
        {1: "Owner", 3: "Bo", 4: "Ada"},
        4,
        [3],
    )

    comparison = reconcile_path(site.db, site.owner, site.file(files))
    assert comparison.missing + comparison.extra + comparison.different == []
    assert site.take(files | {"c.md": page("New.", title="Oars", author="Ada and Bo")}).people == 0
    assert site.posts[2].coauthor_ids == [3]
