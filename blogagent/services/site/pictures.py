"""Checking a picture or a linked file and making it fit to publish. Nothing here touches the database."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256

from blogagent import limits
from blogagent.errors import TooLarge
from blogagent.services.site.file_types import FILE_TYPES, IMAGE_TYPES, extension_of

# The largest picture takes over half a gigabyte, which the allocator then keeps for the thread that used it.
_ONE_THREAD = ThreadPoolExecutor(1)


@dataclass(frozen=True)
class Picture:
    data: bytes
    extension: str
    width: int
    height: int
    small: bytes | None = None

    @property
    def file(self) -> str:
        return f"{sha256(self.data).hexdigest()[:32]}.{self.extension}"


def prepare(data: bytes) -> Picture:
    """Slow, so call it before taking the write lock.

    A picture that needs no work keeps its bytes, so an exported image has the same address when imported.
    """
    from blogagent.services.site.image_processing import process  # Pillow is loaded only when used

    check_bytes(data, "The image")
    return _ONE_THREAD.submit(process, data).result()


def is_storable(name: str) -> bool:
    """Whether a file of this name is of a kind that `prepare_file` takes."""
    return extension_of(name) in {*IMAGE_TYPES, "jpeg", "jfif", "avif", *FILE_TYPES}


def prepare_file(data: bytes, name: str) -> Picture:
    """A linked file keeps its bytes, and is known by its name. Anything else must be a picture."""
    if (extension := extension_of(name)) not in FILE_TYPES:
        return prepare(data)
    check_bytes(data, "The file")
    return Picture(data, extension, 0, 0)


def check_bytes(data: bytes, subject: str) -> None:
    if len(data) > limits.IMAGE_BYTES:
        raise TooLarge(f"{subject} is larger than the limit of {limits.IMAGE_BYTES // limits.MB} MB.")
