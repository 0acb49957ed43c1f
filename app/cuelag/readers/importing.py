"""An import: files to documents, with their metadata, turns and identities settled."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from cuelag.documents import Document, speaker_of
from cuelag.errors import InputError
from cuelag.progress import Progress, portion, silent
from cuelag.readers.archives import Files, Member
from cuelag.readers.dates import Dates
from cuelag.readers.drafts import Draft, Drafter
from cuelag.readers.entries import REFUSED, Entry, Status
from cuelag.readers.formats import TABLES, prepared, read_tables
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.patterns import match_path
from cuelag.readers.recognised.sittings import sitting_of
from cuelag.readers.sheets import Sheet, file_column, load_tables, unpacked
from cuelag.readers.sources import Source, opened, sources_at
from cuelag.readers.tables import id_column, text_column
from cuelag.readers.voices import Voices
from cuelag.text.transcripts.corrections import after_renaming

# PostgreSQL cannot index a key of more than about 2,700 bytes.
_LONGEST_ID = 2000
_MOST_TABLES_TO_TRY = 10
_LARGEST_SHEET_TO_TRY = 20 * 10**6


def read(
    sources: Iterable[Source],
    settings: ImportSettings | None = None,
    metadata: Source | None = None,
    limits: Limits | None = None,
    progress: Progress = silent,
    stored: Sequence[Document] = (),
) -> Iterator[Entry]:
    """An entry for every file and row. A fault of the whole import raises before the first.

    If there are no files, the `metadata` sheet describes the documents that are already `stored`.
    """
    settings, limits = settings or ImportSettings(), limits or Limits()
    files = Files(list(sources), limits)
    found = files.survey(portion(progress, 0, 0.05))
    work = Import(files, found, settings, limits, stored if metadata else ())
    work.open_sheet(metadata)
    work.check_sheet()
    yield from work.described()
    total, done = max(sum(member.size for member in work.members), 1), 0
    for item in files:
        size, seen = item.size if isinstance(item, Member) else 0, 0
        for entry in work.entries(item):
            progress(0.05 + 0.95 * min((done + min(seen, size)) / total, 1), "Reading the files")
            seen += len(entry.document.text) if entry.document else 0
            yield entry
        done += size
    if work.sheet:
        yield from work.sheet.entries()
    progress(1.0, "Reading the files")


def read_documents(
    *paths: str | Path, metadata: str | Path | None = None, settings: ImportSettings | None = None
) -> list[Document]:
    """The documents in these files and folders. If anything is refused, the error says why."""
    sheets = sources_at([Path(metadata)]) if metadata else [None]
    if len(sheets) != 1:
        raise InputError(f"The metadata sheet must be a file, and {metadata} is a folder.")
    entries = list(read(sources_at(map(Path, paths)), settings, sheets[0]))
    causes = [f"{entry.place}: {entry.reason}" for entry in entries if entry.status in REFUSED]
    if causes:
        more = [f"And {len(causes) - 10:,} more."] if len(causes) > 10 else []
        raise InputError("\n".join(causes[:10] + more))
    return [entry.document for entry in entries if entry.document]


class Import:
    """What an import knows beyond any one file: the sheet, the paths, and the ids so far."""

    def __init__(
        self,
        files: Files,
        found: Sequence[Member | Entry],
        settings: ImportSettings,
        limits: Limits,
        stored: Sequence[Document],
    ) -> None:
        if not found and not stored:
            raise InputError("There are no files to import.")
        self._files, self._settings, self._limits = files, settings, limits
        self.members = [item for item in found if isinstance(item, Member)]
        self.drafter, self.voices = Drafter(settings, limits), Voices(settings)
        self._stored, self._paths = stored, {member.source.name for member in self.members}
        self._sittings: dict[str, Sheet] = {}
        self.sheet: Sheet | None = None
        self._sheet_source: Source | None = None
        self._seen: dict[str, tuple[int, int, str]] = {}
        self._path_dates = Dates(
            lambda column: (self._in_path(m.source.name).get(column, "") for m in self.members),
            settings.date_order,
        )

    def open_sheet(self, source: Source | None) -> None:
        """Take the metadata sheet that was given, or one that lies among the texts."""
        paths = [m.source.name for m in self.members if m.source.suffix not in TABLES]
        source = source or self._enclosed_sheet(paths)
        if source is not None:
            # A header row that is set is that of the tables of texts, if there are any.
            tabular = any(m.source.suffix in TABLES and not _alike(source, m) for m in self.members)
            settings = replace(self._settings, header_row=None) if tabular else self._settings
            paths = paths if self.members else [document.id for document in self._stored]
            try:
                self.sheet = self._load_sheet(source, paths, settings)
            except InputError as error:
                raise type(error)(f"The metadata sheet {source.name}: {error}") from error
            self._sheet_source = source

    def _load_sheet(self, source: Source, paths: Sequence[str], settings: ImportSettings) -> Sheet:
        content = prepared(unpacked(source, self._limits), settings)
        tables, notes = (
            load_tables(content, settings, self._limits),
            self.drafter.encoding_notes(content),
        )
        return Sheet(source.name, tables, paths, settings, notes)

    def check_sheet(self) -> None:
        """Raise if the sheet's dates leave a question open."""
        if self.sheet:
            try:
                self.sheet.check_dates()
            except InputError as error:
                raise type(error)(f"The metadata sheet {self.sheet.name}: {error}") from error

    def _enclosed_sheet(self, paths: Sequence[str]) -> Source | None:
        """The one table that has no texts, and names the files beside it."""
        if not paths or not 0 < len(self.members) - len(paths) <= _MOST_TABLES_TO_TRY:
            return None
        sheets = []
        for item in self._files:
            if isinstance(item, Member) and item.source.suffix in TABLES:
                if sitting_of(item.source.name, self._paths):
                    continue
                with suppress(InputError), opened(item.source) as stream:
                    data = stream.read(_LARGEST_SHEET_TO_TRY)
                    if len(data) == _LARGEST_SHEET_TO_TRY:
                        continue
                    source = Source.of(item.source.name, data)
                    tables = read_tables(source, self._settings, self._limits)
                    found = file_column(tables, paths)
                    if found and text_column(found[0], self._settings) in (None, found[1]):
                        sheets.append(source)
        return sheets[0] if len(sheets) == 1 else None

    def _is_sheet(self, member: Member) -> bool:
        sheet = self._sheet_source
        if not sheet or not _alike(sheet, member):
            return False
        with suppress(InputError), opened(sheet) as one, opened(member.source) as other:
            data = one.read()
            return data == other.read(len(data) + 1)
        return False

    def entries(self, item: Member | Entry) -> Iterator[Entry]:
        """The part of the report for one file."""
        if isinstance(item, Entry):
            yield item
        elif self._is_sheet(item):
            return
        elif sitting := sitting_of(item.source.name, self._paths):
            yield self._keep_sitting(item, sitting)
        else:
            sheet = self._sittings.pop(item.source.name, self.sheet)
            for draft in self.drafter.drafts(item):
                if isinstance(draft, Entry):
                    yield draft
                    continue
                try:
                    yield from self._finish(draft, item.source.name, sheet)
                except InputError as error:
                    refusal = self.drafter.refusal(draft.file, draft.row, error)
                    yield replace(refusal, id=draft.id[:_LONGEST_ID] or None)
            if sheet and sheet is not self.sheet:
                yield from (entry for entry in sheet.entries() if entry.status in REFUSED)

    def _keep_sitting(self, member: Member, sitting: str) -> Entry:
        """Of a sitting's sheets, the last is used: the one that is not translated."""
        try:
            settings = replace(self._settings, join_column="id")
            self._sittings[sitting] = self._load_sheet(member.source, (), settings)
        except InputError as error:
            return self.drafter.refusal(member.file, None, error)
        return member.entry("skipped", f"It is the metadata sheet of {sitting}.")

    def looked_up(self, member: Member) -> Iterator[Entry]:
        """An entry if a file's name fits neither the pattern nor the sheet. It is not read."""
        path = member.source.name
        if member.source.suffix not in TABLES and not self._sittings and not self._splits_first():
            draft = self._with_path(Draft(member.file, None, path, ""), path)
            if (draft := self._with_sheet(draft, path, self.sheet)).unmatched:
                yield member.entry("unmatched", " ".join(draft.notes))

    def described(self) -> Iterator[Entry]:
        """The stored documents that a sheet with no files describes, with its metadata."""
        for document in self._stored if self.sheet and not self.members else ():
            draft = Draft("", None, "", document.text, document.id, dict(document.metadata))
            if not (found := self._with_sheet(draft, document.id, self.sheet)).unmatched:
                names = speaker_of(draft.metadata), speaker_of(found.metadata)
                spans = after_renaming(document.text, document.left_out, *names)
                described = replace(document, metadata=found.metadata, left_out=spans)
                yield Entry(document.id, None, "imported", "", document.id, described, own_id=True)

    def _splits_first(self) -> bool:
        """A debate has no speaker to look up until it has been split."""
        by_speaker = self.sheet is not None and self.sheet.column == "speaker"
        return by_speaker and self._settings.turns == "split"

    def _finish(self, draft: Draft, path: str, sheet: Sheet | None) -> Iterator[Entry]:
        draft, late = self._with_path(draft, path), self._splits_first()
        draft = draft if late else self._with_sheet(draft, path, sheet)
        if not re.search(r"\w", draft.text):
            yield Entry(draft.file, draft.row, "empty", "It holds no text.", draft.id or None)
            return
        self._limits.check("max_document_bytes", len(draft.text.encode()), "The text holds")
        for part in self.voices.documents(draft):
            yield self._entry(self._with_sheet(part, path, sheet) if late else part)

    def _in_path(self, path: str) -> dict[str, str]:
        found = match_path(self._settings.pattern, path) if self._settings.pattern else None
        return {self._settings.renamed(column): value for column, value in (found or {}).items()}

    def _with_path(self, draft: Draft, path: str) -> Draft:
        if not self._settings.pattern:
            return draft
        if not (cells := self._in_path(path)):
            note = f"Its path does not match the pattern {self._settings.pattern}."
            return replace(draft, notes=(*draft.notes, note), unmatched=True)
        metadata, notes = self._path_dates.normalise(cells)
        own = metadata.pop("id", "")
        return replace(
            draft,
            id=draft.id or (own if draft.row is None else ""),
            metadata=_overlaid(metadata, draft.metadata),
            notes=(*draft.notes, *notes),
        )

    def _with_sheet(self, draft: Draft, path: str, sheet: Sheet | None) -> Draft:
        if sheet is None:
            return draft
        match = sheet.find(path if draft.row is None else None, draft.id, draft.metadata)
        draft = replace(draft, notes=(*draft.notes, *match.notes))
        if match.metadata is None:
            return replace(draft, unmatched=True)
        table, settings = sheet.table, self._settings
        if settings.renamed(settings.id_column or "") not in table.columns:
            settings = replace(settings, id_column=None)
        found, own = dict(match.metadata), id_column(table, settings)
        # In a sheet of speakers or parties, an id is not a document's.
        if sheet.column in draft.metadata and own != sheet.column:
            own = None
        given = found.pop(own or "", "")
        if "id" in found:
            found["original id"] = found.pop("id")
        return replace(draft, id=draft.id or given, metadata=_overlaid(draft.metadata, found))

    def _entry(self, draft: Draft) -> Entry:
        identity, digest = draft.id or draft.default_id, hash(draft.text.strip())
        if len(identity.encode()) > _LONGEST_ID:
            raise InputError(f"Its id is longer than {_LONGEST_ID:,} bytes. Set another id column.")
        status: Status = "unmatched" if draft.unmatched else "imported"
        document = Document(identity, draft.text, draft.metadata, draft.left_out)
        reason = " ".join(draft.notes)
        entry = Entry(draft.file, draft.row, status, reason, identity, document, bool(draft.id))
        described = hash(frozenset(draft.metadata.items()))
        if identity not in self._seen:
            self._seen[identity] = (digest, described, entry.place)
            return entry
        entry = replace(entry, document=None)
        earlier, earlier_described, place = self._seen[identity]
        if earlier != digest:
            reason = f"Two different texts have the id {identity!r}: this one, and that of {place}."
            return replace(entry, status="unreadable", reason=reason)
        differs = "" if described == earlier_described else ", whose other metadata was kept"
        return replace(entry, status="duplicate", reason=f"It repeats {place}{differs}.")


def _alike(source: Source, member: Member) -> bool:
    return PurePosixPath(source.name).name == PurePosixPath(member.source.name).name


def _overlaid(below: dict[str, str], above: dict[str, str]) -> dict[str, str]:
    """Both sets of metadata. An empty value does not hide a known one."""
    return below | {name: value for name, value in above.items() if value or name not in below}
