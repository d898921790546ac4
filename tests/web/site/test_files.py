import pytest

from blogagent import limits
from blogagent.errors import Invalid, TooLarge
from blogagent.services.site import images
from tests.web.site.test_images import photo, upload

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40.5 30"><script>alert(1)</script></svg>'


@pytest.fixture
def store(blog):
    return lambda data, name: blog.write(images.add_image, blog.owner, images.prepare_file(data, name), name)


def test_an_svg_is_served_as_an_image_that_can_run_and_load_nothing(client):
    stored = upload(client, SVG).json()
    assert (stored["width"], stored["height"]) == (40, 30)
    for url in (stored["url"], stored["url"].replace("/images/", "/images/small/")):
        served = client.get(url)
        assert (served.content, served.headers["content-type"]) == (SVG, "image/svg+xml")
        rules = served.headers["content-security-policy"].split("; ")
        assert {"sandbox", "default-src 'none'"} <= set(rules) and "script" not in str(rules)


def test_an_svg_loses_its_metadata_and_keeps_its_drawing():
    drawn = """<!-- by Ada --><svg xmlns="http://www.w3.org/2000/svg" xmlns:e="http://editor.example/Ada"
    xmlns:xlink="http://www.w3.org/1999/xlink" e:file="/home/Ada/a.svg" content="Ada"><metadata>Ada</metadata>
    <e:view by="Ada"/><text>Caf<!-- Ada -->é</text><use xlink:href="#a"/></svg>"""
    kept = images.prepare(drawn.encode()).data
    assert b"Ada" not in kept and '<text>Café</text><use xlink:href="#a"/>' in kept.decode()
    assert images.prepare(kept).data == kept  # so its address survives an export


def test_what_only_looks_like_an_svg_is_refused(tmp_path):
    (secret := tmp_path / "secret").write_text("text")
    reads = f'<!DOCTYPE svg [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'.encode() + SVG.replace(
        b"alert", b"&x;"
    )
    for data in (b"<html>" + SVG + b"</html>", SVG[:-3], reads):
        with pytest.raises(Invalid, match="SVG"):
            images.prepare(data)


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize(
    ("name", "media_type", "disposition"),
    [
        ("Menü 1.PDF", "application/pdf", "inline; filename*=UTF-8''Men%C3%BC%201.PDF"),
        ("../a\\code.tar.gz", "application/octet-stream", "attachment; filename*=UTF-8''code.tar.gz"),
        ('"\r\n.mp3', "audio/mpeg", "inline; filename*=UTF-8''%22%20.mp3"),
        ("run.js", "text/plain; charset=utf-8", "inline; filename*=UTF-8''run.js"),
    ],
)
def test_a_file_is_served_by_its_name_and_never_as_a_page(store, reader, name, media_type, disposition):
    url = store(b"<html><script>", name).url
    served = reader.get(url)
    assert url.startswith("/files/") and served.content == b"<html><script>"
    assert (served.headers["content-type"], served.headers["content-disposition"]) == (
        media_type,
        disposition,
    )
    assert served.headers["x-content-type-options"] == "nosniff"
    assert reader.get(url.replace("/files/", "/images/")).status_code == 404


def test_pages_and_unknown_kinds_are_not_stored():
    assert all(map(images.is_storable, ["a.JPEG", "a.svg", "a.docx", "a.7z"]))
    assert not any(map(images.is_storable, ["a.html", "a.xhtml", "a.xml", "a.md", "a.php", ".env", "pdf"]))
    assert images.prepare_file(photo(), "wrong.png").extension == "jpg"
    with pytest.raises(Invalid):
        images.prepare_file(b"<html>", "a.html")
    with pytest.raises(TooLarge, match="20 MB"):
        images.prepare_file(bytes(limits.IMAGE_BYTES + 1), "a.zip")


def test_a_file_that_a_post_links_to_is_in_use(store, blog):
    song, picture = store(b"la", "a.mp3"), store(SVG, "a.svg")
    blog.post(content=f"[Listen]({song.url})")
    blog.post(cover=picture.url)
    assert blog.read(images.files_in_use) == {stored.url.rpartition("/")[2] for stored in (song, picture)}


def test_a_player_can_ask_for_part_of_a_file(store, reader):
    url = store(b"0123456789", "a.mp3").url
    for wanted, part, place in (("0-1", b"01", "0-1"), ("7-", b"789", "7-9"), ("8-99", b"89", "8-9")):
        served = reader.get(url, headers={"Range": f"bytes={wanted}"})
        assert (served.status_code, served.content) == (206, part)
        assert served.headers["content-range"] == f"bytes {place}/10"
    assert reader.get(url, headers={"Range": "bytes=0-1,5-6"}).content == b"0123456789"
