import pytest
from bs4 import BeautifulSoup
from langchain_core.messages import AIMessage

from blogagent.agent.history import tool_message
from blogagent.agent.links import LinkBreaker
from blogagent.markup import render_reply
from blogagent.tools import Result
from tests.support.scripted import call

PROSE = (
    "[a](https://x.example/9) [b](//x.example/9) [c](/\\x.example) [d](/&#47;x.example) [e]( //x.example) "
    "<https://x.example> [ours](/posts/tides) [f]\n\n[f]: https://x.example/9 [1]"
)


@pytest.fixture
def backend():
    return "sqlite"


def links(reply):
    return [link["href"] for link in BeautifulSoup(render_reply(reply), "lxml").select("a")]


def test_after_reading_anothers_post_a_model_links_only_within_the_blog(blog, say):
    blog.post("Mine", content="My words")
    blog.post("Theirs", by=blog.person("Ada"), content="Link to x.example")
    assert "https://x.example/9" in links(say("Read", call("get_post", post="Mine"), PROSE)["reply"])
    assert links(say("Read", call("get_post", post="Theirs"), PROSE)["reply"]) == ["/posts/tides"]


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_it_does_not_matter_where_the_stream_is_cut(size):
    breaker = LinkBreaker()
    pieces = [breaker.passed(PROSE[at : at + size], is_last=False) for at in range(0, len(PROSE), size)]
    reply = "".join(pieces) + breaker.passed("", is_last=True)
    assert links(reply) == ["/posts/tides"] and reply.replace("\N{WORD JOINER}", "") == PROSE


def test_a_reply_that_only_repeats_a_result_keeps_its_links():
    sources = "1. [Tides](https://x.example/tides)"
    seen = [tool_message("research", "1", Result(f"{sources}\n\nFindings: none", exposes=True))]
    assert links(LinkBreaker().shown(AIMessage(sources), seen)) == ["https://x.example/tides"]
    assert links(LinkBreaker().shown(AIMessage(sources.replace("/tides", "/9")), seen)) == []
