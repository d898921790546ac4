"""Durable work inside `blogagent serve`. `docs/jobs.md` says how to write a kind of job."""
