"""OpenTelemetry spans, named by the GenAI conventions. They do nothing until an exporter is set up."""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace

_tracer = trace.get_tracer("blogagent")
_SUBJECTS = {"invoke_agent": "agent.name", "chat": "request.model", "execute_tool": "tool.name"}


@contextmanager
def span(operation: str, subject: str) -> Iterator[trace.Span]:
    """Like the log, it names an exception's type and leaves out its message."""
    attributes = {"gen_ai.operation.name": operation, f"gen_ai.{_SUBJECTS[operation]}": subject}
    with _tracer.start_as_current_span(
        f"{operation} {subject}", attributes=attributes, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            failed(current, type(error).__name__)
            raise


def failed(current: trace.Span, kind: str) -> None:
    current.set_attribute("error.type", kind)
    current.set_status(trace.StatusCode.ERROR)


def used(input_tokens: int, output_tokens: int) -> None:
    trace.get_current_span().set_attributes(
        {"gen_ai.usage.input_tokens": input_tokens, "gen_ai.usage.output_tokens": output_tokens}
    )
