"""The embedded model on each task of `rework_posts`, with every reply printed for someone to judge.

Run from the project's folder, with the Rust blog's Markdown files:
python -m scripts.benchmarks.embedded_rework FOLDER [TASK[:POSTS] ...] [--seed N]
"""

import argparse
import random
import re
import tempfile
import time
import tomllib
from pathlib import Path

from fastapi.testclient import TestClient

from blogagent.jobs.model_calls import JobCalls
from blogagent.services.posts.prose import regions, top_blocks
from blogagent.services.posts.rework.planning import TASKS
from blogagent.settings import Settings
from blogagent.web.app import create_app
from scripts.benchmarks.bench import opened

TRIALS = {
    "excerpt": (20, ""),
    "proofread": (10, ""),
    "title": (2, ""),
    "tags": (2, ""),
    "rewrite": (2, "Use short, plain sentences"),
    "translate": (2, "German"),
}
TAGS = [
    "release",
    "security",
    "survey",
    "governance",
    "conference",
    "cargo",
    "compiler",
    "async",
    "gardening",
]
SHORT = range(250, 500)  # characters of the opening paragraphs that stand for a short post


def posts_in(folder):
    for file in sorted(folder.glob("[!_]*.md")):
        _, head, body = file.read_text().split("+++", 2)
        if body.strip():
            yield tomllib.loads(head)["title"], body.strip() + "\n"


def opening(body):
    blocks, text = [block for block in top_blocks(body) if block[1].strip()], ""
    for kind, block in blocks:
        if kind != "paragraph_open" or len(text) >= SHORT.start:
            break
        text += block
    used = [block for kind, block in blocks if kind == "definition" and block.partition(":")[0] in text]
    return text + "".join(used) if len(text) in SHORT else None


def with_mistakes(text, rng):
    """Two letters swapped, a letter dropped and a word doubled, in three words of its prose."""
    fixed = regions(text)
    words = [
        found
        for found in re.finditer(r"(?<= )[a-z]{6,}(?= )", text)
        if found[0][2] != found[0][3] and not any(r.start <= found.start() < r.end for r in fixed)
    ]
    slips = [lambda w: w[:2] + w[3] + w[2] + w[4:], lambda w: w[:3] + w[4:], lambda w: f"{w} {w}"]
    planted = []
    for found, slip in zip(
        sorted(rng.sample(words, 3), key=lambda found: -found.start()), slips, strict=True
    ):
        planted.append(slip(found[0]))
        text = text[: found.start()] + planted[-1] + text[found.end() :]
    return text, planted


def print_replies():
    ask = JobCalls.text

    async def printed(calls, rules, material):
        reply = await ask(calls, rules, material)
        print(f"\nGIVEN {material!r}\nREPLY {reply!r}", flush=True)
        return reply

    JobCalls.text = printed


def trial(client, blog, task, chosen, instruction, rng):
    planted = [with_mistakes(body, rng) if task == "proofread" else (body, []) for _, body in chosen]
    made = [blog.post(title, content=text) for (title, _), (text, _) in zip(chosen, planted, strict=True)]
    asked = {"task": task, "instruction": instruction, "posts": {"ids": [post.id for post in made]}}
    print(f"\n== {client.post('/api/jobs/rework/estimate', json=asked).json()['summary']}")
    began, used = time.perf_counter(), time.process_time()
    job = client.post("/api/jobs/rework", json=asked).json()
    while not (job := client.get(f"/api/jobs/{job['id']}").json())["finished_at"]:
        time.sleep(1)
    took = f"{time.perf_counter() - began:.0f} s ({time.process_time() - used:.0f} s of processor time)"
    print(f"\n== {task}: {took}\n{job['report']}")
    if job["change_id"]:
        for row in client.get(f"/api/changes/{job['change_id']}").json()["rows"]:
            edits = [(s["kind"], s["text"]) for f in row["fields"] for s in f["spans"] if s["kind"] != "same"]
            print(row["label"], edits)
        client.post(f"/api/changes/{job['change_id']}/approve").raise_for_status()
    for post, (_, body), (_, slips) in zip(made, chosen, planted, strict=True) if task == "proofread" else ():
        now = blog.get(post).content
        left = [slip for slip in slips if re.search(rf"\b{slip}\b", now)]
        print(f"post {post.id}: planted {slips}, left {left}, as first published: {now == body}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--model", default="embedded", help="as in BLOGAGENT_MODEL")
    given = parser.parse_args()
    whole = list(posts_in(given.folder))
    short = [(title, text) for title, body in whole if (text := opening(body))]
    print_replies()
    with tempfile.TemporaryDirectory() as folder, opened(database := f"sqlite:///{folder}/blog.db") as blog:
        settings = Settings(_env_file=None, database_url=database, model=given.model, search_by_meaning=False)
        blog.post("Tags", tags=TAGS)
        with TestClient(create_app(settings), headers=blog.headers()) as client:
            client.portal.call(client.app.state.agent.provider.ready)
            for task, _, most in (each.partition(":") for each in given.tasks or TRIALS):
                TASKS[task].beyond_small = ""  # this is the trial that decides it
                (number, instruction), rng = TRIALS[task], random.Random(f"{task} {given.seed}")
                chosen = rng.sample(whole if TASKS[task].answer_size else short, int(most or number))
                trial(client, blog, task, chosen, instruction, rng)


if __name__ == "__main__":
    main()
