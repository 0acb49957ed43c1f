"""Commands that run the web server and the workers."""

import socket
from contextlib import nullcontext

from cuelag.cli.arguments import Commands, Given, command
from cuelag.cli.output import warn
from cuelag.errors import InputError


def declare(commands: Commands) -> None:
    """Add these commands."""
    parser = command(commands, "serve", serve)
    parser.add_argument("--host", default="127.0.0.1", help="The address to listen on.")
    parser.add_argument("--port", type=int, default=8000, help="Default: 8000.")
    command(commands, "worker", worker)


def serve(given: Given) -> None:
    """Serve the pages and the API. With no broker set, a worker is started too."""
    import uvicorn

    from cuelag.services.logs import configure_logging
    from cuelag.services.site import Site
    from cuelag.web.app import create_app
    from cuelag.web.guard import LOOPBACK
    from cuelag_worker.embedded import embedded_worker

    if given.host not in LOOPBACK:
        raise InputError(
            f"cuelag has no accounts, so it listens on loopback only, not on {given.host}."
        )
    configure_logging()
    site = Site()
    family = socket.AF_INET6 if ":" in given.host else socket.AF_INET
    try:
        listener = socket.create_server((given.host, given.port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on port {given.port}: {error}. Try another --port."
        ) from error
    with listener, nullcontext() if site.config.broker_url else embedded_worker():
        config = uvicorn.Config(create_app(site), log_level="warning", timeout_graceful_shutdown=5)
        host = f"[{given.host}]" if ":" in given.host else given.host
        warn(f"cuelag is at http://{host}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def worker(given: Given) -> None:
    """Take jobs from the broker, until stopped."""
    from cuelag_worker.main import work

    work()
