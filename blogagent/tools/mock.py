"""Tools for made-up data."""

from pydantic import Field, field_validator

from blogagent import limits
from blogagent.services.upkeep import mock
from blogagent.text import counted
from blogagent.tools.base import Arguments, Call, Result, Tool


class HowMany(Arguments):
    count: int = Field(ge=1, description=f"At most {limits.NEW_ROWS_PER_TURN}")

    @field_validator("count")
    @classmethod
    def _within_limit(cls, count: int) -> int:
        if count > limits.NEW_ROWS_PER_TURN:
            most = f"{limits.NEW_ROWS_PER_TURN:,}"
            raise ValueError(f"one chat turn can create at most {most} rows; `blogagent seed` makes more")
        return count


class MockPosts(HowMany):
    author: str | None = None


def create_mock_users(call: Call, given: HowMany) -> Result:
    """Make up people, for demos and tests."""
    mock.create_mock_users(call.session, call.actor, given.count)
    return Result()


def create_mock_posts(call: Call, given: MockPosts) -> Result:
    """Make up filler drafts, for demos and tests."""
    mock.create_mock_posts(call.session, call.actor, given.count, author_id=call.user(given.author))
    return Result()


def remove_mock_data(call: Call, _given: Arguments) -> Result:
    """Remove all mock people and posts that real content does not depend on."""
    spared = mock.remove_mock_data(call.session, call.actor)
    kept = f"{counted(spared.users, 'mock user')} and {counted(spared.posts, 'mock post')}"
    return Result(f"Spared {kept}, which real work depends on." if spared.users or spared.posts else "")


TOOLS = [
    Tool(create_mock_users, writes=True),
    Tool(create_mock_posts, writes=True),
    Tool(remove_mock_data, writes=True, destructive=True),
]
