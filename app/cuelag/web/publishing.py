"""A run's pages as a static site.

The server's own routes render them, for a reader who may see this run alone. Every link is
followed, and rewritten to name a file, so the site works from disk or under any prefix.
"""

import html
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from anyio.from_thread import start_blocking_portal
from fastapi import FastAPI
from starlette.types import Message

from cuelag.errors import CuelagError, InputError
from cuelag.progress import Progress, silent
from cuelag.resources import resource
from cuelag.services.runs.runs import get_run
from cuelag.services.site import Site
from cuelag.web import pages
from cuelag.web.access.audience import Audience
from cuelag.web.app import PLOTLY_JS
from cuelag.web.rendering import url

_MARKER = ".cuelag-site"

# Only inside a tag: Jinja escapes the angle brackets and quotes of users' text.
_LINK = re.compile(r'(<(?:a|link|script|img)\b[^<>]*?\s(?:href|src)=")(/[^"]*)"')
_FORM = re.compile(r"<form\b.*?</form>", re.DOTALL)


def publish(
    site: Site, name: str, folder: Path, texts: bool = False, progress: Progress = silent
) -> int:
    """Write the site, in place of any earlier one in `folder`. Returns the number of pages."""
    run = get_run(site, name)
    earlier = _earlier_files(folder)
    app = FastAPI()
    app.state.site = site
    app.include_router(pages.router)
    crawler = _Crawler(app, url("runs", name), Audience(False, name, texts))
    with TemporaryDirectory() as scratch:
        built = Path(scratch)
        crawler.write(built, progress, run.document_count + run.group_count)
        _copy_contents(resource("static"), built / "static")
        shutil.copyfile(PLOTLY_JS, built / "static" / "plotly.min.js")
        (built / ".nojekyll").touch()
        (built / _MARKER).write_text("\n".join(sorted(path.name for path in built.iterdir())))
        # Pages of the earlier site may hold texts that this one withholds.
        for path in earlier:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        _copy_contents(built, folder)
    return len(crawler.files)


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


class _Crawler:
    """`files` maps each page's address to its file, in the order in which they were found."""

    def __init__(self, app: FastAPI, home: str, audience: Audience) -> None:
        self._app, self._home, self._audience = app, home, audience
        self.files = {(home, ""): "index.html"}
        self._waiting = [(home, "")]

    def write(self, folder: Path, progress: Progress, expected: int) -> None:
        with start_blocking_portal() as portal:
            for done, address in enumerate(self._waiting):
                page = _LINK.sub(self._relink, _FORM.sub("", portal.call(self._fetch, *address)))
                (folder / self.files[address]).write_text(page, encoding="utf-8")
                progress(done / max(len(self._waiting), expected), "Writing pages")

    def _relink(self, found: re.Match[str]) -> str:
        link = urlsplit(html.unescape(found[2]))
        if link.path.startswith("/static/"):
            return f'{found[1]}{link.path[1:]}"'
        inside = f"{link.path}/".startswith(f"{self._home}/")
        address = (
            (link.path, urlencode(sorted(parse_qsl(link.query)))) if inside else (self._home, "")
        )
        if address not in self.files:
            words = re.findall(r"[a-z0-9]+", " ".join(address).removeprefix(self._home).lower())
            plain = not address[1] and len(words) < 5
            self.files[address] = (
                "-".join(words if plain else [*words[:4], "page", str(len(self.files))]) + ".html"
            )
            self._waiting.append(address)
        return (
            f'{found[1]}{self.files[address]}{html.escape(link.fragment and f"#{link.fragment}")}"'
        )

    async def _fetch(self, path: str, query: str) -> str:
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request"}

        async def send(message: Message) -> None:
            sent.append(message)

        scope = {
            "type": "http",
            "method": "GET",
            "headers": [],
            "state": {"audience": self._audience},
        }
        await self._app(
            scope | {"path": unquote(path), "query_string": query.encode()}, receive, send
        )
        if sent[0]["status"] != 200:
            raise CuelagError(f"The page {path}?{query} answered {sent[0]['status']}.")
        return b"".join(message.get("body", b"") for message in sent).decode()
