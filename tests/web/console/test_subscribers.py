import pytest


@pytest.fixture
def backend():
    return "sqlite"


def test_the_screen_says_why_readers_see_no_form(owner):
    assert "Signing up is off" in owner.text("/subscribers")
    assert "Turned subscribing on" in owner.post("/settings", subscribing="True")["toast"]
    assert "the form is hidden Mail is not set up" in owner.text("/subscribers")


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_a_deleted_subscriber_can_be_found_and_erased(owner):
    owner.post("/subscribers", email="ann@example.com", name="")
    owner.post("/subscribers/1", name="Ann", version=1)
    owner.post("/subscribers/1/delete", 409, version=1)
    assert "ann@example.com,Ann" in owner.http.get("/admin/subscribers/export?q=&status=").text
    owner.post("/subscribers/1/delete", version=2)
    assert owner.page("/subscribers", q="Ann@").select("[action='/admin/subscribers/1/erase/ask']")
    key = owner.secret("/subscribers/1/erase/ask")
    owner.post("/subscribers/1/erase", key=key)
    assert "ann@example.com" not in owner.text("/subscribers", q="ann")


def test_only_admins_see_subscribers(enter, blog):
    blog.subscriber("ann@example.com")
    editor = enter(blog.person("Ed", "editor"))
    assert not editor.page().select("[href='/admin/subscribers']")
    for path in ("", "/1", "/export"):
        editor.page(f"/subscribers{path}", 403)
