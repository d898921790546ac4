"""The tool that proposes research. It sends nothing: `jobs/research.py` carries out an approved plan."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from blogagent import limits
from blogagent.schemas.notes import one_line
from blogagent.services.chat.research_plans import propose
from blogagent.tools.base import Arguments, Call, Result, Tool

Query = Annotated[str, one_line("a query", limits.RESEARCH_CHARACTERS)]


class Proposal(Arguments):
    question: Annotated[str, one_line("the question", limits.RESEARCH_CHARACTERS)]
    queries: Annotated[list[Query], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] = Field(
        min_length=1,
        max_length=limits.RESEARCH_QUERIES,
        description=f"1 to {limits.RESEARCH_QUERIES} searches or addresses",
    )
    draft: bool = Field(False, description="Also write a post")


def research(call: Call, given: Proposal) -> Result:
    """Look something up on the web, with sources."""
    propose(call.session, call.actor, given.question, list(dict.fromkeys(given.queries)), draft=given.draft)
    return Result()


TOOLS = [Tool(research, writes=True, chat_only=True)]
