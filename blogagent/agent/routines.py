"""The job that gives a routine's message to the agent, as a turn of its owner's."""

from blogagent.agent.turn import Agent, Turn
from blogagent.errors import BlogError, TryLater
from blogagent.jobs.model_calls import QUOTA_SECONDS
from blogagent.jobs.routines import mail_answer, still_wanted
from blogagent.jobs.run import Run
from blogagent.providers.failures import DailyQuota, RateLimit
from blogagent.schemas.chat import ChatRequest, ChatResponse
from blogagent.services.chat import conversations
from blogagent.services.people.access import Actor


def ask(run: Run) -> None:
    async def converse(owner: Actor, request: ChatRequest) -> tuple[Turn, ChatResponse]:
        agent = Agent(run.db, run.provider, run.settings)
        try:
            # With a key, a turn that has made previews is not repeated after a crash.
            turn = await agent.begin(owner, request, key=f"job {run.turn_id}")
            return turn, await turn.response()
        finally:
            await agent.close()

    def answer() -> None:
        with run.read() as session:
            owner, routine = run.owner(session), still_wanted(session, run)
        if not (routine and run.conversation):
            return
        request = ChatRequest(message=routine.message, conversation=run.conversation)
        turn, response = run.wait_for(converse(owner, request))
        if isinstance(turn.failure, DailyQuota | RateLimit) and not response.changes:
            with run.write() as session:
                conversations.forget_turn(session, turn.report.turn_id)
            raise TryLater(str(turn.failure), QUOTA_SECONDS)
        with run.write() as session:
            mail_answer(session, run, response.reply)
        if response.error:
            raise BlogError("The agent did not finish, and its answer says why.")

    run.step(answer)
