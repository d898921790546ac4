"""What the public site shows of an import."""

from tests.transfer.exports import item, wxr


def test_every_old_address_of_a_public_post_redirects_and_nothing_hidden_shows(site, client):
    site.take(
        wxr(
            item(1, post_name="%e6%bd%ae", meta=[("_wp_old_slug", "was")]),
            item(2, "SECRET", status="private"),
            item(3, "SECRET", post_password="x"),
            item(4, "SECRET", status="future"),
        )
    )
    for old in ("/2020/03/%E6%BD%AE/", "/2020/03/was", "/?p=1"):
        assert client.get(old, follow_redirects=False).headers["location"] == "/posts/%E6%BD%AE"
    for number in (2, 3, 4):
        for hidden in (f"/?p={number}", f"/2020/03/post-{number}/", f"/posts/post-{number}"):
            assert client.get(hidden, follow_redirects=False).status_code == 404
    assert "SECRET" not in client.get("/").text + client.get("/feed.xml").text
