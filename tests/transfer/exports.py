"""Small exports, written as the tests need them."""

import io
import json
from datetime import UTC

from PIL import Image

from blogagent.transfer.sources import open_source

ADA = """<wp:author><wp:author_login>ada</wp:author_login><wp:author_email>ada@example.com</wp:author_email>
<wp:author_display_name><![CDATA[Ada Byron]]></wp:author_display_name></wp:author>"""
BINNED = "<wp:comment><wp:comment_approved>trash</wp:comment_approved></wp:comment>"


def item(number=1, title="Tides", body="Text.", creator="ada", link=None, guid=None, more="", meta=(), **wp):
    wp = {
        "post_id": number,
        "post_name": f"post-{number}",
        "post_type": "post",
        "status": "publish",
        "post_date": "2020-03-01 12:00:00",
        "post_date_gmt": "2020-03-01 12:00:00",
    } | wp
    fields = "".join(f"<wp:{name}>{value}</wp:{name}>" for name, value in wp.items())
    fields += "".join(
        f"<wp:postmeta><wp:meta_key>{key}</wp:meta_key><wp:meta_value>{value}</wp:meta_value></wp:postmeta>"
        for key, value in meta
    )
    return f"""<item><title>{title}</title>
<link>{link or f"https://old.example/2020/03/{wp['post_name']}/"}</link>
<guid>{guid or f"https://old.example/?p={number}"}</guid><dc:creator>{creator}</dc:creator>
<content:encoded><![CDATA[{body}]]></content:encoded>{fields}{more}</item>\n"""


def wxr(*items, authors=ADA):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel><link>https://old.example</link><wp:wxr_version>1.2</wp:wxr_version>{authors}
{"".join(items)}</channel></rss>"""


def ghost(*posts, **tables):
    usual = {"status": "published", "published_at": "2020-03-01 12:00:00", "author_id": "u1"}
    rows = [
        {"id": f"p{n}", "title": f"Post {n}", "slug": f"post-{n}"} | usual | post
        for n, post in enumerate(posts, 1)
    ]
    users = [{"id": "u1", "name": "Ada Byron", "slug": "ada", "email": "ada@example.com"}]
    return json.dumps(
        {"db": [{"meta": {"exported_on": 1}, "data": {"posts": rows, "users": users} | tables}]}
    )


def page(body="Text.", **fields):
    lines = "".join(f"{name}: {value}\n" for name, value in ({"title": "Tides"} | fields).items())
    return f"---\n{lines}---\n{body}\n"


def png(colour="teal"):
    data = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(data, "PNG")
    return data.getvalue()


def save(path, content):
    """Text or bytes as a file; a dict as a folder."""
    if isinstance(content, dict):
        for name, inner in content.items():
            save(path / name, inner)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(folder, content, zone=UTC):
    with open_source(save(folder / "export", content), zone, lambda *_: None) as source:
        return source


def noted(source, words):
    return [item for topic, items in source.notes.topics.items() if words in topic for item in items]


def reported(report, words):
    return [item for topic in report.notes if words in topic.topic for item in topic.items]
