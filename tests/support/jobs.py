"""Waiting for the jobs of an app that a test has started."""

from tests.support.server import until


def finished(client):
    """Every job that the client can see, the newest first, once none is queued or running."""

    def listed():
        client.app.state.jobs.wake()
        jobs = client.get("/api/jobs").json()["items"]
        return all(job["finished_at"] for job in jobs) and [jobs]

    return until(listed, 30)[0]
