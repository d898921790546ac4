from fastapi import Response

from blogagent.schemas.credentials import TokenCreate
from blogagent.services import choices
from blogagent.services.people import credentials
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, done, reveal

router = screen()


@router.get("/tokens")
def tokens_page(here: Here) -> Response:
    with here.db.read() as session:
        tokens = credentials.list_tokens(session, here.actor)
        holders = choices.names(session, {token.user_id for token in tokens})
        return here.page(session, "tokens.html", tokens=tokens, holders=holders)


@router.post("/tokens")
def create(body: TokenCreate, here: Here) -> Outcome:
    with here.db.write() as session:
        made = credentials.create_token(session, here.actor, body)
        where = f"{here.address(session)}/{made.kind}"
    return reveal(
        "Your new token", made.token, f"It is shown only now. Send it to {where} as a bearer token."
    )


@router.post("/tokens/{token_id}/revoke")
def revoke(token_id: RowId, here: Here) -> Outcome:
    with here.db.write() as session:
        credentials.revoke_token(session, here.actor, token_id)
    return done("The token is revoked.")
