"""Limiting how often something is done, by counting the rows that record it."""

import math
from datetime import datetime, timedelta
from ipaddress import ip_network

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from blogagent import clock
from blogagent.services.upkeep.tombstones import mark


def seconds_to_wait(
    session: Session,
    at: InstrumentedAttribute[datetime],
    same: ColumnElement[bool],
    most: int,
    window: timedelta,
) -> int:
    """Until the window holds fewer than `most` of those rows. It is 0 if it does now."""
    start = clock.now() - window
    latest = select(at).where(same, at > start).order_by(at.desc())
    oldest = session.scalar(latest.offset(most - 1).limit(1))
    return math.ceil((oldest - start).total_seconds()) if oldest else 0


def client_mark(client: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        is_v6 = ":" in client and "." not in client
        return mark(str(ip_network((client, 64), strict=False)) if is_v6 else client)
    except ValueError:  # a proxy may pass on anything
        return mark(client)
