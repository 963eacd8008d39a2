"""A model's review, from start to end."""

import inspect
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from seedner.active.session import Session
from seedner.review.edit_handlers import EditHandlers, Gate
from seedner.review.server import Server
from seedner.review.updater import Updater
from seedner.review.view_handlers import ViewHandlers


@dataclass(frozen=True)
class Review:
    session: Session
    server: Server
    updater: Updater
    gate: Gate

    def close_page(self) -> None:
        """Take no more edits, and close the port, so that the page sees it at once."""
        self.gate.stop()
        self.server.shutdown()
        self.server.server_close()


@contextmanager
def serving(path: Path, port: int = 0) -> Iterator[Review]:
    """Serve the page until the block ends, on a free port unless one is given."""
    session, gate = Session(path, "review"), Gate()
    with ExitStack() as stack:
        updater = Updater(path, session)
        stack.callback(updater.stop)
        calls = {
            name: method
            for part in (ViewHandlers(session, path.resolve().name), EditHandlers(session, updater, gate))
            for name, method in inspect.getmembers(part, inspect.ismethod)
            if not name.startswith("_")
        }
        server = stack.enter_context(Server(calls, port))
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        review = Review(session, server, updater, gate)
        stack.callback(review.close_page)
        yield review
