"""Subscribers in blogagent's own export.

An export may be pushed to a repository or built into a static site. So they lie in a folder that git, site
generators and the importer's search for linked files all pass over, and that only its owner can open.
"""

from pathlib import Path

from pydantic import BaseModel, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.errors import Invalid
from blogagent.models import Mailbox, Subscriber
from blogagent.schemas.base import problems
from blogagent.schemas.subscribers import tidy_name
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.sheets import valid_email
from blogagent.transfer.records import KeptMailbox, Reader, Source

FILE = Path(".private", "subscribers.json")
_MISSING = f"The subscribers are missing, because the export has no {FILE.as_posix()}"


class _Kept(BaseModel):
    subscribers: list[Reader]
    mailboxes: list[KeptMailbox]


def write(session: Session, folder: Path) -> int:
    """Gives the number of subscribers, or if it is greater, of addresses that are remembered."""
    readers = select(
        Subscriber.email, Subscriber.name, Subscriber.status, Subscriber.created_at, Subscriber.source
    )
    boxes = select(Mailbox.mark, Mailbox.key, Mailbox.left_at, Mailbox.erased, Subscriber.email)
    boxes = boxes.outerjoin(Subscriber, Subscriber.id == Mailbox.subscriber_id)
    kept = _Kept(
        subscribers=[Reader(*row) for row in session.execute(readers.order_by(Subscriber.id))],
        mailboxes=sorted((KeptMailbox(*row) for row in session.execute(boxes)), key=lambda box: box.mark),
    )
    if size := max(len(kept.subscribers), len(kept.mailboxes)):
        save(folder / FILE, kept.model_dump_json(indent=1))
    return size


def save(path: Path, text: str) -> None:
    path.parent.mkdir(0o700, exist_ok=True)
    path.with_name(".gitignore").write_bytes(b"*\n")
    path.touch(0o600)
    path.write_bytes(text.encode())


def holds(folder: Path, file: Path) -> bool:
    return (folder / file).is_file() and (folder / file).resolve().is_relative_to(folder.resolve())


def read(folder: Path, expected: int, source: Source) -> None:
    if not holds(folder, FILE):
        if expected:
            source.notes.count(_MISSING, "address", expected)
            source.notes.advice[_MISSING] = (
                "It is hidden, and git leaves it out. Copy it in, and import again."
            )
        return
    try:
        kept = _Kept.model_validate_json(decode((folder / FILE).read_bytes()))
    except ValidationError as error:
        raise Invalid(f"{FILE} cannot be used: {problems(error)}.") from None
    for number, reader in enumerate(kept.subscribers):
        if not (email := valid_email(reader.email)):
            raise Invalid(f"{FILE} cannot be used: subscribers.{number} has no valid e-mail address.")
        reader.email, reader.name = email, tidy_name(reader.name)
        source.subscribers[email] = reader
    source.mailboxes = list({mailbox.mark: mailbox for mailbox in kept.mailboxes}.values())
