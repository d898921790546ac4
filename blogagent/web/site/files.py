"""Pictures and linked files. Anyone who can write may have made one, so none may act as a page."""

from pathlib import PureWindowsPath
from urllib.parse import quote

from blogagent.errors import NotFound
from blogagent.models.images import folder_of
from blogagent.services.site import images
from blogagent.services.site.file_types import DOWNLOAD, FILE_TYPES, IMAGE_TYPES, extension_of
from blogagent.web.site.pages import Visit
from blogagent.web.site.replies import FOREVER, Reply

# An SVG that is opened by itself is a document. This lets it draw, but not run, load or send anything.
_INERT = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox"
# Browsers' own viewers and players do not start in a sandbox.
_VIEWED = "script-src 'none'; frame-ancestors 'none'"


def stored(visit: Visit, file: str, *, small: bool = False) -> Reply:
    if "/" in file or not visit.path.startswith(f"/{folder_of(file)}/"):
        raise NotFound
    data, extension = images.image_bytes(visit.session, file, small=small), extension_of(file)
    if extension in IMAGE_TYPES:
        headers = {"content-security-policy": _INERT} if extension == "svg" else {}
        return Reply(data, IMAGE_TYPES[extension], headers=FOREVER | headers)
    media_type = FILE_TYPES[extension]
    name = PureWindowsPath(images.name_of(visit.session, file)).name  # which splits at both slashes
    name += "" if extension_of(name) == extension else f".{extension}"
    disposition = "attachment" if media_type == DOWNLOAD else "inline"
    headers = {
        "accept-ranges": "bytes",  # without which Safari plays nothing, and no player can seek
        "content-disposition": f"{disposition}; filename*=UTF-8''{quote(name, safe='')}",
        "content-security-policy": _VIEWED,
    }
    return Reply(data, media_type, headers=FOREVER | headers)
