"""One change to 10,000 posts, previewed in chat, applied and undone: here, and in an earlier commit."""

import subprocess
import time
from contextlib import closing

from tests.support import gemini
from tests.support.server import ROOT, Server, command

CHANGES = {
    "retag": gemini.call("tag_posts", add=["archive"]),
    "reword": gemini.call("replace_text", find="the", replace="thy"),
}


def measure(bench, source):
    """Seconds for each step, with the package that is in that folder."""
    database, took = bench.database(), {}
    environment = {"PYTHONPATH": str(source)}

    def output(*arguments):
        process = command(bench.folder, database, *arguments, environment=environment, stdout=subprocess.PIPE)
        return process.communicate()[0].strip()

    output("seed", "--users", 50, "--posts", bench.size(10_000, 100), "--seed", 1)
    headers = {"Authorization": f"Bearer {output('token')}"}
    with (
        gemini.GeminiServer(then=gemini.say("Here is the preview.")) as model,
        closing(Server(bench.folder, database, model.environment() | environment, headers=headers)) as server,
    ):
        server.ready().chat("Hello")
        for name, call in CHANGES.items():
            model.script.append(call)
            began = time.perf_counter()
            [change] = server.chat(name).json()["changes"]
            took[f"{name}: preview"] = time.perf_counter() - began
            for verb in ("approve", "undo"):
                began = time.perf_counter()
                server.post(f"/api/changes/{change['id']}/{verb}").raise_for_status()
                took[f"{name}: {verb}"] = time.perf_counter() - began
    return took


def run(bench):
    now, then = measure(bench, ROOT), None
    if bench.against:
        (source := bench.folder / "earlier").mkdir()
        files = subprocess.run(["git", "archive", bench.against], cwd=ROOT, capture_output=True, check=True)
        subprocess.run(["tar", "x"], cwd=source, input=files.stdout, check=True)
        then = measure(bench, source)
    for step, seconds in now.items():
        if then:
            figures = f"{then[step] / seconds:.1f} times as fast ({seconds:.1f} against {then[step]:.1f} s)"
            bench.row(step, figures, "at least 4", then[step] >= 4 * seconds)
        else:
            bench.row(step, f"{seconds:.1f} s")
