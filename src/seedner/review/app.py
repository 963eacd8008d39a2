"""A model's review, from start to end."""

import inspect
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from seedner.active.session import Session
from seedner.review.edit_handlers import EditHandlers
from seedner.review.server import Server
from seedner.review.updater import Updater
from seedner.review.view_handlers import ViewHandlers


@dataclass(frozen=True)
class Review:
    session: Session
    server: Server
    updater: Updater


@contextmanager
def serving(path: Path, port: int = 0) -> Iterator[Review]:
    """Serve the page until the block ends, on a free port unless one is given."""
    session = Session(path)
    with ExitStack() as stack:
        updater = Updater(path, session)
        stack.callback(updater.stop)
        calls = {
            name: method
            for part in (ViewHandlers(session, path.resolve().name), EditHandlers(session, updater))
            for name, method in inspect.getmembers(part, inspect.ismethod)
            if not name.startswith("_")
        }
        server = stack.enter_context(Server(calls, port))
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        stack.callback(server.shutdown)
        yield Review(session, server, updater)
