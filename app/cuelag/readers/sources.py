"""Files, wherever they are kept, and their bytes as text."""

import errno
import io
import os
import re
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TextIO

from cuelag.errors import CuelagError, InputError

_SAMPLE_BYTES = 1 << 24
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A few accented names cannot tell one old encoding from another, so only the language's compete.
_WESTERN = ("windows-1252", "mac-roman")
_BY_LANGUAGE = {
    **dict.fromkeys(["cs", "hu", "pl", "ro"], ("windows-1250", "iso-8859-2", "mac-latin2")),
    **dict.fromkeys(["et", "lt"], ("windows-1257",)),
    **dict.fromkeys(["ar", "fa"], ("windows-1256",)),
    "ru": ("windows-1251", "koi8-r", "cp866", "iso-8859-5", "mac-cyrillic"),
    "sr": ("windows-1251", "windows-1250"),
    "el": ("windows-1253", "iso-8859-7", "mac-greek"),
    "tr": ("windows-1254",),
}
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Source:
    """A file. `name` is its relative path, with "/", and `open` gives a new seekable stream.

    `encoding` is that of its text, once it is known. `language` is a hint to what it may be.
    A file in a request can be opened only once, so it comes with its `size`.
    """

    name: str
    open: Callable[[], BinaryIO]
    encoding: str | None = None
    language: str = "en"
    size: int | None = None

    @classmethod
    def of(cls, name: str, content: bytes | str) -> "Source":
        """A file held in memory, such as pasted text."""
        data = clean_text(content).encode() if isinstance(content, str) else content
        return cls(name, partial(io.BytesIO, data))

    @cached_property
    def suffix(self) -> str:
        """The extension, in lower case and with its dot."""
        return PurePosixPath(self.name).suffix.lower()


def sources_at(paths: Iterable[Path]) -> list[Source]:
    """The files at `paths`, and those in their folders in sorted order.

    A name starts at the folder that was given, as it does in a browser or in a zip of the folder.
    """
    given = [Path(os.path.normpath(Path(path).absolute())) for path in paths]
    for path in given:
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}.")
    folders = {path for path in given if path.is_dir()}
    alike = len({folder.name for folder in folders}) < len(folders)
    sharing = {path for path in given if alike or path not in folders}
    shared = Path(os.path.commonpath([path.parent for path in sharing] or [Path()]))
    return [
        Source(
            file.relative_to(shared if path in sharing else path.parent).as_posix(),
            partial(_open, file),
        )
        for path in given
        for file in _files(path, frozenset())
    ]


def _open(path: Path) -> BinaryIO:
    if path.is_dir():
        raise InputError("The folder cannot be listed. Check its permissions.")
    if not path.is_file():
        raise InputError("It is a broken link, or not an ordinary file.")
    return path.open("rb")


def _files(path: Path, above: frozenset[Path]) -> Iterator[Path]:
    if not path.is_dir() or not os.access(path, os.R_OK | os.X_OK):
        yield path
    elif path.resolve() not in above:
        for child in sorted(path.iterdir()):
            yield from _files(child, above | {path.resolve()})


@contextmanager
def opened(source: Source) -> Iterator[BinaryIO]:
    """The file's bytes. A fault in reading them becomes an error that names it."""
    try:
        with source.open() as stream:
            yield stream
    except (EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"The file is truncated or damaged ({error}).") from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            # That is no fault of the file's, so it stops the whole import.
            raise CuelagError(
                f"The temporary folder {tempfile.gettempdir()} has no room to unpack "
                f"{source.name}. Free some space, or set TMPDIR to another folder."
            ) from error
        raise InputError(f"The file cannot be read ({error.strerror or error}).") from error


def decoded(source: Source, legacy: str = "auto") -> Source:
    """The file with its encoding known. `legacy` is the one to take if it is not Unicode."""
    if source.encoding:
        return source
    import chardet

    usual = _BY_LANGUAGE.get(source.language, _WESTERN)
    possible = usual if legacy == "auto" else (legacy,)
    with opened(source) as stream:
        encoding = chardet.detect(
            stream.read(_SAMPLE_BYTES + 4),
            max_bytes=_SAMPLE_BYTES,
            include_encodings=[*_UNICODE, *possible],
            no_match_encoding=possible[0],
        )["encoding"]
    if encoding is None:
        raise InputError("The file does not hold text: its format is unknown.")
    # ASCII is part of UTF-8, which also reads what may follow the sample.
    return replace(source, encoding=encoding.replace("ascii", "utf-8"))


def encoding_notes(source: Source) -> tuple[str, ...]:
    """What the report says of a decoded file that is not Unicode."""
    if not source.encoding or source.encoding.lower().startswith("utf"):
        return ()
    return (
        f"The file is not Unicode, and was read as {source.encoding}. If its letters look wrong, "
        "set the language or the encoding.",
    )


@contextmanager
def opened_as_text(source: Source) -> Iterator[TextIO]:
    """The file's text, whatever its encoding, with "\\n" for every line end."""
    encoding = decoded(source).encoding
    with opened(source) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding)
        except UnicodeError as error:
            raise InputError(
                "The file is truncated, or in another encoding. Save it as UTF-8."
            ) from error


def clean_text(text: str) -> str:
    """Text that any database takes: composed, with "\\n" line ends, no NUL and no surrogates."""
    text = text.replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def clean_value(value: str) -> str:
    """A name or a metadata value, on one line and with single spaces."""
    plain = value.isascii() and "\0" not in value
    return " ".join((value if plain else clean_text(value)).split())
