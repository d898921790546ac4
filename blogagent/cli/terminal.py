"""The terminal chat: line editing, and replies streamed as Markdown."""

import asyncio
import re
import signal
import sys

from ag_ui import core as ag
from prompt_toolkit import PromptSession
from pydantic import ValidationError
from rich.console import Console, Group
from rich.live import Live
from rich.markdown import Markdown
from rich.spinner import Spinner
from rich.text import Text

from blogagent import clock
from blogagent.agent.following import goes_on
from blogagent.agent.turn import Agent, Turn
from blogagent.cli import chat_jobs
from blogagent.errors import BlogError
from blogagent.schemas.base import problems
from blogagent.schemas.chat import ChatRequest
from blogagent.schemas.jobs import JobOut
from blogagent.services.people.access import Actor

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a post must not be able to drive the terminal


class Terminal:
    def __init__(self, agent: Agent, person: Actor, conversation: str) -> None:
        self.agent, self.person, self.conversation = agent, person, conversation
        self.console = Console()
        self.waiting = False

    async def converse(self) -> bool:
        if not sys.stdin.isatty():
            return all([await self.say(line.strip()) for line in sys.stdin if line.strip()])
        self.console.print(Text(self.agent.provider.describe(), "dim"))
        self.console.print(
            'Try "create 3 mock users". Ctrl-C stops a reply, and Ctrl-D leaves.\n', highlight=False
        )
        session: PromptSession[str] = PromptSession()
        while True:
            try:
                message = (await session.prompt_async("yes or no › " if self.waiting else "you › ")).strip()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return True
            if message.lower() in ("exit", "quit"):
                return True
            if message:
                await self.say(message)
                self.console.print()

    async def say(self, message: str) -> bool:
        """Show the answer, and tell whether the turn and its jobs ran to their end."""
        began = clock.now()
        try:
            turn = await self.agent.begin(
                self.person, ChatRequest(message=message, conversation=self.conversation)
            )
        except (BlogError, ValidationError) as error:
            print(problems(error) if isinstance(error, ValidationError) else error, file=sys.stderr)
            return False
        loop = asyncio.get_running_loop()
        previous = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(turn.stop))
        try:
            await self._follow(turn)
            response = await turn.response()
        finally:
            signal.signal(signal.SIGINT, previous)
        self._show(response.reply)
        responses = [response]
        async for answer in chat_jobs.answers(self.agent, self.person, self.conversation, began):
            if isinstance(answer, JobOut):
                self._show(
                    f"\n{goes_on(answer)} It goes on while `blogagent serve` runs, or when you next chat."
                )
            else:
                self._show(f"\n{answer.reply}")
                responses.append(answer)
        self.waiting = any(change.can_approve for each in responses for change in each.changes)
        return not any(each.error for each in responses)

    def _show(self, reply: str) -> None:
        if self.console.is_terminal:
            self.console.print(_markdown(reply))
        else:
            print(_CONTROLS.sub("", reply), flush=True)

    async def _follow(self, turn: Turn) -> None:
        spinner = Spinner("dots", Text("Thinking", "dim"))
        told = None  # the last tenth that was printed
        with Live(spinner, console=Console(stderr=True), transient=True) as live:
            while event := await turn.report.next_event():
                if isinstance(event, ag.ToolCallStartEvent):
                    spinner.update(text=Text(event.tool_call_name.replace("_", " "), "dim"))
                elif isinstance(event, ag.CustomEvent) and event.name == "model_status":
                    words, share = event.value["words"], event.value["progress"]
                    spinner.update(text=Text(words, "dim"))
                    # A pipe shows no spinner, and a download must not look like a hang.
                    if not live.console.is_terminal and share is not None and int(share * 10) != told:
                        print(words, file=sys.stderr)
                        told = int(share * 10)
                live.update(Group(_markdown(turn.report.reply), spinner))


def _markdown(text: str) -> Markdown:
    return Markdown(_CONTROLS.sub("", text), hyperlinks=False)
