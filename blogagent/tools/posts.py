"""Tools that write, read and edit one post, and list many."""

from pydantic import Field

from blogagent.errors import Invalid
from blogagent.models import Kind
from blogagent.schemas.base import Paging
from blogagent.schemas.posts import ListedPost, PostCreate, PostOut, PostSummary, PostUpdate
from blogagent.schemas.selection import Selection
from blogagent.services.changes import written_by_others
from blogagent.services.people import users
from blogagent.services.posts import facts, posts, revisions
from blogagent.services.posts.dating import new_date
from blogagent.services.posts.passages.finding import passage_about
from blogagent.services.posts.passages.splitting import start_in
from blogagent.services.posts.selection import choose, order_name
from blogagent.services.references import find_post
from blogagent.services.site.settings import zone
from blogagent.services.times import show_day, show_time
from blogagent.text import counted, listed, plain, quoted
from blogagent.tools.base import Arguments, Call, Result, Tool
from blogagent.tools.listing import Paged, numbered
from blogagent.tools.receipts import row_difference
from blogagent.tools.selection import Filters, Texts

PART = 6000  # characters of a body in one result


class NewPost(Arguments):
    title: str = Field(description="Plain text")
    content: str = Field(description="Markdown")
    author: str | None = Field(None, description="Default: the person you are talking to")
    tags: Texts | None = None
    kind: Kind | None = None


class OnePost(Arguments):
    post: str

    def id(self, call: Call) -> int:
        return find_post(call.session, call.actor, self.post)


class Reading(OnePost):
    part: int = Field(1, ge=1, description="Of a long body; 1 is the first")
    about: str | None = Field(None, description="Jump to the passage on this")


class PostList(Paged, Filters):
    pass


class PostEdit(OnePost):
    clearable = ("excerpt",)

    title: str | None = Field(None, description="New title")
    slug: str | None = None
    excerpt: str | None = None
    cover: str | None = Field(None, description='An image\'s address, or "none"')
    cover_alt: str | None = None
    date: str | None = Field(None, description='The date shown: "3 March 2019"')
    append: str | None = Field(None, description="Markdown to add at the end")
    content: str | None = Field(None, description="Only when asked to replace the whole body")


class Versioned(OnePost):
    version: int | None = Field(None, ge=1)


def create_post(call: Call, given: NewPost) -> Result:
    """Save a new draft. Unless given the text, write a real title and body yourself."""
    data = PostCreate(author_id=call.user(given.author), **given.model_dump(exclude={"author"}))
    posts.create_post(call.session, call.actor, data)
    return Result()


def get_post(call: Call, given: Reading) -> Result:
    """Read one post, with its address."""
    post = posts.get_post(call.session, call.actor, given.id(call))
    words = facts.lengths(call.session, [post.id])[post.id]
    blocks = [
        f"{_line(call, post)}; {counted(words, 'word')}. Address: {post.url}",
        post.excerpt and f"Excerpt: {plain(post.excerpt, 500)}",
        *_body(call, post, given),
    ]
    exposes = written_by_others(call.session, call.actor, "posts", post.id)
    return Result("\n\n".join(filter(None, blocks)), data={"posts": [post.id]}, exposes=exposes)


def list_posts(call: Call, given: PostList) -> Result:
    """List posts, co-authored ones too: newest first, or best match first with text."""
    # Here the limit is the size of a page, so that the total is still that of all.
    wanted = given.selection(call, coauthors=True).model_copy(update={"limit": None})
    page = posts.list_posts(call.session, call.actor, wanted, Paging(limit=given.limit), skip=given.skip)
    heading = choose(call.session, call.actor, wanted).phrase(page.total)
    heading += f", {order_name(call.session, wanted)} first" if wanted.order else ""
    lines = [_line(call, post) + _marks(call, wanted, post) for post in page.items]
    return Result(
        numbered(heading, lines, page.total, given),
        data={"posts": [post.id for post in page.items], "total": page.total},
        caption=f"{heading}.",
    )


