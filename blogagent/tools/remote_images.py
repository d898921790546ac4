"""The tool that proposes copying remote images. It fetches nothing: the job does, once it is approved."""

from pydantic import Field

from blogagent.services.site import remote_images
from blogagent.services.upkeep import job_requests
from blogagent.tools.base import Arguments, Call, Result, Tool


class Source(Arguments):
    host: str | None = Field(None, max_length=300, description="Only from this site")


def copy_images(call: Call, given: Source) -> Result:
    """Copy the images that posts load from other sites into the blog."""
    plan = remote_images.plan(call.session, call.actor, given.host)
    job_requests.propose(
        call.session, call.actor, remote_images.COPY_IMAGES, plan.arguments(), plan.in_words()
    )
    return Result(exposes=True)  # a host is a piece of someone's body


TOOLS = [Tool(copy_images, writes=True)]
