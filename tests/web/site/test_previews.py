import pytest

from blogagent.errors import Conflict, Forbidden, NotFound
from blogagent.schemas.users import UserUpdate
from blogagent.services.people import users
from blogagent.services.site import share_links

BODY = "Unseen. ![a](https://far.example/a.png) ![b](/images/b.png)"


def share(blog, actor, post):
    with blog.db.write() as session:
        return share_links.create_link(session, actor, post.id)


@pytest.mark.parametrize("kind", ["post", "page"])
def test_a_link_shows_the_draft_and_tells_nobody_else(reader, blog, kind):
    post = blog.post(kind=kind, content=BODY, cover="https://far.example/c.png")
    response = reader.get(share(blog, blog.owner, post)[0])
    assert "Unseen." in response.text and "/images/b.png" in response.text
    assert "Image “a” not shown" in response.text and "Cover not shown" in response.text
    assert "far.example" not in response.text and "canonical" not in response.text
    assert (response.headers["cache-control"], response.headers["referrer-policy"]) == (
        "no-store",
        "no-referrer",
    )
    assert "noindex" in response.headers["x-robots-tag"]
    assert "img-src 'self';" in response.headers["content-security-policy"]


@pytest.mark.parametrize("end", ["expiry", "trash", "demotion", "suspension"])
def test_a_link_dies(reader, blog, travel, end):
    editor, post = blog.person("Eve", "editor"), blog.post()
    path, expiry = share(blog, editor, post)
    assert reader.get(path).status_code == 200
    if end == "expiry":
        travel(expiry)
    elif end == "trash":
        blog.edit(post, status="trashed")
    else:
        data = UserUpdate(role="author") if end == "demotion" else UserUpdate(suspended=True)
        blog.write(users.update_user, blog.owner, editor.id, data)
    assert (response := reader.get(path)).status_code == 404
    assert "expired or was withdrawn" in response.text


def test_a_link_is_no_token_and_a_token_no_link(reader, blog):
    secret = share(blog, blog.owner, blog.post())[0].rpartition("/")[2]
    assert reader.get("/api/posts", headers={"Authorization": f"Bearer {secret}"}).status_code == 401
    assert reader.get(f"/preview/{blog.token()}").status_code == 404


def test_only_someone_who_may_edit_a_post_can_share_it(blog, publish):
    author = blog.person("Ada")
    with pytest.raises(NotFound):
        share(blog, author, blog.post())
    with pytest.raises(Forbidden):
        share(blog, author, publish())
    with pytest.raises(Conflict, match="trash"):
        share(blog, blog.owner, blog.edit(blog.post(), status="trashed"))
