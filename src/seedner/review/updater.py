"""Learning from the answers behind the page. Run as a program, this updates the model that it is given.

An update has a process of its own, so that it never holds up a reply and can be stopped at any point.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from seedner.active.session import Session
from seedner.errors import SeednerError

_PAUSE_SECONDS, _BATCH = 4.0, 10


class Updater:
    """Updates the model after every few changes, and whenever the user pauses."""

    def __init__(self, path: Path, session: Session) -> None:
        self._path, self._session = path.resolve(), session
        self.problem: str | None = None
        """Why the last update failed. It is tried again after the next change."""
        self._changes, self._changed_at = 0, time.monotonic()
        self._stopped, self._lock = threading.Event(), threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def notice_change(self) -> None:
        self._changes, self._changed_at, self.problem = self._changes + 1, time.monotonic(), None

    def finish(self) -> None:
        """Wait until the model has learned from everything, or cannot."""
        self._changes = _BATCH
        while self.problem is None and self._session.stale:
            time.sleep(0.2)

    def stop(self) -> None:
        """An update that is cut short leaves the model as it was, with every answer."""
        with self._lock:
            self._stopped.set()
            if self._process:
                self._process.terminate()
        self._thread.join()

    def _watch(self) -> None:
        while not self._stopped.wait(0.25):
            due = self._changes >= _BATCH or time.monotonic() - self._changed_at > _PAUSE_SECONDS
            try:
                if due and self.problem is None and self._session.stale:
                    self._update()
            except (SeednerError, OSError) as error:
                self.problem = str(error)

    def _update(self) -> None:
        with self._lock:
            if self._stopped.is_set():
                return
            self._changes = 0
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, self._path],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                **_detached(),
            )
        said = self._process.communicate()[1].decode("utf_8", "replace").strip().rpartition("\n")[2]
        if self._process.returncode:
            self.problem = said or f"the update ended with the status {self._process.returncode}"


def _detached() -> dict[str, Any]:
    """Give the options that spare a process the Ctrl-C which asks for the last answers to be learned."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _update(path: str) -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if sys.platform != "win32":
        os.nice(10)  # The browser goes first.
    try:
        Session(path).update()
    except SeednerError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _update(sys.argv[1])
