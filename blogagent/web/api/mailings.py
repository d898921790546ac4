from typing import Annotated

from fastapi import APIRouter, Query, Response

from blogagent.schemas.base import Page, Paging
from blogagent.schemas.changes import ChangeDetail
from blogagent.schemas.mailings import FailedDelivery, Letter, MailingOut, MailingQuery, TestMail
from blogagent.services.changes import change
from blogagent.services.mail import trials
from blogagent.services.readers.mailings import asking, listing
from blogagent.web.api.common import RowId
from blogagent.web.deps import Caller, Db

router = APIRouter(tags=["mail"])


@router.post("/posts/{post_id}/send", status_code=202)
def send_post(post_id: RowId, response: Response, db: Db, caller: Caller) -> ChangeDetail:
    """Preview the post as mail to subscribers. Nothing is sent until this change is approved."""
    with change(db, caller) as write:
        asking.propose(write, post_id)
    assert write.preview
    response.headers["Blogagent-Change"] = str(write.preview.id)
    return write.preview


@router.get("/mailings")
def list_mailings(query: Annotated[MailingQuery, Query()], db: Db, caller: Caller) -> Page[MailingOut]:
    """Those that were approved, the newest first."""
    with db.read() as session:
        return listing.list_mailings(session, caller, query)


@router.get("/mailings/{mailing_id}")
def get_mailing(mailing_id: RowId, db: Db, caller: Caller) -> MailingOut:
    with db.read() as session:
        return listing.get_mailing(session, caller, mailing_id)


@router.get("/mailings/{mailing_id}/letter")
def get_letter(mailing_id: RowId, db: Db, caller: Caller) -> Letter:
    """The mail itself, also while it is a preview."""
    with db.read() as session:
        return listing.get_letter(session, caller, mailing_id)


@router.get("/mailings/{mailing_id}/failures")
def list_failures(
    mailing_id: RowId, paging: Annotated[Paging, Query()], db: Db, caller: Caller
) -> Page[FailedDelivery]:
    with db.read() as session:
        return listing.failed(session, caller, mailing_id, paging)


@router.post("/mailings/{mailing_id}/stop")
def stop_mailing(mailing_id: RowId, db: Db, caller: Caller) -> MailingOut:
    with db.write() as session:
        return listing.stop_mailing(session, caller, mailing_id)


@router.post("/mail/test", status_code=204)
def send_test(db: Db, caller: Caller, body: TestMail | None = None) -> None:
    """Send a mail at once. A failure is a conflict that explains it."""
    with db.read() as session:
        trial = trials.of_server(session, caller, body.to if body else None)
    trial.send()
