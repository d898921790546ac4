from email import message_from_bytes, policy
from email.headerregistry import Address

import pytest
from bs4 import BeautifulSoup

from blogagent.models import Post
from blogagent.schemas.site import SiteUpdate
from blogagent.services.readers.mailings import letter
from blogagent.services.site import settings as site_settings
from tests.support.mail import ADDRESS, ended, reader, send, text_of

LEAVE = f"{ADDRESS}/unsubscribe/{'k' * 90}"


@pytest.fixture
def mailed(blog):
    def mailed(content="", title="Harvest", language="en", sender="Plums", **fields):
        site = blog.write(
            site_settings.update_site, blog.owner, SiteUpdate(address=ADDRESS, language=language)
        )
        post = Post(
            **{"kind": "post", "slug": "harvest", "cover": "", **fields}, title=title, content=content
        )
        copies = letter.Copies(Address(sender, "news", "example.com"), letter.write(site, post))
        wire = copies.addressed("ann@example.com", LEAVE)
        assert wire.isascii() and max(map(len, wire.partition(b"\r\n\r\n")[2].split(b"\r\n"))) <= 78
        return message_from_bytes(wire, policy=policy.default)

    return mailed


def test_links_and_images_are_absolute_and_styles_are_inline(mailed):
    mail = mailed(
        "[Plums](/posts/plums) ![A tree](/images/t.png)[^1]\n\n> Ripe\n\n[^1]: Old.", cover="/images/c.png"
    )
    page = BeautifulSoup(text_of(mail, "html"), "lxml")
    assert [image["src"] for image in page("img")] == [f"{ADDRESS}/images/c.png", f"{ADDRESS}/images/t.png"]
    assert all(link["href"].startswith(ADDRESS) for link in page("a")) and page("a")[-1]["href"] == LEAVE
    assert not page("style") and "border-left" in page.blockquote["style"]
    assert f"[Plums]({ADDRESS}/posts/plums)" in text_of(mail) and "<" not in text_of(mail)
    assert text_of(mail).endswith(f"Unsubscribe: {LEAVE}\n")
    assert mail["List-Unsubscribe"] == f"<{LEAVE}>"
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"


def test_peoples_text_stays_text(mailed):
    title = "<b>Été</b> =?utf-8?q?=0D=0ABcc:_x@example.com?=\r\nBcc: y@example.com"
    content = (
        f"<script>alert(1)</script>\n\n[me](https://example.org/?{letter.LEAVING_LINK}) {letter.LEAVING_LINK}"
    )
    mail = mailed(content, title, sender='Plums, "Pears" <z@example.com>')
    assert mail["Bcc"] is None and mail["Subject"].startswith("<b>Été</b> =")
    assert [one.addr_spec for one in mail["From"].addresses] == ["news@example.com"]
    html = text_of(mail, "html")
    assert "<b>" not in html and "<script" not in html
    assert html.count(LEAVE) == text_of(mail).count(LEAVE) == 1


def test_what_mail_programs_cannot_show_is_replaced(mailed):
    mail = mailed('$$x^2$$\n\n<video src="/files/a.mp4"></video>', language="ar")
    page = BeautifulSoup(text_of(mail, "html"), "lxml")
    assert page.code.text == "x^2" and not page(["video", "math"]) and page.div["dir"] == "rtl"
    assert f"[Play the video on the web]({ADDRESS}/posts/harvest)" in text_of(mail)


def test_addresses_outside_ascii_are_sent_to(post, smtp, client):
    for email in ("ann@bücher.example.com", "zoë@example.com"):
        client.post("/api/subscribers", json={"email": email}).raise_for_status()
    ended(client, send(client, post))
    assert smtp.recipients[2:] == [reader(2), "ann@xn--bcher-kva.example.com", "zoë@example.com"]
