import mimetypes
import re
import sys

import pytest
from fastapi.testclient import TestClient

from blogagent.web.app import create_app


@pytest.fixture
def backend():
    return "sqlite"


def files_of(page):
    return re.findall(r'(?:href|src)="([^"]+\.(?:js|css|png)\b[^"]*)"', page)


def test_the_api_reference_needs_no_other_server(client):
    page = client.get("/docs").text
    assert "://" not in page and len(files_of(page)) == 3
    assert all(client.get(address).is_success for address in files_of(page))


def test_scripts_and_styles_keep_their_media_types_whatever_the_system_says(monkeypatch, request):
    mimetypes.init()
    for suffix in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    client = request.getfixturevalue("client")
    addresses = [address for page in ("/", "/admin", "/docs") for address in files_of(client.get(page).text)]
    served = {client.get(address).headers["content-type"].partition(";")[0] for address in addresses}
    assert served - {"image/png"} == {"text/css", "text/javascript"}


def test_without_the_embedded_models_libraries_the_blog_runs_and_chat_says_why_not(
    settings, blog, monkeypatch
):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    with TestClient(create_app(settings), headers=blog.headers()) as client:
        assert client.get("/").is_success and client.get("/readyz").is_success
        error = client.post("/api/chat", json={"message": "hello"}).json()["error"]
    assert "needs xllamacpp" in error and "GOOGLE_API_KEY" in error
