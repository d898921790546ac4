"""Decoding a picture, and drawing it again where it is too large or holds metadata."""

import re
import struct
from dataclasses import replace
from io import BytesIO
from math import isqrt
from typing import Any

from lxml import etree
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from blogagent import limits
from blogagent.errors import Invalid, TooLarge
from blogagent.services.site.pictures import Picture, check_bytes

_LARGEST = (2400, 12_000)  # tall, so that a long screenshot stays legible
_SMALL = (1000, 2000)
_MOST_FRAMES = 5_000
# What each format is stored as. MPO is a phone's JPEG with a depth map or a second view attached.
_STORED_AS = {"JPEG": "jpg", "MPO": "jpg", "PNG": "png", "GIF": "gif", "WEBP": "webp", "AVIF": "webp"}
_ENDINGS = {"jpg": b"\xff\xd9", "png": b"IEND\xaeB`\x82", "gif": b";"}
# What Pillow reports of a file that says how to draw the picture, and nothing about where or by whom.
_HARMLESS = {
    *("jfif", "jfif_version", "jfif_unit", "jfif_density", "dpi", "progressive", "progression"),
    *("adobe", "adobe_transform", "icc_profile", "gamma", "srgb", "chromaticity", "aspect", "interlace"),
    *("transparency", "background", "version", "extension", "loop", "duration", "timestamp"),
    *("bbox", "blend", "disposal", "default_image"),
}
_SVG_SIZE = re.compile(r"(\d{1,6})(?:\.\d*)?(?:px)?[\s,]+(\d{1,6})(?:\.\d*)?(?:px)?$")
_FOREIGN = re.compile(r"\{(?!http://www\.w3\.org/)")
_JPEG_SEGMENTS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, IndexError, RuntimeError, struct.error)

# The allocator gives blocks this large back to the system. It would keep those of the usual size.
Image.core.set_block_size(64 * limits.MB)  # type: ignore[attr-defined]


def process(data: bytes) -> Picture:
    try:
        with Image.open(BytesIO(data), formats=["JPEG", "PNG", "GIF", "WEBP", "AVIF"]) as image:
            extension = _STORED_AS[image.format or ""]
            frames = 1 if extension == "jpg" else getattr(image, "n_frames", 1)
            _check_pixels(image, frames)
            if _decodes_bare(image, frames) and _is_plain(image, data, extension):
                picture = Picture(data, extension, *image.size)
            else:
                picture = _redraw(image, extension, frames, _LARGEST)
            if picture.width > _SMALL[0] and frames == 1:
                small = _redraw(image, extension, 1, _SMALL).data
                picture = replace(picture, small=small if len(small) < len(picture.data) else None)
    except UnidentifiedImageError:
        if b"<svg" in data:
            return _drawing(data)
        raise Invalid("That file is not a JPEG, PNG, GIF, WebP, AVIF or SVG image.") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels() from None
    except _DAMAGE as error:
        raise Invalid(f"The image is damaged: {error}.") from None
    check_bytes(picture.data, "Once converted, the image")
    return picture


def _drawing(data: bytes) -> Picture:
    """An SVG may keep its scripts, since the headers that it is served with keep it from running any."""
    try:
        root = etree.fromstring(data)
    except etree.XMLSyntaxError as error:
        raise Invalid(f"The SVG image is damaged: {error.msg}.") from None
    whole = etree.tostring(root.getroottree())
    _strip_metadata(root)
    if etree.tostring(root) != whole:
        etree.cleanup_namespaces(root)
        data = etree.tostring(root, encoding="utf-8")
    if root.tag != "{http://www.w3.org/2000/svg}svg" or not len(root):
        raise Invalid("Browsers would show nothing for that SVG: it lacks an <svg xmlns=…> with content.")
    stated = f"{root.get('width')} {root.get('height')}"
    size = _SVG_SIZE.fullmatch(stated) or _SVG_SIZE.search(root.get("viewBox", "")[-100:].strip())
    return Picture(data, "svg", *((int(size[1]), int(size[2])) if size else (300, 150)))


