"""A model's review, from start to end."""

import inspect
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from seedner.answering.desk import Desk
from seedner.review.changing import Changing
from seedner.review.learner import Learner
from seedner.review.server import Server
from seedner.review.showing import Showing


@dataclass(frozen=True)
class Review:
    desk: Desk
    server: Server
    learner: Learner


@contextmanager
def serving(path: Path, port: int = 0) -> Iterator[Review]:
    """Serve the page until the block ends, on a free port unless one is given."""
    desk = Desk(path)
    with ExitStack() as stack:
        learner = Learner(path, desk)
        stack.callback(learner.stop)
        calls = {
            name: method
            for part in (Showing(desk, path.resolve().name), Changing(desk, learner))
            for name, method in inspect.getmembers(part, inspect.ismethod)
            if not name.startswith("_")
        }
        server = stack.enter_context(Server(calls, port))
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        stack.callback(server.shutdown)
        yield Review(desk, server, learner)
