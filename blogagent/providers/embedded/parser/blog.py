"""What the parser may look up in the blog, as the person whose turn it is."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from blogagent.db import Database
from blogagent.errors import Ambiguous, NotFound
from blogagent.providers.embedded.parser.calls import Call
from blogagent.providers.embedded.parser.known import Names
from blogagent.services import references
from blogagent.services.changes.log import change_out, find
from blogagent.services.people.access import Actor
from blogagent.services.people.users import user_row
from blogagent.services.posts.posts import get_post

# The statuses from which a post can go to each. Trashing is left out: there a guess costs too much.
_MOVES_FROM = {
    "published": ("draft", "scheduled", "private"),
    "draft": ("published", "scheduled", "private"),
    "restored": ("trashed",),
}
_names = lru_cache(2)(Names)  # splitting thousands of titles takes far longer than reading them


@dataclass(frozen=True)
class Blog:
    db: Database
    person: Actor

    def names(self) -> Names:
        with self.db.read() as session:
            return _names(references.vocabulary(session, self.person))

    def author_of(self, post_id: int) -> int:
        with self.db.read() as session:
            return get_post(session, self.person, post_id).author_id

    def can_undo(self, change_id: int) -> bool:
        with self.db.read() as session:
            return change_out(session, self.person, find(session, self.person, change_id)).can_undo

    def settle(self, kind: str, name: str, call: Call, mentioned: Collection[int]) -> int | None:
        """Which of several posts or people a name means. None leaves the name to the tool.

        Raises `Ambiguous` unless the conversation, or what can be done, leaves exactly one.
        """
        to = str(call.arguments["to"][0]) if call.name == "set_status" and "to" in call.arguments else ""
        with self.db.read() as session:
            try:
                if kind == "users":
                    references.find_user(session, self.person, name)
                else:
                    references.find_post(session, self.person, name, trashed=to == "restored")
            except NotFound:
                pass
            except Ambiguous as question:
                left = question.candidates
                if kind == "posts" and to in _MOVES_FROM and len(left) <= 50:
                    left = [i for i in left if get_post(session, self.person, i).status in _MOVES_FROM[to]]
                if call.name == "update_user" and "suspended" in call.arguments:
                    left = [
                        i for i in left if user_row(session, i).suspended != call.arguments["suspended"][0]
                    ]
                if len(left) > 1:
                    left = [each for each in left if each in mentioned]
                if len(left) != 1:
                    raise
                return left[0]
        return None
