"""Start the installed server and see that it has its templates, files and migrations."""

import re
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx2

with socket.create_server(("127.0.0.1", 0)) as listener:
    port = listener.getsockname()[1]
server = subprocess.Popen(
    [sys.executable, "-m", "blogagent", "serve", "--port", str(port)], stdout=subprocess.DEVNULL
)
try:
    with httpx2.Client(base_url=f"http://127.0.0.1:{port}", follow_redirects=True, timeout=60) as client:
        for _ in range(120):
            with suppress(httpx2.ConnectError):
                client.get("/healthz")
                break
            time.sleep(0.5)
        for page in ("/", "/admin", "/feed.xml"):
            html = client.get(page).raise_for_status().text
            for address in re.findall(r'(?:href|src)="(/[^"]+)"', html):
                client.get(address).raise_for_status()
    print("The installed server serves its pages.")
finally:
    server.terminate()
    server.wait(60)
