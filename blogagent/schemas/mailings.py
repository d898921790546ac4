from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from blogagent.schemas.base import Id, Input, Paging
from blogagent.schemas.users import Email
from blogagent.text import counted, listed

MailingStatus = Literal["scheduled", "sending", "sent", "stopped"]


class Letter(BaseModel):
    subject: str
    text: str
    html: str


class Tally(BaseModel):
    sent: int = Field(0, description="Taken by the mail server")
    unknown: int = Field(0, description="In flight at a crash or a broken connection, and never sent again")
    bounced: int = Field(0, description="Refused for good, because of the address")
    refused: int = Field(0, description="Refused for another reason, or put off too often")
    skipped: int = Field(0, description="No longer subscribed when their turn came")
    waiting: int = Field(0, description="Still to be sent, or never sent if the mailing was stopped")

    def in_words(self) -> str:
        others = {
            "unknown, who may not have got it and will not be sent it again": self.unknown,
            "bounced": self.bounced,
            "refused by the mail server": self.refused,
            "no longer subscribed": self.skipped,
            "not sent yet": self.waiting,
        }
        rest = listed([f"{number:,} {words}" for words, number in others.items() if number])
        return f"Sent to {counted(self.sent, 'subscriber')}{'; ' + rest if rest else ''}."


class MailingOut(Tally):
    id: int
    post_id: int
    subject: str
    status: MailingStatus
    at: datetime = Field(description="When it began, or is to")
    job_id: int
    note: str = Field(description="Why it stopped or waits")
    outdated: bool = Field(description="It is scheduled, and the post was edited after its preview")


class MailingQuery(Paging):
    post_id: Id | None = None


class FailedDelivery(BaseModel):
    subscriber_id: int | None
    email: str | None = Field(description="Null once the subscriber is deleted")
    status: str
    reply: str = Field(description="The mail server's")


class TestMail(Input):
    to: Email | None = Field(None, description="Default: your own address")
