"""Reading the lists that newsletter services export. Whoever is in doubt gets no mail."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, tzinfo

from blogagent import clock
from blogagent.cells import as_written
from blogagent.errors import Invalid
from blogagent.models import SubscriberStatus
from blogagent.schemas.subscribers import tidy_name
from blogagent.transfer.parsing.dates import BAD_DATE, parse_date
from blogagent.transfer.parsing.sheets import BAD_ROWS, Row, Sheet, word
from blogagent.transfer.records import Reader, Source, storable

# A service, and headings that its list has and a list of staff has not. The first that fits counts.
_SERVICES = (
    ("a Mailchimp list", ["memberrating|optintime|confirmtime|unsubtime|cleantime|euid"]),
    ("a Substack list", ["emaildisabled"]),
    ("a Substack list", ["activesubscription", "expiry"]),
    ("a Substack list", ["stripeplan|paidupgradedate|subscriptionsource"]),
    ("a beehiiv list", ["status", "tier|subscriptiontier", "createdat|created"]),
    ("a list of subscribers", ["status", "subscribedtoemails"]),
    ("a Ghost list", ["subscribedtoemails|complimentaryplan"]),
)
_ANY_SERVICE = "(un)?subscribed(at|on)?|(un)?subscri(be|ption)date|subscri(ber|ption)status"
_STATUS = "(subscriber|subscription|email|emailmarketing)?status"
_WORDS: dict[SubscriberStatus, str] = {
    "subscribed": "subscribed|active|confirmed|enabled|free|paid|comped|premium",
    "unconfirmed": "unconfirmed|pending|validating|needsattention|paused|nonsubscribed|archived",
    "bounced": "bounced|cleaned|invalid|undeliverable",
    "unsubscribed": "unsubscribed|inactive|cancell?ed|complained|junk|blocked|optedout",
}
_STRICTNESS = list(_WORDS)  # where a person's cells or rows disagree, the last of these wins
_YES, _NO = "true|yes|y|t|1|wahr|vrai|verdadero", "false|no|n|f|0|falsch|faux|falso"
# Columns that say yes, or give a date, for those who get no mail.
_MARKS: dict[SubscriberStatus, str] = {
    "unsubscribed": "unsub(scribed(at|on)?|scri(be|ption)date|time)|emaildisabled|deletedat|opt(ed)?out",
    "bounced": "cleantime|bounced(at)?",
}
_WANTS_MAIL = "subscribed(toemails)?"
# The earliest first: beehiiv keeps the day on which someone joined at Substack.
_JOINED = ("subscriptiondate|subscribed(at|on)|startdate", "optintime", "confirmtime", "created(at)?")
_UNCLEAR = "Readers whose status is not understood become unconfirmed, and get no mail"


def service_of(sheet: Sheet) -> str | None:
    """What kind of list it is, if its columns show it to be one of subscribers."""
    if "email" not in sheet.columns:
        return None
    for service, patterns in _SERVICES:
        if all(sheet.find(pattern) is not None for pattern in patterns):
            return service
    index = sheet.find(_STATUS)
    said = {word(cells[index]) for _, cells in sheet.lines if index is not None and index < len(cells)}
    hints = sheet.find_all(_ANY_SERVICE) or said & {"subscribed", "unsubscribed"}
    return "a list of subscribers" if hints and "role" not in sheet.columns else None


def read_subscribers(sheets: Sequence[Sheet], zone: tzinfo) -> Source:
    source = Source(service_of(sheets[0]) or "a list of subscribers")
    places: dict[str, str] = {}
    for sheet in sheets:
        if "email" not in sheet.columns:
            raise Invalid(f"{sheet.name} has no column of e-mail addresses, so it lists no subscribers.")
        where = f"{sheet.name}, line" if sheets[1:] else "line"
        for place, reader in _readers(sheet, source, UTC if service_of(sheet) else zone, where):
            if (first := source.subscribers.setdefault(reader.email, reader)) is not reader:
                first.status = max(first.status, reader.status, key=_STRICTNESS.index)
                source.notes.add(BAD_ROWS, f"{place}: it repeats {places[reader.email]}", "row")
            places.setdefault(reader.email, place)
    return source


def _readers(sheet: Sheet, source: Source, zone: tzinfo, where: str) -> Iterator[tuple[str, Reader]]:
    columns = _Columns(sheet)
    if columns.default != "subscribed":
        source.notes.add(f"Going by its name, everyone in this file is {columns.default}", sheet.name, "file")
    for row in sheet.rows(source.notes, columns.used, where):
        assert row.email
        place, status = f"{where} {row.line}", columns.status(row)
        if status is None:
            source.notes.add(_UNCLEAR, place, "row")
        written = next(filter(None, map(row.cell, columns.joined)), "")
        if (joined := parse_date(written, zone)) is None and written:
            source.notes.add(BAD_DATE, f"{place}: {written}", "date")
        email, name = as_written(row.email), tidy_name(storable(as_written(row.name)))
        yield place, Reader(email, name, status or "unconfirmed", joined and min(joined, clock.now()))


class _Columns:
    def __init__(self, sheet: Sheet) -> None:
        self.stated, self.wants_mail = sheet.find(_STATUS), sheet.find(_WANTS_MAIL)
        self.marks = [(status, index) for status in _MARKS for index in sheet.find_all(_MARKS[status])]
        self.joined = [sheet.find(pattern) for pattern in _JOINED]
        people = [sheet.columns.get(name) for name in ("email", "name", "first", "last")]
        self.used = {self.stated, self.wants_mail, *self.joined, *people}
        self.used |= {index for _, index in self.marks}
        # A file such as nonsubscribed_….csv or unsubscribed.csv may say so in nothing but its name.
        name = re.match("(un|non)subscribed|archived|bounced", word(sheet.name))
        is_silent = self.stated is None and self.wants_mail is None
        self.default = (is_silent and name and _named(name[0])) or "subscribed"

    def status(self, row: Row) -> SubscriberStatus | None:
        """None if a cell is not understood, unless another says that they get no mail anyway."""
        found: list[SubscriberStatus | None] = [self.default]
        if stated := row.cell(self.stated):
            found.append(_named(stated))
        # Our own export says "false" for all who get no mail, and in `status` why.
        if (wants := row.cell(self.wants_mail)) and found[-1] == "subscribed" and not _is(_YES, wants):
            found.append("unsubscribed" if _is(_NO, wants) else None)
        for status, index in self.marks:
            if (cell := row.cell(index)) and not _is(f"{_NO}|null|none|na|0*", cell):
                found.append(status if _is(_YES, cell) or re.search(r"\d", cell) else None)
        strictest = max(filter(None, found), key=_STRICTNESS.index)
        return None if None in found and strictest == "subscribed" else strictest


def _named(text: str) -> SubscriberStatus | None:
    return next((status for status, words in _WORDS.items() if _is(words, text)), None)


def _is(words: str, text: str) -> bool:
    return bool(re.fullmatch(words, word(text)))
