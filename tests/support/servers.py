"""Real servers for tests and benchmarks, each on a free loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def refusing_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def wait_for(condition, seconds=40):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if value := condition():
                return value
        time.sleep(0.03)
    raise TimeoutError(f"Still waiting after {seconds} seconds.")


def wait_for_port(port):
    wait_for(lambda: socket.create_connection(("127.0.0.1", port), 1).close() is None)


@contextmanager
def process(*command, **options):
    child = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
    try:
        yield child
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()


def cuelag(environment, *arguments, **options):
    return process(
        sys.executable, "-m", "cuelag", *arguments, env=os.environ | environment, **options
    )


@contextmanager
def web_server(environment, *arguments):
    port = free_port()
    with cuelag(environment, "serve", "--port", port, *arguments) as child:
        wait_for_port(port)
        yield f"http://127.0.0.1:{port}", child


@contextmanager
def redis_server():
    port = free_port()
    with process(
        "redis-server",
        "--bind",
        "127.0.0.1",
        "--port",
        port,
        "--save",
        "",
        stdout=subprocess.DEVNULL,
    ):
        wait_for_port(port)
        yield f"redis://127.0.0.1:{port}/0"


def postgres_folder():
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = [
        *sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), reverse=True),
        shutil.which("pg_ctl"),
    ]
    return Path(found[0]).parent if found[0] else None


class Postgres:
    """A throwaway cluster. PostgreSQL refuses to run as root."""

    def __init__(self):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="cuelag-pg-"))
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-A", "trust", "-U", "cuelag", "-E", "UTF8", "--no-sync", "--no-locale")
        self.control("start")

    def _run(self, program, *arguments):
        command = [postgres_folder() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(
            command, check=True, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL
        )

    def control(self, action):
        options = (
            f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off -c max_connections=200"
        )
        self._run(
            "pg_ctl", action, "-w", "-m", "immediate", "-o", options, "-l", self.folder / "log"
        )

    def new_database(self, options=""):
        name = f"test_{time.time_ns()}"
        self._execute(f"CREATE DATABASE {name} {options}")
        return self._url(name)

    def drop_database(self, url):
        """Hundreds of files each are slow to delete once they have reached the disk."""
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _url(self, name):
        return f"postgresql://cuelag@127.0.0.1:{self.port}/{name}"

    def _execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def close(self):
        self.control("stop")
        shutil.rmtree(self.folder)
