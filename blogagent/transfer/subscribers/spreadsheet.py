"""Subscribers as CSV in which no cell is a formula."""

import csv
import io

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.cells import as_text
from blogagent.models import Subscriber
from blogagent.schemas.subscribers import SubscriberFilter
from blogagent.services.people.access import Actor
from blogagent.services.readers.subscribers import conditions


def write(session: Session, actor: Actor, wanted: SubscriberFilter) -> str:
    actor.require("admin", "export subscribers")
    file = io.StringIO()
    file.write("\ufeff")  # without which Excel does not read UTF-8
    writer = csv.writer(file)
    # Ghost knows no `status`, and without the last column would subscribe those who have left.
    writer.writerow(["email", "name", "status", "created_at", "subscribed_to_emails"])
    query = select(Subscriber).where(*conditions(session, actor, wanted)).order_by(Subscriber.id)
    for row in session.scalars(query.execution_options(yield_per=1000)):
        since, gets_mail = row.created_at.isoformat(timespec="seconds"), row.status == "subscribed"
        writer.writerow([as_text(row.email), as_text(row.name), row.status, since, str(gets_mail).lower()])
    return file.getvalue()
