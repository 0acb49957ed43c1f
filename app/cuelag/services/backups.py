"""Backing up a site, and restoring it on either kind of database."""

import os
import tempfile
import zipfile
import zlib
from pathlib import Path

from cuelag.errors import ConflictError, CuelagError, InputError
from cuelag.progress import Progress, silent
from cuelag.services.site import Site
from cuelag.store import backup
from cuelag.store.database import OUTAGES, cause_of


def back_up(site: Site, path: Path, progress: Progress = silent) -> dict[str, int]:
    """Write a backup that only its owner can read. Returns each table's number of rows."""
    if path.exists():
        raise ConflictError(f"{path} already exists. A backup never replaces a file.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(prefix=".cuelag-", dir=path.parent) as folder:
        (partial := Path(folder, "backup.zip")).touch(0o600)
        try:
            with partial.open("wb") as stream:
                counts = backup.write(site.database, stream, progress)
                stream.flush()
                os.fsync(stream.fileno())
        except OUTAGES as error:
            raise CuelagError(f"No backup was written: {cause_of(error)}") from error
        partial.replace(path)
    return counts


def restore(site: Site, path: Path, progress: Progress = silent) -> dict[str, int]:
    """Fill an empty site from a backup. Returns each table's number of rows."""
    try:
        with zipfile.ZipFile(path) as archive:
            return backup.read(site.database, archive, progress)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is damaged, or is not from `cuelag backup` ({error}). Nothing was restored."
        ) from error
    except OUTAGES as error:
        raise CuelagError(f"Nothing was restored: {cause_of(error)}") from error
