"""What a hosted model reads and writes, taken from the requests that the real Gemini client sends."""

import json

from fastapi.testclient import TestClient
from tokenizers import Tokenizer

from blogagent import providers
from blogagent.services.upkeep import mock
from blogagent.web.app import create_app
from scripts.benchmarks.bench import opened
from tests.support import gemini

CHARACTERS_PER_TOKEN = 4


def users(_blog, size):
    return f"create {size} mock users", gemini.call("create_mock_users", count=size)


def retag(blog, size):
    author = blog.person(f"Quill {size:03}")
    blog.write(mock.create_mock_posts, blog.owner, size, author_id=author.id, seed=size)
    return f"tag {author.name}'s posts news", gemini.call("tag_posts", author=author.name, add=["news"])


def fix(blog, size):
    post = blog.post(f"Tides {size:04}", content="tide " * (size - 1) + "habour", status="published")
    arguments = {"posts": [post.title], "find": "habour", "replace": "harbour"}
    return f"fix habour in {post.title}", gemini.call("replace_text", **arguments)


JOBS = {
    "mock users": (users, 10, 100),
    "posts retagged": (retag, 20, 200),
    "words, one fixed": (fix, 500, 5000),
}


def run(bench):
    tokenizer = bench.tokenizer and Tokenizer.from_file(str(bench.tokenizer)).compile()

    def count(*values):
        text = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
        return len(tokenizer.encode(text).ids) if tokenizer else len(text) // CHARACTERS_PER_TOKEN

    print(f"  counted {'by the tokenizer' if tokenizer else 'as a quarter of the characters'}, JSON included")
    database = bench.database()
    with opened(database) as blog, gemini.GeminiServer(then=gemini.say("Done.")) as model:
        settings = model.settings(database_url=database)
        with TestClient(create_app(settings, providers.choose(settings)), headers=blog.headers()) as client:

            def turn(message, call):
                """The tokens read, the fixed prompt aside, and those written."""
                model.requests.clear()
                model.script.append(call)
                answer = client.post("/api/chat", json={"message": message, "conversation": message}).json()
                assert answer["changes"] and not answer["error"], answer
                return sum(count(request.body["contents"]) for request in model.requests), count(call.parts)

            for name, (job, few, many) in JOBS.items():
                less, (read, written) = sum(turn(*job(blog, few))), turn(*job(blog, many))
                ratio = (read + written) / less
                figures = f"{ratio:.2f} times those for {few} ({read} read, {written} written)"
                bench.row(f"{many:,} {name}", figures, "does not grow", ratio < 1.1)
        sent = model.requests[0].body
        fixed, tools = (
            count(sent["systemInstruction"], sent["tools"]),
            sent["tools"][0]["functionDeclarations"],
        )
        bench.row(f"fixed prompt with {len(tools)} tools", f"{fixed:,} tokens", "under 5,000", fixed < 5000)
