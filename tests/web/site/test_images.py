from io import BytesIO

from PIL import Image

from blogagent import limits


def photo(size=(60, 40)):
    Image.linear_gradient("L").resize(size).save(out := BytesIO(), "JPEG")
    return out.getvalue()


def upload(client, data, **options):
    return client.post("/api/images", files={"file": ("holiday.png", data, "image/png")}, **options)


def test_an_upload_is_stored_once_and_served_as_what_it_is(client):
    first = upload(client, photo())
    assert first.status_code == 201 and upload(client, photo()).json() == first.json()
    served = client.get(first.json()["url"], headers={"Authorization": ""})
    assert (served.content, served.headers["content-type"]) == (photo(), "image/jpeg")
    assert served.headers["x-content-type-options"] == "nosniff"


def test_lists_show_a_small_copy_of_a_cover(client, publish):
    for size, width in (((2000, 1000), 1000), ((60, 40), 60)):
        url = upload(client, photo(size)).json()["url"]
        publish(cover=url)
        assert (small := url.replace("/images/", "/images/small/")) in client.get("/").text
        assert Image.open(BytesIO(client.get(small).content)).width == width


def test_undo_takes_an_image_down_unless_a_post_shows_it(client, blog):
    response = upload(client, photo())
    url, undo = response.json()["url"], f"/api/changes/{response.headers['blogagent-change']}/undo"
    post = blog.post(content=f"![a]({url})")
    assert "is now shown in a post" in client.post(undo).text
    blog.edit(post, content="")
    undone = client.post(undo).json()
    assert client.get(url).status_code == 404
    client.post(f"/api/changes/{undone['id']}/undo")
    assert client.get(url).content == photo()


def test_a_contributor_may_upload_and_a_stranger_may_not(client, blog):
    assert upload(client, photo(), headers=blog.headers(blog.person("Cy", "contributor"))).status_code == 201
    assert upload(client, photo(), headers={"Authorization": ""}).status_code == 401


def test_a_refused_upload_says_why(client):
    assert "SVG" in upload(client, b"<svg/>").json()["detail"]
    for extra in (1, limits.MB):
        response = upload(client, bytes(limits.IMAGE_BYTES + extra))
        assert response.status_code == 413 and "20 MB" in response.text
