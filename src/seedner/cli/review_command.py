"""`seedner review`."""

import os
import sys
import threading
import time
from contextlib import suppress
from typing import Annotated

from typer import Option

from seedner.cli import arguments
from seedner.cli.console import say


def review(
    model: arguments.ModelPath,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False,
) -> None:
    """Answer questions and edit the model in a local web page.

    Example: seedner review model
    """
    import webbrowser

    from seedner.review.app import serving

    # Without a screen, Python would open a text browser over this terminal.
    has_screen = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    with serving(model, port) as running:
        with suppress(KeyboardInterrupt):
            print(running.server.url, flush=True)
            say("Open that address, and keep it to yourself. Press Ctrl-C here when you are done.")
            if has_screen and not no_browser and sys.stdout.isatty():
                threading.Thread(
                    target=webbrowser.open, args=[running.server.single_use_url()], daemon=True
                ).start()
            while True:
                time.sleep(60)
        running.close_page()
        if running.session.stale:
            say("Learning from your last answers. Ctrl-C again leaves that for the next review.")
            with suppress(KeyboardInterrupt):
                running.updater.finish()
        if running.updater.problem:
            say(f"note: the model could not learn from the answers: {running.updater.problem}")
    say(f"note: {running.gate.failure}" if running.gate.failure else "Your answers and edits are saved.")
