"""A function playing the model in a job, and a short way to run one."""

from langchain_core.messages import SystemMessage

from tests.support.jobs import finished


def play(model, answer, calls=500):
    """`answer` is given the text of one call."""
    model.will(*[lambda messages: answer(messages[-1].text)] * calls)


def rules_of(model):
    return [messages[0].text for messages in model.seen if isinstance(messages[0], SystemMessage)]


def start(client, task, instruction="", headers=None, **posts):
    body = {"task": task, "instruction": instruction, "posts": posts}
    response = client.post("/api/jobs/rework", json=body, headers=headers)
    assert response.status_code == 202, response.text
    client.app.state.jobs.wake()
    return response.json()


def job_of(client):
    return next(job for job in client.get("/api/jobs").json()["items"] if job["kind"] == "rework_posts")


def ended(client):
    finished(client)
    return job_of(client)


def rework(client, task, instruction="", **posts):
    start(client, task, instruction, **posts)
    return ended(client)


def approve(client, job, **body):
    response = client.post(f"/api/changes/{job['change_id']}/approve", json=body)
    assert response.status_code == 200, response.text
    return response.json()
