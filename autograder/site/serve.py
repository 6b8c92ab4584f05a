"""Serve the class site, on this machine only."""

import errno
import gc
import logging
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import waitress
from flask import Flask

from autograder.errors import FairlabError
from autograder.site.app import create_app

HOST = "127.0.0.1"
USUAL_PORT = 8750
THREADS = 8


def serve(folder: Path, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl+C or SIGTERM. `announce` gets the site's link once it is listening.

    With no `port`, take the usual one, or else any that is free.
    """
    token = secrets.token_urlsafe(24)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of each short wait

    with _listen(port) as listener, suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        server = waitress.create_server(
            app_to_serve(folder, token), sockets=[listener], threads=THREADS
        )
        announce(f"http://{HOST}:{listener.getsockname()[1]}/?token={token}")
        server.run()


def app_to_serve(folder: Path, token: str) -> Flask:
    app = create_app(folder, token)
    # Or else the collector now and then walks all that the libraries hold, for 200 ms.
    gc.freeze()
    return app


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise FairlabError(f"Port {port} {cause}. Give another --port, or none.") from error
