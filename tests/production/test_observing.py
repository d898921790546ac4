"""Logs and traces say what happened, and hold no secret and nobody's text."""

import json
import logging

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from blogagent import logs
from blogagent.services.people import signin
from blogagent.services.posts import posts
from blogagent.services.site import share_links
from tests.production.harness import order
from tests.support.gemini import KEY, error
from tests.support.loopback import Loopback, Response

WORD = "xylophone"  # stands for whatever people wrote


@pytest.fixture
def backend():
    return "sqlite"


def test_the_log_and_the_spans_follow_a_turn_and_leak_nothing(serve, blog, gemini):
    post = blog.post(WORD, content=WORD, status="published")
    with blog.db.write() as session:
        link, (preview, _) = (
            signin.login_link(session, 1),
            share_links.create_link(session, blog.owner, post.id),
        )
    with Loopback(lambda _: Response(content_type="application/x-protobuf")) as collector:
        server = serve(OTEL_EXPORTER_OTLP_ENDPOINT=collector.url, BLOGAGENT_TRUSTED_PROXIES="192.0.2.0/24")
        sent = {"X-Request-Id": "from-the-proxy", "X-Forwarded-For": "203.0.113.9"}
        reply = server.chat(order("create_post", title=WORD, content=WORD), WORD, WORD, headers=sent)
        for path in (link, preview, post.url, f"/search?q={WORD}", f"/{WORD}", f"/api/conversations/{WORD}"):
            server.get(path)
        server.post("/admin/signin", data={"email": f"{WORD}@example.com", "password": WORD})
        server.post("/api/posts", json={"title": WORD, "status": WORD})
        server.chat(order(WORD), "unknown tool"), server.chat(order("get_user", user=WORD), "refusal")
        gemini.script.append(error(400, f"Cannot read {WORD}", "INVALID_ARGUMENT"))
        assert server.chat(WORD).json()["error"]
        server.process.terminate(), server.process.wait(90)

    turn, request = (line for line in server.lines() if line.get("request_id") == "from-the-proxy")
    assert reply.headers["x-request-id"] == "from-the-proxy"
    assert (turn["message"], turn["tools"], turn["input_tokens"]) == ("turn answered", ["create_post"], 200)
    assert (request["message"], request["status"]) == ("POST /api/chat", 200)
    assert request["client"] == "127.0.0.1"  # which is not a trusted proxy here
    assert {"GET /admin/link/{secret}", "GET /preview/{secret}", "GET /posts/{slug}", "turn failed"} <= {
        line["message"] for line in server.lines()
    }

    batches = [
        ExportTraceServiceRequest.FromString(r.body) for r in collector.requests if r.path == "/v1/traces"
    ]
    spans = [s for b in batches for r in b.resource_spans for scope in r.scope_spans for s in scope.spans]
    [agent] = [span for span in spans if turn["turn_id"] in str(span)]
    [parent] = [span.name for span in spans if span.span_id == agent.parent_span_id]
    children = sorted(
        (s for s in spans if s.parent_span_id == agent.span_id), key=lambda s: s.start_time_unix_nano
    )
    model = "chat gemini:gemini-3.5-flash-lite"
    assert (parent, agent.name) == ("POST /api/chat", "invoke_agent blogagent")
    assert [span.name for span in children] == [model, "execute_tool create_post", model]
    assert {a.key: a.value.int_value for a in children[0].attributes}["gen_ai.usage.input_tokens"] == 100
    assert {span.name for span in spans if span.status.code} == {model, agent.name, "execute_tool get_user"}

    everything = server.log.read_bytes() + b"".join(request.body for request in collector.requests)
    secrets = [
        WORD,
        KEY,
        *(text.rpartition("blog_")[2] for text in (link, preview, server.headers["Authorization"])),
    ]
    assert [secret for secret in secrets if secret.encode() in everything] == []


def test_a_bug_is_logged_by_its_frames_under_the_id_that_the_caller_is_given(client, monkeypatch, caplog):
    def broken(*_):
        raise ExceptionGroup(WORD, [KeyError(WORD)]) from ValueError(WORD)

    monkeypatch.setattr(posts, "get_post", broken)
    caplog.handler.setFormatter(logs.Formatter(as_json=True, quoting=False))
    reply = client.get("/api/posts/1")
    line = json.loads(caplog.text.splitlines()[0])
    assert reply.status_code == 500 and line["request_id"] in reply.json()["detail"]
    assert all(part in line["trace"] for part in ("in broken", "KeyError", "ValueError"))
    assert WORD not in caplog.text


@pytest.mark.parametrize("quoting", [False, True])
def test_what_a_library_says_is_shown_only_when_debugging(caplog, quoting):
    caplog.handler.setFormatter(logs.Formatter(as_json=False, quoting=quoting))
    with logs.bound(turn_id="abc"):
        logging.getLogger("library").warning("Could not parse %s", WORD)
    assert (WORD in caplog.text) == quoting and caplog.text.endswith("turn_id=abc\n")
