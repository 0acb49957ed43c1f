"""The job that imports an upload into a corpus, and its report."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from pydantic import BaseModel

from cuelag import readers
from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.progress import portion
from cuelag.readers import REFUSED, Entry, ImportSettings, Source, Status
from cuelag.services.corpora.epochs import give_epochs
from cuelag.services.corpora.uploads import add_files, discard_upload
from cuelag.services.jobs.jobs import Job, job_row, submit
from cuelag.services.jobs.lease import Lease
from cuelag.services.names import check_name
from cuelag.services.paging import EVERYTHING, Listing, Window
from cuelag.services.requests import parse
from cuelag.services.site import Site
from cuelag.store import Session, documents, edits, import_reports, named, uploads
from cuelag.store.database import batches
from cuelag.store.tables import CorpusRow, DocumentRow, ImportEntryRow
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


@dataclass
class _Ledger:
    """What a corpus already holds, against which each new document is checked."""

    replacing: bool
    held: dict[str, DocumentRow]
    next_position: int
    key_of_text: dict[str, str] = field(init=False)

    def __post_init__(self) -> None:
        self.key_of_text = {row.digest: key for key, row in self.held.items()}

    def place(self, entry: Entry) -> tuple[Entry, tuple[Document, int, int] | None]:
        """The entry to report and, if it is to be stored, its position and revision."""
        if not (new := entry.document):
            return entry, None
        digest, old = documents.digest_of(new.text), self.held.get(new.id)
        if old is None:
            if twin := self.key_of_text.get(digest):
                entry = replace(entry, reason=entry.reason or f"It has the same text as {twin!r}.")
            self.next_position += 1
            return entry, (new, self.next_position - 1, 1)
        # Columns that were added since, such as epochs, are not the file's to remove.
        merged = replace(new, metadata=old.fields | {k: v for k, v in new.metadata.items() if v})
        same = merged.metadata == old.fields and list(map(list, new.left_out)) == old.left_out
        only_adds = all(
            merged.metadata[name] == value for name, value in old.fields.items() if value
        )
        if old.digest == digest and only_adds and merged.metadata != old.fields:
            entry = replace(entry, reason="The stored text gained this metadata.")
            return entry, (merged, old.position, old.revision + 1)
        if old.digest == digest and (same or not self.replacing):
            hint = (
                "" if same else " Its metadata or turns differ: ask to replace it to update them."
            )
            return replace(
                entry, status="duplicate", reason=f"It is already in the corpus.{hint}"
            ), None
        if not self.replacing:
            reason = (
                f"Another text has the id {new.id!r}. Change the id, or ask to replace that text."
            )
            return replace(entry, status="unreadable", reason=reason), None
        entry = replace(entry, reason=entry.reason or "It replaces the stored one.")
        return entry, (merged, old.position, old.revision + 1)


def import_job(lease: Lease) -> None:
    """Read an upload. Its documents appear all at once, or not at all."""
    site, asked = lease.site, lease.parameters
    settings = parse(ImportSettings, asked["settings"]).in_language(asked["language"])
    files, sheet = uploads.sources(site.database, asked["upload"])
    with lease.writing() as session:
        import_reports.clear(session, lease.id)
    with site.database.reading() as session:
        corpus = named.find(session, CorpusRow, lease.target)
        rows = session.scalars(documents.current(corpus.id)) if corpus else ()
        ledger = _Ledger(
            settings.replace, {row.key: row for row in rows}, corpus.next_position if corpus else 0
        )
    entries = readers.read(
        files, settings, sheet, site.config.limits, portion(lease.progress, 0, 0.97)
    )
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
        corpus = named.find(session, CorpusRow, lease.target)
        language = _language(corpus, asked["language"])
        session.add(corpus := corpus or CorpusRow(name=lease.target, language=language))
        session.flush()
        session.refresh(corpus, with_for_update=True)  # An edit of its metadata goes first.
        give_epochs(session, corpus, lease.id)
        edits.reveal(session, lease.id, corpus, f"Import, by job {lease.id}")
        uploads.remove(session, asked["upload"])


def _size(entry: Entry) -> int:
    return len(entry.document.text) if entry.document else 0


def import_report(
    site: Site, job_id: int, statuses: tuple[Status, ...] = (), window: Window = EVERYTHING
) -> Listing[ReportLine]:
    """A line for every file and row of an import, or for those with these statuses."""
    with site.database.reading() as session:
        job = job_row(session, job_id)
        return import_reports.lines(session, job, statuses, window).map(_report_line)


def _report_line(row: ImportEntryRow) -> ReportLine:
    shown = {name: getattr(row, name) for name in ("file", "row", "status", "reason")}
    return ReportLine(id=row.key, **shown)


def pasted(text: str) -> list[Document]:
    """Pasted text, read as a .txt file would be."""
    entries = list(readers.read([Source.of("The text.txt", text)]))
    if refused := [entry.reason for entry in entries if entry.status in REFUSED]:
        raise InputError(" ".join(refused))
    return [entry.document for entry in entries if entry.document]
