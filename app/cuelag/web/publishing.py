"""A run's pages as a static site.

The server's own routes render them, for a reader who may see this run alone. Every link is
followed, and rewritten to name a file, so the site works from disk or under any prefix.
"""

import gc
import hashlib
import html
import multiprocessing
import os
import re
import shutil
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from anyio.from_thread import start_blocking_portal
from fastapi import FastAPI
from starlette.types import Message

from cuelag.errors import CuelagError, InputError
from cuelag.kernels import thread_count
from cuelag.progress import Progress, silent
from cuelag.resources import resource
from cuelag.services.config import Config
from cuelag.services.runs.runs import get_run
from cuelag.services.site import Site
from cuelag.web import pages
from cuelag.web.access.audience import Audience
from cuelag.web.app import PLOTLY_JS
from cuelag.web.rendering import url

_MARKER = ".cuelag-site"
_PAGES_AT_ONCE = 25
_PAGES_A_PROCESS = 120
"""Starting a process takes about as long as writing half this many pages."""

Address = tuple[str, str]
"""A page's path and its query."""

# Only inside a tag: Jinja escapes the angle brackets and quotes of users' text.
_LINK = re.compile(r'(<(?:a|link|script|img)\b[^<>]*?\s(?:href|src)=")(/[^"]*)"')
_FORM = re.compile(r"<form\b.*?</form>", re.DOTALL)


def publish(
    site: Site, name: str, folder: Path, texts: bool = False, progress: Progress = silent
) -> int:
    """Write the site, in place of any earlier one in `folder`. Returns the number of pages."""
    run = get_run(site, name)
    earlier = _earlier_files(folder)
    with TemporaryDirectory() as scratch:
        built = Path(scratch)
        expected = run.document_count + run.group_count
        written = _crawl(site, _Writer(name, texts, built), expected, progress)
        _copy_contents(resource("static"), built / "static")
        shutil.copyfile(PLOTLY_JS, built / "static" / "plotly.min.js")
        (built / ".nojekyll").touch()
        (built / _MARKER).write_text("\n".join(sorted(path.name for path in built.iterdir())))
        # Pages of the earlier site may hold texts that this one withholds.
        for path in earlier:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        _copy_contents(built, folder)
    return written


def _copy_contents(source: Path, folder: Path) -> None:
    """Copy files but no permissions: a folder keeps its own, and what is new gets the umask's."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in source.iterdir():
        (_copy_contents if path.is_dir() else shutil.copyfile)(path, folder / path.name)


def _earlier_files(folder: Path) -> list[Path]:
    """What an earlier `publish` wrote. A folder with other things in it is not ours to fill."""
    found = list(folder.iterdir()) if folder.exists() else []
    if (folder / _MARKER).is_file():
        listed = set((folder / _MARKER).read_text().splitlines())
        return [path for path in found if path.name in listed]
    if any(not path.name.startswith(".") for path in found):
        raise InputError(f"The folder {folder} is not empty. Choose a new one.")
    return []


def _crawl(site: Site, writer: "_Writer", expected: int, progress: Progress) -> int:
    """Write the run's page, those that it links to, and so on. Returns how many there were."""
    found, written = {(writer.home, ""): None}, 0
    with ExitStack() as stack:
        write: Callable[..., Iterator[list[Address]]] = partial(map, partial(writer.write, site))
        if (processes := min(thread_count(), expected // _PAGES_A_PROCESS)) > 1:
            spawn = multiprocessing.get_context("spawn")
            pool = ProcessPoolExecutor(processes, spawn, _follow_parent, gc.get_threshold())
            stack.callback(pool.shutdown, cancel_futures=True)
            write = partial(pool.map, partial(_write_apart, site.config, writer))
        while waiting := list(found)[written:]:
            parts = [
                waiting[at : at + _PAGES_AT_ONCE] for at in range(0, len(waiting), _PAGES_AT_ONCE)
            ]
            for part, links in zip(parts, write(parts), strict=True):
                found |= dict.fromkeys(links)
                written += len(part)
                progress(written / max(len(found), expected), "Writing pages")
    return written


def _follow_parent(*thresholds: int) -> None:
    """Collect garbage as the command does, leave Ctrl-C to it, and end if it is killed."""
    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


_site_of = cache(Site)


def _write_apart(config: Config, writer: "_Writer", addresses: Sequence[Address]) -> list[Address]:
    return writer.write(_site_of(config), addresses)


@lru_cache(maxsize=1)
def _app_of(site: Site) -> FastAPI:
    app = FastAPI()
    app.state.site = site
    app.include_router(pages.router)
    return app


@lru_cache(maxsize=4096)
def _target(home: str, href: str) -> tuple[Address | None, str]:
    """The page that a link leads to, if any, and the link as the static site has it."""
    link = urlsplit(html.unescape(href))
    if link.path.startswith("/static/"):
        return None, link.path[1:]
    inside = f"{link.path}/".startswith(f"{home}/")
    address = (link.path, urlencode(sorted(parse_qsl(link.query)))) if inside else (home, "")
    return address, _file_name(home, address) + html.escape(link.fragment and f"#{link.fragment}")


def _file_name(home: str, address: Address) -> str:
    """It depends on the address alone, so that processes need not agree on names."""
    within = " ".join(address).removeprefix(home)
    words = re.findall(r"[a-z0-9]+", within.lower()) or ["index"]
    if address[1] or len(words) > 4:
        words = [*words[:4], "page", hashlib.sha256(within.encode()).hexdigest()[:12]]
    return "-".join(words) + ".html"


@dataclass(frozen=True)
class _Writer:
    """Writes pages of a run into a folder, with or without its `texts`."""

    run: str
    texts: bool
    folder: Path

    @property
    def home(self) -> str:
        return url("runs", self.run)

    def write(self, site: Site, addresses: Sequence[Address]) -> list[Address]:
        """Returns the pages that these link to."""
        home, linked = self.home, dict[Address | None, None]()

        def relink(found: re.Match[str]) -> str:
            address, href = _target(home, found[2])
            linked[address] = None
            return f'{found[1]}{href}"'

        with start_blocking_portal() as portal:
            for address in addresses:
                page = _FORM.sub("", portal.call(self._fetch, _app_of(site), *address))
                file = self.folder / _file_name(home, address)
                file.write_text(_LINK.sub(relink, page), encoding="utf-8")
        return list(filter(None, linked))

    async def _fetch(self, app: FastAPI, path: str, query: str) -> str:
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request"}

        async def send(message: Message) -> None:
            sent.append(message)

        scope = {
            "type": "http",
            "method": "GET",
            "headers": [],
            "state": {"audience": Audience(False, self.run, self.texts)},
        }
        await app(scope | {"path": unquote(path), "query_string": query.encode()}, receive, send)
        if sent[0]["status"] != 200:
            raise CuelagError(f"The page {path}?{query} answered {sent[0]['status']}.")
        return b"".join(message.get("body", b"") for message in sent).decode()
