import struct
import zlib
from io import BytesIO

import pytest
from PIL import ExifTags, Image, ImageCms, ImageSequence, PngImagePlugin

from blogagent import limits
from blogagent.errors import Invalid, TooLarge
from blogagent.services.site.pictures import prepare


def saved(kind, size=(60, 40), mode="RGB", colour="red", **options):
    Image.new(mode, size, colour).save(out := BytesIO(), kind, **options)
    return out.getvalue()


def opened(picture):
    return Image.open(BytesIO(picture.data))


def located(orientation=1):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "my-home"
    return exif.tobytes()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_a_photo_is_turned_upright_and_loses_its_location(kind):
    photo = saved(kind, exif=located(orientation=6))
    assert b"my-home" in photo
    picture = prepare(photo)
    assert opened(picture).size == (picture.width, picture.height) == (40, 60)
    assert b"my-home" not in picture.data and not opened(picture).getexif()
    assert prepare(picture.data) == picture


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_both_sizes_of_a_large_photo_are_turned_once_and_keep_its_colours(kind, mode):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes() if mode == "RGB" else None
    picture = prepare(saved(kind, (300, 3000), mode, exif=located(orientation=6), icc_profile=profile))
    sizes = [opened(picture), Image.open(BytesIO(picture.small))]
    assert [image.size for image in sizes] == [(2400, 240), (1000, 100)]
    assert [(image.info.get("icc_profile"), dict(image.getexif())) for image in sizes] == [(profile, {})] * 2


def test_other_places_for_a_location_are_emptied_too():
    (text := PngImagePlugin.PngInfo()).add_text("Location", "my-home")
    (private := PngImagePlugin.PngInfo()).add(b"prVt", b"my-home")
    second = Image.new("RGB", (60, 40))
    for photo in (
        saved("PNG", pnginfo=text),
        saved("PNG", pnginfo=private),
        saved("JPEG", xmp=b"my-home"),
        saved("WEBP", xmp=b"my-home"),
        saved("JPEG", comment="my-home"),
        saved("GIF", comment="my-home"),
        saved("JPEG") + b"a video from my-home",
        saved("WEBP") + b"a video from my-home",
        saved("JPEG") + saved("JPEG", exif=located()),
        saved("MPO", save_all=True, append_images=[second], exif=located()),
    ):
        assert b"my-home" in photo and b"my-home" not in prepare(photo).data


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("JPEG", "CMYK"),
        ("JPEG", "L"),
        ("PNG", "RGBA"),
        ("PNG", "P"),
        ("PNG", "I;16"),
        ("GIF", "P"),
        ("WEBP", "RGBA"),
    ],
)
def test_a_wide_picture_is_shrunk_once(kind, mode):
    picture = prepare(saved(kind, (4800, 100), mode, 90))
    assert opened(picture).size == (2400, 50)
    assert prepare(picture.data).data == picture.data
    assert (opened(picture).mode == "RGBA") == (mode == "RGBA")


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_an_animation_keeps_its_frames_and_pace(kind):
    rest = [Image.new("RGB", (3000, 20), colour) for colour in ("green", "blue")]
    picture = prepare(
        saved(kind, (3000, 20), save_all=True, append_images=rest, duration=[50, 200, 90], loop=0)
    )
    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(opened(picture))]
    assert [(frame.width, frame.info["duration"]) for frame in frames] == [
        (2400, 50),
        (2400, 200),
        (2400, 90),
    ]
    assert prepare(picture.data).data == picture.data


def claiming(width, height):
    png = saved("PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        (b'<?xml version="1.0"?><svg onload="alert(1)"/>', Invalid, "SVG"),
        (b"", Invalid, "not a JPEG"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", Invalid, "not a JPEG"),
        (saved("JPEG", (600, 400))[:-900], Invalid, "damaged"),
        (claiming(9000, 9000), TooLarge, "64 megapixels"),
        (claiming(10_000, 10_000), TooLarge, "64 megapixels"),
        (claiming(90_000, 90_000), TooLarge, "64 megapixels"),
        (bytes(limits.IMAGE_BYTES + 1), TooLarge, "20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, error, words):
    with pytest.raises(error, match=words):
        prepare(data)
