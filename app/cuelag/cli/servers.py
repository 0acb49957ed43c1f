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
    parser.add_argument("--example", action="store_true", help="Add the example study first.")
    command(commands, "worker", worker)


def serve(given: Given) -> None:
    """Serve the pages and the API. With no broker set, a worker is started too."""
    import uvicorn

    from cuelag.services.accounts.accounts import has_accounts
    from cuelag.services.logs import configure_logging
    from cuelag.services.site import Site
    from cuelag.web.access.origins import LOOPBACK
    from cuelag.web.app import create_app
    from cuelag_worker.embedded import embedded_worker

    configure_logging()
    site = Site()
    public = site.config.public_url or (given.host not in LOOPBACK and (given.host or "0.0.0.0"))
    login = has_accounts(site)
    if public and not login:
        raise InputError(
            f"There is no account, so anyone could use a server at {public}. Add one with "
            "`cuelag user add NAME`, or listen on 127.0.0.1."
        )
    family = socket.AF_INET6 if ":" in given.host else socket.AF_INET
    try:
        listener = socket.create_server((given.host, given.port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on port {given.port}: {error}. Try another --port."
        ) from error
    with listener, nullcontext() if site.config.broker_url else embedded_worker():
        if given.example:
            from cuelag.services.example import load_example

            load_example(site)
        config = uvicorn.Config(
            create_app(site, public=login),
            log_level="warning",
            timeout_graceful_shutdown=5,
            forwarded_allow_ips=site.config.trusted_proxies,
        )
        host = f"[{given.host}]" if ":" in given.host else given.host
        warn(f"cuelag is at http://{host}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def worker(given: Given) -> None:
    """Take jobs from the broker, until stopped."""
    from cuelag_worker.main import work

    work()