def update_post(call: Call, given: PostEdit) -> Result:
    """Set a post's title, slug, excerpt, cover or date, or append. To edit its text use replace_text."""
    if not (edits := given.model_dump(exclude={"post"}, exclude_none=True)):
        raise Invalid("What should change: its title, slug, excerpt, cover, date or text?")
    post = posts.get_post(call.session, call.actor, given.id(call))
    if given.content is not None and call.write:
        call.write.wait_because("it replaces a whole body")
    if addition := edits.pop("append", None):
        body = edits.get("content", post.content)
        gap = "" if not body or body.endswith("\n\n") else "\n" if body.endswith("\n") else "\n\n"
        edits["content"] = body + gap + addition
    if given.cover:
        edits["cover"] = "" if given.cover.lower() == "none" else given.cover
        if edits["cover"] != post.cover:  # the old description is of another picture
            edits.setdefault("cover_alt", "")
    if date := edits.pop("date", None):
        edits["published_at"] = new_date(post, date, zone(call.session))
    posts.update_post(call.session, call.actor, post.id, PostUpdate(**edits))
    return Result()


def list_revisions(call: Call, given: Versioned) -> Result:
    """A post's revisions. With version, shows the person how that differs from today's."""
    post_id = given.id(call)
    if given.version:
        difference = revisions.compare_revisions(call.session, call.actor, post_id, given.version)
        told = row_difference(difference) or "no difference"
        shown = f"From version {given.version} of {difference.label} to now: {told}"
        fields = listed([field.field for field in difference.fields]) or "nothing"
        return Result(f"Since then {fields} changed. The person sees the diff.", shown, {"posts": [post_id]})
    found = revisions.list_revisions(call.session, call.actor, post_id)
    lines = [
        f"- version {r.version}, {show_time(r.at, zone(call.session))}, by {plain(r.actor)}"
        f"{' through the agent' if r.by_agent else ''}: {listed(r.fields)} (change {r.change_id})"
        for r in found[:20]
    ]
    heading = f"Post {post_id} has {counted(len(found), 'revision')}, newest first:"
    return Result("\n".join([heading, "", *lines]), data={"posts": [post_id]})


def restore_revision(call: Call, given: Versioned) -> Result:
    """Bring back the title and text of a version of a post, by default the one before."""
    revisions.restore_revision(call.session, call.actor, given.id(call), given.version)
    return Result()


def _body(call: Call, post: PostOut, given: Reading) -> tuple[str, str]:
    """A part of the text, and which it is."""
    start, parts = (given.part - 1) * PART, -(-len(post.content) // PART)
    which = f"(Part {given.part} of {parts}.)" if parts > 1 else ""
    if given.about and parts > 1 and given.part == 1:
        if passage := passage_about(call.session, call.actor, post.id, given.about):
            start = start_in(post.content, passage)
            which = f"(From within part {start // PART + 1} of {parts}, where it comes closest to that.)"
        else:
            which = f"(No passage has those words. This is part 1 of {parts}.)"
    return post.content[start : start + PART], which


def _line(call: Call, post: PostSummary) -> str:
    blog_zone = zone(call.session)
    names = [plain(users.user_row(call.session, i).name, 40) for i in (post.author_id, *post.coauthor_ids)]
    date = post.published_at or post.created_at
    when = (
        f"for {show_time(date, blog_zone)}"
        if post.status == "scheduled"
        else show_day(date.astimezone(blog_zone))
    )
    tags = f"; tagged {listed([plain(tag, 30) for tag in post.tags], most=4)}" if post.tags else ""
    return (
        f"{quoted(post.title)} ({post.kind} {post.id}) by {listed(names, most=3)}; {post.status} {when}{tags}"
    )


def _marks(call: Call, wanted: Selection, post: ListedPost) -> str:
    """Why it is in the list, where its line would not show that."""
    marks = f"; {counted(post.words, 'word')}" if wanted.is_about_length else ""
    marks += "" if post.views is None else f"; {counted(post.views, 'view')}"
    asked = {wanted.byline_id, *(wanted.byline_ids or ())}
    if post.author_id not in asked and (shared := [i for i in post.coauthor_ids if i in asked]):
        names = [plain(users.user_row(call.session, i).name, 40) for i in shared]
        marks += f"; co-authored by {listed(names, most=3)}"
    return marks


TOOLS = [
    Tool(create_post, writes=True),
    Tool(get_post),
    Tool(list_posts),
    Tool(update_post, writes=True, destructive=True),
    Tool(list_revisions),
    Tool(restore_revision, writes=True, destructive=True),
]
