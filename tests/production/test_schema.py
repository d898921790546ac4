"""Schemathesis sends valid and invalid requests to every operation in the OpenAPI document."""

import os
import subprocess
import sys

import pytest

from blogagent.services.upkeep import mock
from tests.production.harness import assert_log_matches_data


@pytest.mark.heavy
def test_no_request_gets_a_server_error(serve, blog, tmp_path):
    blog.write(mock.create_mock_users, blog.owner, 3, seed=1)
    blog.write(mock.create_mock_posts, blog.owner, 10, backlog=True, seed=1)
    blog.tool("tag_posts", add=["waiting"])
    server = serve()
    address = str(server.base_url)
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{address}/openapi.json", "--url", address),
        *("--header", f"Authorization: {server.headers['Authorization']}"),
        *("--checks", "not_a_server_error", "--phases", os.environ.get("FUZZ_PHASES", "examples,fuzzing")),
        *("--max-examples", os.environ.get("FUZZ_EXAMPLES", "12"), "--generation-deterministic"),
        *("--suppress-health-check", "all", "--request-timeout", "120"),
        *("--exclude-operation-id", "revoke_token_api_tokens__token_id__delete"),  # it would lock itself out
        *("--exclude-path", "/api/jobs/copy-images"),  # it would fetch the addresses that it had made up
    ]
    run = subprocess.run(
        command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True
    )
    failures = [line for line in server.lines() if line["level"] == "error"]
    assert (run.returncode, failures) == (0, []), run.stdout + run.stderr
    succeeded = {line["message"] for line in server.lines() if 200 <= line.get("status", 0) < 300}
    assert len(succeeded) > 20, "it should have got past the token check"
    assert_log_matches_data(blog)
