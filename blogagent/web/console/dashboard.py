"""The dashboard: what is read, who subscribes and what waits."""

from fastapi import Response

from blogagent.schemas.base import Id
from blogagent.schemas.selection import Selection
from blogagent.services.posts import posts
from blogagent.services.readers import subscribers
from blogagent.services.readers.views.figures import count_views
from blogagent.web.console import charts
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, filled

router = screen()
_TOP = 10
_ALL_TIME = "all time"
_PERIODS = ("last 7 days", "last 30 days", "last 12 months", _ALL_TIME)


@router.get("/dashboard")
def dashboard_page(here: Here, period: str = "last 30 days", post: Id | None = None) -> Response:
    """With `post`, the views of that one alone."""
    actor = here.actor
    wanted = filled(Selection, kind="any", ids=post and [post], period=period != _ALL_TIME and period)
    with here.db.read() as session:
        views = count_views(session, actor, wanted, "time")
        tops = {"Where readers come from": count_views(session, actor, wanted, "referrer", _TOP)}
        if not post:
            tops = {"Most read": count_views(session, actor, wanted, "post", _TOP), **tops}
        return here.page(
            session,
            "dashboard.html",
            post=post and posts.get_post(session, actor, post),
            period=period,
            periods=_PERIODS,
            views=views,
            over_time=charts.of_views(views),
            tops={heading: charts.of_views(top) for heading, top in tops.items()},
            subscribers=subscribers.counts(session) if actor.is_at_least("admin") else None,
        )
