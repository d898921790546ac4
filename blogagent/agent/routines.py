"""The job that gives a routine's message to the agent, as a turn of its owner's."""

from blogagent.agent.turn import Agent, Turn
from blogagent.errors import BlogError
from blogagent.jobs.routines import still_wanted
from blogagent.jobs.run import Run
from blogagent.schemas.chat import ChatRequest
from blogagent.services.people.access import Actor


def ask(run: Run) -> None:
    async def converse(owner: Actor, request: ChatRequest) -> Turn:
        agent = Agent(run.db, run.provider, run.settings)
        try:
            # With a key, a turn that has made previews is not repeated after a crash.
            turn = await agent.begin(owner, request, key=f"job {run.turn_id}")
            await turn.response()
        finally:
            await agent.close()
        return turn

    def answer() -> None:
        with run.read() as session:
            owner, routine = run.owner(session), still_wanted(session, run)
        if routine and run.conversation:
            turn = run.wait_for(
                converse(owner, ChatRequest(message=routine.message, conversation=run.conversation))
            )
            if turn.failure:
                raise BlogError("The agent did not finish, and its answer says why.")

    run.step(answer)
