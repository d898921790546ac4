"""The job that carries out an approved research plan: reading, summarising, and perhaps a draft.

Its recorded steps hold pages and the model's words. They are dropped a minute or two after it ends.
"""

import asyncio
import time
from collections.abc import Coroutine
from dataclasses import asdict
from typing import Any, TypeVar

from blogagent.errors import BlogError, NotFound, Unavailable
from blogagent.jobs.model_calls import JobCalls
from blogagent.jobs.run import Run
from blogagent.providers.failures import ModelFailure
from blogagent.research import writer
from blogagent.research.citations import Findings, Point, check_points, unsourced_figures
from blogagent.research.fetch import Page
from blogagent.research.reader import Reader
from blogagent.schemas.chat import Step
from blogagent.schemas.posts import PostCreate
from blogagent.services.changes import Write
from blogagent.services.chat import notes, reports
from blogagent.services.chat.research_plans import Plan, get_plan
from blogagent.services.posts import posts
from blogagent.services.site.settings import get_site
from blogagent.text import counted, listed, plain, quoted
from blogagent.tools.receipts import for_model, receipt

T = TypeVar("T")


def research(run: Run) -> None:
    def load() -> dict[str, Any]:
        with run.read() as session:
            plan = get_plan(session, run.arguments["plan"], run.arguments["change"])
            return {"plan": asdict(plan), "contact": run.settings.contact or get_site(session).address}

    loaded = run.step(load)
    job = _Research(run, Plan(**loaded["plan"]), loaded["contact"])
    run.total = 2 + job.plan.draft
    try:
        findings = job.find()
    except NotFound as error:
        run.step(job.tell, job.as_step(str(error), str(error), ok=False))
        run.report = "It found no answer."
        return
    except ModelFailure:
        if read := job.reader.addresses():
            words = f"The model failed before the research was done. I had read {read}."
            run.step(job.tell, job.as_step(words, words, ok=False))
        raise
    found = job.findings_step(findings)
    run.step(job.tell, found)
    if job.plan.draft:
        run.step(job.propose, found, run.step(job.write, findings), findings)
        run.done += 1
    run.report = f"It answered from {counted(len(findings.sources), 'page')}."


class _Research:
    def __init__(self, run: Run, plan: Plan, contact: str | None) -> None:
        self.run, self.plan, self.calls, self.began = run, plan, JobCalls(run), time.monotonic()
        settings = run.settings.model_copy(update={"contact": contact})
        self.reader = Reader(plan.question, self.calls, settings, lambda words: setattr(run, "doing", words))

    def find(self) -> Findings:
        reader = self.reader

        def gather() -> tuple[dict[str, Any], list[str], list[str]]:
            self._with_model(reader.gather(self.plan.queries))
            return {url: asdict(page) for url, page in reader.pages.items()}, reader.searches, reader.problems

        def summarise() -> list[dict[str, Any]]:
            return [point.model_dump() for point in self._with_model(reader.summarise())]

        pages, reader.searches, reader.problems = self.run.step(gather)
        reader.pages = {url: Page(**page) for url, page in pages.items()}
        self.run.done += 1
        findings = check_points([Point(**point) for point in self.run.step(summarise)], reader.pages)
        self.run.done += 1
        if not findings.points:
            read = reader.addresses()
            raise NotFound(f"I found no answer that I could check against the pages. I read {read}.")
        return findings

    def findings_step(self, findings: Findings) -> Step:
        sources = f"Sources:\n\n{findings.bibliography()}"
        step = self.as_step(
            f"{sources}\n\nFindings:\n\n{findings.answer(quotes=not self.reader.small)}",
            "\n\n".join([findings.answer(), sources, self._remarks(findings)]).strip(),
        )
        step.data = {"sources": [page.url for page in findings.sources]}
        return step

    def as_step(self, result: str, shown: str, ok: bool = True) -> Step:
        asked = {"question": self.plan.question, "queries": self.plan.queries}
        seconds = round(time.monotonic() - self.began, 3)
        return Step(tool="research", arguments=asked, result=result, receipt=shown, ok=ok, seconds=seconds)

    def tell(self, step: Step) -> None:
        with self.run.write() as session:
            reports.tell(session, self.run.id, step.receipt, [step], for_model=True)

    def write(self, findings: Findings) -> tuple[str, str, int]:
        self.run.doing = "Writing the draft"
        with self.run.read() as session:
            style = notes.for_prompt(session, self.run.owner(session))
        draft, dropped = self._with_model(
            writer.write(self.calls, self.plan.question, self.plan.request, style, findings)
        )
        return draft.title, draft.body, dropped

    def propose(self, found: Step, written: tuple[str, str, int], findings: Findings) -> None:
        title, body, dropped = written
        post = {"title": title, "content": writer.Draft(title=title, body=body).cited(findings)}

        def create(write: Write) -> str:
            posts.create_post(write.session, write.actor, PostCreate.model_validate(post))
            return ""

        write = self.run.change(create, by_model=True, exposed=True)
        assert write.preview, "all that an exposed model writes waits"
        step = Step(
            tool="create_post", arguments=post, result=for_model(write.preview), ok=True, waiting=True
        )
        step.change_id, step.receipt, step.data = write.preview.id, receipt(write.preview), {**write.touched}
        paragraphs = [
            found.receipt,
            f"**Draft: {plain(title, 200)}**\n\n{body}",  # which the preview clips, and should be read whole
            f"Left out: {counted(dropped, 'paragraph')} that cited or quoted something else." * bool(dropped),
            _doubts(f"{title}\n{body}", findings),
            step.receipt,
        ]
        with self.run.write() as session:
            reports.tell(
                session, self.run.id, "\n\n".join(filter(None, paragraphs)), [found, step], for_model=True
            )

    def _with_model(self, work: Coroutine[Any, Any, T]) -> T:
        async def when_ready() -> T:
            provider = self.run.provider
            loading = asyncio.create_task(provider.ready())
            try:
                while not (await asyncio.wait([loading], timeout=1))[0]:
                    self.run.doing = provider.status().words
                if isinstance(error := loading.exception(), Unavailable):
                    raise BlogError(str(error))  # or the step would be tried again for ever
                return await work
            finally:
                loading.cancel()
                work.close()

        return self.run.wait_for(when_ready())

    def _remarks(self, findings: Findings) -> str:
        reader, remarks = self.reader, []
        if further := [quoted(q) for q in dict.fromkeys(reader.searches) if q not in self.plan.queries]:
            remarks.append(f"I also searched for {listed(further)}.")
        if findings.dropped:
            remarks.append(
                f"Left out: {counted(findings.dropped, 'point')} that I could not find in the pages."
            )
        if reader.problems:
            remarks.append(f"Along the way, {listed(list(dict.fromkeys(reader.problems)), most=3)}.")
        return " ".join([*remarks, _doubts(findings.answer(), findings)])


def _doubts(text: str, findings: Findings) -> str:
    figures = unsourced_figures(text, findings.sources)
    return f"**Check these figures, which no source gives:** {listed(figures, most=10)}." if figures else ""
