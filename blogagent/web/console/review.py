from fastapi import Response

from blogagent.schemas.base import Paging
from blogagent.schemas.changes import ChangeFilter
from blogagent.services import changes
from blogagent.services.posts import submissions
from blogagent.services.upkeep import checks, findings
from blogagent.text import counted
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, done, filled

router = screen()


@router.get("/review")
def review_page(here: Here, cursor: str = "", more_findings: str = "") -> Response:
    actor, mine = here.actor, ChangeFilter(waiting_for_me=True)
    with here.db.read() as session:
        waiting = changes.list_changes(session, actor, mine, filled(Paging, limit=20, cursor=cursor))
        return here.page(
            session,
            "review.html",
            waiting=waiting,
            cards=[changes.get_card(session, actor, change.id) for change in waiting.items],
            submitted=submissions.own(session, actor) if actor.role == "contributor" else [],
            findings=findings.list_findings(session, actor, filled(Paging, cursor=more_findings)),
        )


@router.post("/findings/check")
def check(here: Here) -> Outcome:
    with here.db.read() as session:
        found = checks.check_blog(session, here.actor)
    with here.db.write() as session:
        found = checks.keep_for_review(session, here.actor, found)
    return done(f"Checked the blog: {counted(len(found), 'finding') if found else 'nothing to flag'}.")


@router.post("/findings/{finding_id}/fix")
def fix(finding_id: RowId, here: Here) -> Outcome:
    write, _ = changes.bulk_change(
        here.db, here.actor, lambda w: findings.apply_fix(w.session, w.actor, finding_id)
    )
    return done(write.change)


@router.post("/findings/{finding_id}/dismiss")
def dismiss(finding_id: RowId, here: Here) -> Outcome:
    with here.db.write() as session:
        findings.dismiss(session, here.actor, finding_id)
    return done("Dismissed. It will not be flagged again.")