def _strip_metadata(root: etree._Element) -> None:
    """Editors note authors and file paths in comments, in <metadata>, and under namespaces of their own."""
    elements = list(root.iter(etree.Element))
    tags = {str(element.tag) for element in elements}
    attributes = {str(name) for element in elements for name in element.attrib}
    etree.strip_elements(root, etree.Comment, "{*}metadata", *filter(_FOREIGN.match, tags), with_tail=False)
    etree.strip_attributes(root, "content", *filter(_FOREIGN.match, attributes))  # draw.io's whole source


def _check_pixels(image: Image.Image, frames: int) -> None:
    if image.width * image.height > limits.IMAGE_PIXELS:
        raise _too_many_pixels()
    if frames > _MOST_FRAMES or image.width * image.height * frames > limits.ANIMATION_PIXELS:
        raise TooLarge(
            f"The animation is past the limit of {_MOST_FRAMES:,} frames or "
            f"{limits.ANIMATION_PIXELS // 10**6} megapixels in all. Shorten or shrink it."
        )


def _too_many_pixels() -> TooLarge:
    return TooLarge(f"The image is larger than the limit of {limits.IMAGE_PIXELS // 10**6} megapixels.")


def _decodes_bare(image: Image.Image, frames: int) -> bool:
    """Reads every frame, since damage and metadata can both come late in a file."""
    found = set(image.info)
    for frame in range(frames):
        image.seek(frame)
        _check_pixels(image, frames)  # a GIF's later frames may be larger than its first
        image.load()
        found |= set(image.info)
    return found <= _HARMLESS


def _is_plain(image: Image.Image, data: bytes, extension: str) -> bool:
    return (
        image.format not in ("MPO", "AVIF")
        and image.width <= _LARGEST[0]
        and image.height <= _LARGEST[1]
        and all(body.startswith(_JPEG_SEGMENTS) for _, body in getattr(image, "applist", ()))
        and not getattr(image, "private_chunks", None)
        # Phones append videos and further pictures, each with a location of its own.
        and _ends_with_picture(data, extension)
        and not any(mark in data for mark in (b"Exif\0\0", b"<x:xmpmeta"))
    )


def _ends_with_picture(data: bytes, extension: str) -> bool:
    if extension == "webp":  # which states its length, and has no closing mark
        return int.from_bytes(data[4:8], "little") + 8 == len(data)
    return data.endswith(_ENDINGS[extension])


def _redraw(image: Image.Image, extension: str, frames: int, box: tuple[int, int]) -> Picture:
    image.seek(0)
    options: dict[str, Any] = {"quality": 85}
    if image.mode in ("RGB", "RGBA", "P"):  # any other profile would not describe the converted pixels
        options["icc_profile"] = image.info.get("icc_profile")
    if frames > 1:
        # A GIF that names no count plays once.
        options |= {"loop": image.info["loop"]} if "loop" in image.info else {}
        # Every frame is held at once, so together they get the room of one picture.
        side = isqrt(limits.IMAGE_PIXELS * image.width // (frames * image.height))
        box = max(1, min(box[0], side)), box[1]
        drawn, durations = [], []
        for frame in ImageSequence.Iterator(image):
            drawn.append(_fitted(frame.copy(), box))
            durations.append(frame.info.get("duration", 100))
        first = drawn[0]
        options |= {"save_all": True, "append_images": drawn[1:], "duration": durations}
        options |= {"disposal": 2} if extension == "gif" and first.mode == "RGBA" else {}
    else:
        first = _fitted(image, box)
    first.save(out := BytesIO(), Image.registered_extensions()[f".{extension}"], **options)
    return Picture(out.getvalue(), extension, *first.size)


def _fitted(image: Image.Image, box: tuple[int, int]) -> Image.Image:
    """Upright, no larger than the box, and with no metadata.

    The image itself may be turned and shrunk on the way, since each copy of a large one is 256 MB.
    """
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "I;16":  # converting would clip its values instead of scaling them
        image = image.point(lambda value: value / 256)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image.thumbnail(box, Image.Resampling.LANCZOS)
    fitted = image.copy()
    fitted.info = {}
    return fitted
