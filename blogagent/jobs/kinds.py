"""The function behind each kind of job. It is named, not imported, so that it loads only when one runs."""

KINDS: dict[str, str] = {
    "copy_images": "blogagent.jobs.remote_images:copy_images",
    "rework_posts": "blogagent.jobs.rework:rework",
    "import": "blogagent.jobs.imports:import_upload",
    "index": "blogagent.jobs.indexing:index",
    "send_mail": "blogagent.jobs.single_mails:send_mail",
    "reminder": "blogagent.jobs.routines:remind",
    "research": "blogagent.jobs.research:research",
    "routine": "blogagent.agent.routines:ask",
    "timed_move": "blogagent.jobs.routines:move_posts",
    "send_post": "blogagent.jobs.mailings:send_post",
}
