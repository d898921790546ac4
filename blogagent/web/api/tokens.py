from fastapi import APIRouter

from blogagent.schemas.base import Page
from blogagent.schemas.credentials import NewToken, TokenCreate, TokenOut
from blogagent.services.people import credentials
from blogagent.web.api.common import RowId
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/tokens", tags=["tokens"])


@router.get("")
def list_tokens(db: Db, caller: Caller) -> Page[TokenOut]:
    with db.read() as session:
        tokens = credentials.list_tokens(session, caller)
    return Page(items=tokens, total=len(tokens), next=None)


@router.post("", status_code=201)
def create_token(body: TokenCreate, db: Db, caller: Caller) -> NewToken:
    with db.write() as session:
        return credentials.create_token(session, caller, body)


@router.delete("/{token_id}", status_code=204)
def revoke_token(token_id: RowId, db: Db, caller: Caller) -> None:
    with db.write() as session:
        credentials.revoke_token(session, caller, token_id)
