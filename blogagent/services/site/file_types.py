"""The kinds of file that the blog stores, by extension, and the type that each is served as.

A table of our own, since the system's differs between machines and would call some files HTML or script.
"""

from pathlib import PurePosixPath

IMAGE_TYPES = {
    "gif": "image/gif",
    "jpg": "image/jpeg",
    "png": "image/png",
    "svg": "image/svg+xml",
    "webp": "image/webp",
}
DOWNLOAD = "application/octet-stream"
_TEXT = "asc bib c cpp diff go h java js patch py r rb rs sh sql tex txt"
_DOWNLOADS = (
    "7z bz2 gz rar tar tgz xz zip zst "
    "csv doc docx epub ics ipynb json mobi numbers odg odp ods odt pages pps ppsx ppt pptx ps rtf "
    "tsv xls xlsx gpx kml kmz mid midi stl vtt avi wmv"
)
FILE_TYPES = {
    **dict.fromkeys(_TEXT.split(), "text/plain; charset=utf-8"),
    **dict.fromkeys(_DOWNLOADS.split(), DOWNLOAD),
    "pdf": "application/pdf",
    "bmp": "image/bmp",
    "ico": "image/x-icon",
    "aac": "audio/aac",
    "flac": "audio/flac",
    "m4a": "audio/mp4",
    "mp3": "audio/mpeg",
    "oga": "audio/ogg",
    "ogg": "audio/ogg",
    "opus": "audio/ogg",
    "wav": "audio/wav",
    "m4v": "video/mp4",
    "mov": "video/quicktime",
    "mp4": "video/mp4",
    "ogv": "video/ogg",
    "webm": "video/webm",
}


def extension_of(name: str) -> str:
    return PurePosixPath(name).suffix[1:].lower()
