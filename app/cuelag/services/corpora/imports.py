"""The job that imports an upload into a corpus, and its report."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from cuelag import readers
from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.progress import portion
from cuelag.readers import REFUSED, Entry, ImportSettings, Preview, Source, Status
from cuelag.services.corpora.epochs import give_epochs
from cuelag.services.corpora.ledger import Ledger
from cuelag.services.corpora.uploads import add_files, discard_upload
from cuelag.services.jobs.jobs import Job, job_row, submit
from cuelag.services.jobs.lease import Lease
from cuelag.services.names import check_name
from cuelag.services.paging import EVERYTHING, Listing, Window
from cuelag.services.requests import parse
from cuelag.services.site import Site
from cuelag.store import Session, documents, edits, import_reports, jobs, named, uploads
from cuelag.store.database import batches
from cuelag.store.tables import CorpusRow, ImportEntryRow
from cuelag.text.languages import check_language


class ReportLine(BaseModel):
    """What became of a file, or of a row of it."""

    file: str
    row: int | None
    id: str | None
    status: Status
    reason: str


def start_import(
    site: Site, corpus: str, upload_id: str, settings: ImportSettings, language: str | None = None
) -> Job:
    """Queue an import. A corpus that does not exist is created when, and if, the job succeeds."""

    def prepare(session: Session) -> dict[str, Any]:
        if not uploads.totals(session, upload_id)[0]:
            raise InputError("There are no files to import.")
        row = named.find(session, CorpusRow, check_name(corpus))
        return {
            "corpus_id": row and row.id,
            "language": _language(row, language),
            "upload": upload_id,
            "settings": asdict(settings),
        }

    return submit(site, "import", corpus, prepare)


def import_files(
    site: Site,
    corpus: str,
    files: list[Source],
    metadata: Source | None,
    settings: ImportSettings,
    language: str | None = None,
) -> Job:
    """Upload files and queue their import, in one step."""
    upload = add_files(site, None, files, metadata)
    try:
        return start_import(site, corpus, upload.id, settings, language)
    except BaseException:
        discard_upload(site, upload.id)
        raise


def _language(corpus: CorpusRow | None, wanted: str | None) -> str:
    check_language(language := wanted or (corpus.language if corpus else "en"))
    if corpus and language != corpus.language:
        raise InputError(
            f"The corpus {corpus.name!r} is in the language {corpus.language!r}, not {language!r}."
        )
    return language


def preview_files(
    site: Site,
    corpus: str,
    files: list[Source],
    metadata: Source | None,
    settings: ImportSettings,
    language: str | None = None,
) -> Preview:
    """What an import would add to a corpus, skip and replace. Nothing is stored."""
    with site.database.reading() as session:
        row = named.find(session, CorpusRow, corpus)
        settings = settings.in_language(_language(row, language))
    ledger, stored = Ledger(site, corpus, settings.replace), _described(site, corpus, files)
    limits = site.config.limits
    return readers.preview(files, settings, metadata, limits, stored, lambda e: ledger.place(e)[0])


def preview_upload(
    site: Site,
    upload_id: str,
    settings: ImportSettings,
    corpus: str = "",
    language: str | None = None,
) -> Preview:
    """What the import of an upload would do."""
    return preview_files(
        site, corpus, *uploads.sources(site.database, upload_id), settings, language
    )


def _described(site: Site, corpus: str, files: list[Source]) -> list[Document]:
    """A sheet that comes with no files describes the documents that the corpus holds."""
    with site.database.reading() as session:
        row = None if files else named.find(session, CorpusRow, corpus)
        stored = documents.load(session, documents.current(row.id))[1] if row else []
    if not files and not stored:
        raise InputError(
            "There are no files to import. A metadata sheet alone can only be added to a corpus "
            "that has documents."
        )
    return stored


def form_of(site: Site, job_id: int) -> tuple[str, dict[str, Any]] | None:
    """An import's upload and what its form held, as long as the files are kept."""
    with site.database.reading() as session:
        job = job_row(session, job_id)
        asked = job.parameters
        if job.kind != "import" or not uploads.exists(session, asked["upload"]):
            return None
        values = asked["settings"] | {"corpus": job.target, "language": asked["language"]}
        return asked["upload"], {name: value for name, value in values.items() if value}


def import_job(lease: Lease) -> None:
    """Read an upload. Its documents appear all at once, or not at all."""
    while True:
        with suppress(_OvertakenError):
            return _import(lease)


class _OvertakenError(Exception):
    """While a command was suspended, its corpus was deleted or gained another import."""


def _import(lease: Lease) -> None:
    site, asked = lease.site, lease.parameters
    settings = parse(ImportSettings, asked["settings"]).in_language(asked["language"])
    files, sheet = uploads.sources(site.database, asked["upload"])
    with lease.writing() as session:
        import_reports.clear(session, lease.id)
        jobs.discard_staged(session, lease.id)
    ledger, held = (
        Ledger(site, lease.target, settings.replace),
        _described(site, lease.target, files),
    )
    progress = portion(lease.progress, 0, 0.97)
    entries = readers.read(files, settings, sheet, site.config.limits, progress, held)
    totals: Counter[str] = Counter()
    causes, stored = [], 0
    for batch in batches(enumerate(map(ledger.place, entries)), lambda item: _size(item[1][0])):
        placed = [item for _, (_, item) in batch if item]
        with lease.writing() as session:
            import_reports.add(session, lease.id, [(at, entry) for at, (entry, _) in batch])
            if placed:
                documents.stage(session, lease.id, placed)
        totals.update(entry.status for _, (entry, _) in batch)
        causes += [f"{e.place}: {e.reason}" for _, (e, _) in batch if e.status in REFUSED][:3]
        stored += len(placed)
    if not stored and not totals["duplicate"]:
        raise InputError(
            " ".join(["Nothing was imported.", *(causes[:3] or ["No file holds a document."])])
        )
    with lease.finishing({"documents": stored, **totals}) as session:
        found = named.find(session, CorpusRow, lease.target)
        language = _language(found, asked["language"])
        session.add(corpus := found or CorpusRow(name=lease.target, language=language))
        session.flush()
        session.refresh(corpus, with_for_update=True)  # An edit of its metadata goes first.
        if edits.last_import(session, found) != ledger.last_import:
            raise _OvertakenError
        give_epochs(session, corpus, lease.id)
        edits.reveal(session, lease.id, corpus, f"Import, by job {lease.id}")
        uploads.remove(session, asked["upload"])


def _size(entry: Entry) -> int:
    return len(entry.document.text) if entry.document else 0


def import_report(
    site: Site,
    job_id: int,
    statuses: tuple[Status, ...] = (),
    window: Window = EVERYTHING,
    noted: bool = False,
) -> Listing[ReportLine]:
    """A line for every file and row of an import, or for those with these statuses or a note."""
    with site.database.reading() as session:
        job = job_row(session, job_id)
        return import_reports.lines(session, job, statuses, window, noted).map(_report_line)


def _report_line(row: ImportEntryRow) -> ReportLine:
    shown = {name: getattr(row, name) for name in ("file", "row", "status", "reason")}
    return ReportLine(id=row.key, **shown)


def pasted(text: str) -> list[Document]:
    """Pasted text, read as a .txt file would be."""
    entries = list(readers.read([Source.of("The text.txt", text)]))
    if refused := [entry.reason for entry in entries if entry.status in REFUSED]:
        raise InputError(" ".join(refused))
    return [entry.document for entry in entries if entry.document]
