"""A Dask cluster for tests and benchmarks, in a network namespace that has nothing but loopback.

Left to itself, Dask finds its own address by connecting a socket to a public one. Here it can reach nothing.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

ADDRESS = "tcp://127.0.0.1:8786"
_NAMESPACE = ["unshare", "--map-root-user", "--net", "sh", "-ec"]
_PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def obstacle() -> str | None:
    """Why no namespace can be made here, if none can."""
    if missing := [name for name in ("unshare", "nsenter", "ip") if not shutil.which(name)]:
        return f"a network namespace needs {' and '.join(missing)}"
    tried = subprocess.run([*_NAMESPACE, "ip link set lo up"], capture_output=True, text=True)
    return f"no network namespace can be made: {tried.stderr.strip()}" if tried.returncode else None


class Cluster:
    def __init__(self, holder: int, folder: Path, stack: ExitStack) -> None:
        self.inside = ["nsenter", f"--target={holder}", "--user", "--net", "--preserve-credentials"]
        """Goes before a command that is to see the cluster."""
        self.workers: list[subprocess.Popen] = []
        self._folder, self._stack = folder, stack
        self._log = stack.enter_context((folder / "dask.log").open("a"))
        self._start("scheduler", "--port", "8786")

    def scale(self, count: int) -> None:
        """Start workers of one core each until `count` are alive and known to the scheduler."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        for _ in range(count - len(self.workers)):
            self.workers.append(self._start("worker", ADDRESS, "--nthreads", "1", "--no-nanny"))
        self.ask(f"client.wait_for_workers({count}, 120)")

    def ask(self, expression: str) -> str:
        """The value of an expression that uses a `client`."""
        code = f"from distributed import Client\nwith Client({ADDRESS!r}, timeout=120) as client: "
        code += f"print({expression})"
        return subprocess.check_output([*self.inside, sys.executable, "-c", code], text=True).strip()

    def _start(self, *arguments: str) -> subprocess.Popen:
        # A nanny would set the numbers of threads in the same way, but would also revive a killed worker.
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        process = subprocess.Popen(
            [*self.inside, sys.executable, "-m", "dask", *arguments, *_PRIVATE],
            cwd=self._folder,
            env=os.environ | threads | {"DASK_TEMPORARY_DIRECTORY": str(self._folder)},
            stdout=self._log,
            stderr=self._log,
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@contextmanager
def loopback_cluster(folder: Path) -> Iterator[Cluster]:
    """A scheduler at `ADDRESS`, with no workers yet. Its log and its files go in `folder`."""
    with ExitStack() as stack:
        command = [*_NAMESPACE, "ip link set lo up; echo ready; exec cat"]
        holder = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        if holder.stdout.readline() != b"ready\n":
            raise RuntimeError("no network namespace could be made")
        yield Cluster(holder.pid, folder, stack)
