"""The tool that proposes sending a post to subscribers. It sends nothing: a job does, once it is approved."""

from blogagent.services.readers.mailings import asking
from blogagent.tools.base import Call, Result, Tool
from blogagent.tools.posts import OnePost


def send_post(call: Call, given: OnePost) -> Result:
    """E-mail a post to subscribers as a newsletter. A scheduled post goes when it is published."""
    assert call.write
    asking.join_turn(call.write, post_id := given.id(call))
    asking.propose(call.write, post_id)
    return Result(data={"posts": [post_id]})


TOOLS = [Tool(send_post, writes=True, destructive=True)]
