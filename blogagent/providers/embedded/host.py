"""Load a GGUF once for all of this user's processes on the machine, behind a keyed loopback port."""

import json
import math
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from blogagent.errors import Unavailable
from blogagent.limits import MB

MOST_THREADS = 8  # past this, memory bandwidth is the limit and more threads only wait for each other
CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """The cores that this process may really use: a container sees all of its host's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no such file, or a quota of "max"
        quota, period = map(int, CPU_QUOTA.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return min(cores, MOST_THREADS)


class Host:
    """Whoever holds the lock file runs the model. The system frees the lock when that process dies."""

    def __init__(self, model: Path, adapter: Path | None, context: int, run_folder: Path) -> None:
        self._model, self._adapter, self._context = model, adapter, context
        self._address_file = run_folder / "address.json"
        self._lock = FileLock(run_folder / "host.lock", thread_local=False)
        self._server: Any = None

    def address(self) -> tuple[str, str]:
        """The running model's URL and key, loading it here if nobody else has.

        Callers take turns across processes, so a holder has always finished loading.
        """
        if self._server is None:
            with suppress(Timeout):
                self._lock.acquire(blocking=False)
                try:
                    self._load()
                except BaseException:
                    self.close()
                    raise
        url, key = json.loads(self._address_file.read_bytes())
        return url, key

    def close(self) -> None:
        self._server = None  # its destructor closes the port and frees the model
        self._lock.release(force=True)

    def _load(self) -> None:
        # By default a waiting thread spins for so long that one other busy process cuts the speed to a third.
        os.environ.setdefault("GOMP_SPINCOUNT", "200")
        try:
            import xllamacpp  # type: ignore[import-untyped]  # 100 MB, which only the holder needs
        except ImportError as error:
            raise Unavailable(
                f"The embedded model's library could not be loaded ({error}). On Debian or Ubuntu, run "
                "`apt install libgomp1`. Or set GOOGLE_API_KEY to use Gemini."
            ) from error

        # Loading holds the interpreter lock, so the wait for a cold disk is done first, without it.
        with self._model.open("rb") as file:
            while file.read(8 * MB):
                pass
        key = secrets.token_urlsafe(32)
        params = xllamacpp.CommonParams()
        params.model.path = str(self._model)
        params.hostnames = ["127.0.0.1"]
        params.api_keys = [key]
        params.ui = False
        params.warmup = False
        params.verbosity = -1
        params.n_ctx = self._context
        params.n_batch = params.n_ubatch = 128  # an abandoned prompt is dropped between batches
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = usable_cores()
        params.n_threads_http = 2
        params.cache_ram_mib = 0  # it would keep up to 8 GB of earlier prompts
        if self._adapter:
            params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(str(self._adapter), 1.0)]
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError as error:
            raise Unavailable(
                f"{self._model} could not be loaded. It is damaged, is not a GGUF chat model, or needs more "
                "memory than is free. Replace or delete the file, or change BLOGAGENT_MODEL."
            ) from error
        self._address_file.touch(mode=0o600)
        self._address_file.write_text(json.dumps([self._server.listening_address, key]))
