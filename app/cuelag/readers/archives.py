"""The files of an import, with its archives unpacked and its limits kept."""

import gzip
import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import BinaryIO, cast

from cuelag.errors import InputError, LimitError
from cuelag.progress import Progress, silent
from cuelag.readers.entries import Entry, Status
from cuelag.readers.inflation import UNPACKED_SIZE
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source, clean_text, opened

_CLUTTER = re.compile(
    r"(?:^|/)(?:__MACOSX/|\.(?!\.*/)|~\$|(?:Thumbs\.db|desktop\.ini|Icon\n)$)", re.IGNORECASE
)
_MAX_DEPTH = 4
_BLOCK = 1 << 22


@dataclass(frozen=True)
class Member:
    """A file to read. `file` says where it was found; `source.name` is its path once unpacked."""

    file: str
    source: Source
    size: int

    def entry(self, status: Status, reason: str) -> Entry:
        """A line of the report about the whole file."""
        return Entry(self.file, None, status, reason)


class Files:
    """Walks the files of an import. A member can be opened until the walk moves on.

    `survey` comes first, and raises if the import is past a limit. Only decompression tells a
    gzip's true size, so a `quick` survey leaves that unchecked.
    """

    def __init__(self, sources: Sequence[Source], limits: Limits, quick: bool = False) -> None:
        self._sources, self._limits, self._quick = sources, limits, quick
        self._gzips: dict[str, int | str] = {}
        self._bytes = self._unpacked = self._files = 0
        self._surveyed = False

    def survey(self, progress: Progress = silent) -> list[Member | Entry]:
        """Every file's name and size."""
        found: list[Member | Entry] = []
        for index, source in enumerate(self._sources):
            progress(index / len(self._sources), "Checking the files")
            found += self._top(source)
        self._surveyed = True
        return found

    def __iter__(self) -> Iterator[Member | Entry]:
        for source in self._sources:
            yield from self._top(source)

    def _top(self, source: Source) -> Iterator[Member | Entry]:
        name = _path(source.name)
        try:
            with opened(source) as stream:
                size = stream.seek(0, io.SEEK_END)
        except InputError as error:
            yield Entry(name, None, "unreadable", str(error))
            return
        if not self._surveyed:
            self._bytes += size
            self._limits.check("max_import_bytes", self._bytes, "The files hold")
        yield from self._walk(Member(name, Source(name, source.open), size), 0)

    def _walk(self, member: Member, depth: int) -> Iterator[Member | Entry]:
        suffix = member.source.suffix
        try:
            if _CLUTTER.search(member.source.name):
                yield member.entry("skipped", "It is a hidden or system file.")
            elif not member.size:
                self._count(member, files=1)
                yield member.entry("empty", "The file is empty.")
            elif suffix in (".zip", ".gz") and depth == _MAX_DEPTH:
                raise InputError(f"It is an archive inside {depth} others. Unpack it first.")
            elif suffix == ".zip":
                yield from self._unzip(member, depth)
            elif suffix == ".gz":
                yield from self._walk(self._gunzip(member), depth + 1)
            else:
                self._count(member, files=1)
                if suffix in UNPACKED_SIZE and not self._surveyed:
                    with opened_at_random(member.source) as stream:
                        room = self._limits.max_unpacked_bytes - self._unpacked
                        self._count(member, unpacked=UNPACKED_SIZE[suffix](stream, room))
                yield member
        except LimitError:
            raise
        except InputError as error:
            yield member.entry("unreadable", str(error))

    def _count(self, member: Member, files: int = 0, unpacked: int = 0) -> None:
        if not self._surveyed:
            self._files += files
            self._unpacked += unpacked
            self._limits.check("max_import_files", self._files, "The import holds")
            subject = f"With {member.file}, the import unpacks to"
            self._limits.check("max_unpacked_bytes", self._unpacked, subject)

    def _unzip(self, member: Member, depth: int) -> Iterator[Member | Entry]:
        with opened_at_random(member.source) as stream, zipfile.ZipFile(stream) as archive:
            inside = [(_name(info), info) for info in archive.infolist() if not info.is_dir()]
            # zipfile never gives more bytes than a member declares.
            self._count(member, unpacked=sum(info.file_size for _, info in inside))
            if not inside:
                yield member.entry("empty", "The archive holds no files.")
            # As a desktop unpacks it: several things go into a folder with the archive's name.
            tops = {name.split("/")[0] for name, _ in inside if not _CLUTTER.search(name)}
            path = PurePosixPath(member.source.name)
            folder = path.with_suffix("") if len(tops) > 1 else path.parent
            for name, info in sorted(inside, key=lambda pair: pair[0].split("/")):
                source = Source(str(folder / name), partial(_open_member, archive, info))
                found = Member(f"{member.file}/{name}", source, info.file_size)
                yield from self._walk(found, depth + 1)

    def _gunzip(self, member: Member) -> Member:
        source = Source(member.source.name[:-3], lambda: cast(BinaryIO, _Gunzip(member.source)))
        key = f"{member.file}/{source.name}/{member.size}"
        if key not in self._gzips or not self._surveyed:
            self._gzips[key] = member.size if self._quick else self._measure(member, source)
        size = self._gzips[key]
        if isinstance(size, str):
            raise InputError(size)
        return replace(member, source=source, size=size)

    def _measure(self, member: Member, source: Source) -> int | str:
        """The size of a gzip's content, or why it cannot be read."""
        try:
            with opened(source) as stream:
                while block := stream.read(_BLOCK):
                    self._count(member, unpacked=len(block))
                return stream.tell()
        except LimitError:
            raise
        except InputError as error:
            return str(error)


class _Gunzip(gzip.GzipFile):
    """Closes the compressed stream with itself."""

    def __init__(self, source: Source) -> None:
        self._compressed = source.open()
        super().__init__(fileobj=self._compressed, mode="rb")

    def close(self) -> None:
        super().close()
        self._compressed.close()


@contextmanager
def opened_at_random(source: Source) -> Iterator[BinaryIO]:
    """For formats that seek about, which in a compressed stream means starting again."""
    with opened(source) as stream:
        if not isinstance(stream, zipfile.ZipExtFile | gzip.GzipFile):
            yield stream
            return
        with tempfile.SpooledTemporaryFile(8 * _BLOCK) as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield cast(BinaryIO, copy)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> BinaryIO:
    if info.flag_bits & 1:
        raise InputError("The archive is encrypted. Unpack it with its password first.")
    try:
        return cast(BinaryIO, archive.open(info))
    except NotImplementedError as error:
        raise InputError("The archive's compression method is unknown. Unpack it first.") from error


def _name(info: zipfile.ZipInfo) -> str:
    # A Mac writes names in UTF-8 without setting the flag that says so.
    if not info.flag_bits & 0x800:
        with suppress(UnicodeError):
            return _path(info.filename.encode("cp437").decode())
    return _path(info.filename)


def _path(name: str) -> str:
    parts = re.split(r"[/\\]", clean_text(name))
    return "/".join(part for part in parts if part not in ("", ".", ".."))
