"""A run's results as files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args

from sqlalchemy import select
from sqlalchemy.orm import undefer

from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.exports import files, prose, tables
from cuelag.results import DocumentResult, GroupedRun, GroupResult
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.runs.questions import verdicts
from cuelag.services.site import Site
from cuelag.store import named, runs
from cuelag.store.tables import DocumentRow, GroupRow, RunRow, SpeechRow, TextRow

Export = Literal[
    "groups.csv",
    "groups.xlsx",
    "groups.tex",
    "documents.csv",
    "documents.xlsx",
    "cues.csv",
    "cues.xlsx",
    "contrasts.csv",
    "contrasts.xlsx",
    "hypotheses.csv",
    "hypotheses.xlsx",
    "draws.zip",
    "methods.txt",
]

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tex": "application/x-tex",
    "zip": "application/zip",
    "txt": "text/plain",
}


@dataclass(frozen=True)
class StoredRun:
    """Reads a run's large parts a few at a time. `run` has its groups, without their draws."""

    site: Site
    row: RunRow
    run: GroupedRun

    @classmethod
    def open(cls, site: Site, name: str) -> "StoredRun":
        """The run of that name."""
        with site.database.reading() as session:
            row = named.get(session, RunRow, name)
            return cls(site, row, runs.with_groups(session, row))

    def groups(self) -> Iterator[GroupResult]:
        """Each group with its draws."""
        query = runs.group_rows(self.row.id).options(undefer(GroupRow.draws))
        for position in range(self.row.group_count):
            with self.site.database.reading() as session:
                row = session.scalars(query.filter_by(position=position)).one()
            yield runs.group_of(row, draws=True)

    def speeches(self, texts: bool) -> Iterator[tuple[Document, DocumentResult]]:
        """Each document with its result. No transaction stays open while the caller works."""
        query = runs.speech_rows(self.row.id).options(undefer(SpeechRow.cues))
        query = query.add_columns(DocumentRow.fields, DocumentRow.left_out)
        query = query.join_from(SpeechRow, DocumentRow)
        if texts:
            query = query.add_columns(TextRow.body).join_from(DocumentRow, TextRow)
        for first in range(0, self.row.document_count, 200):
            with self.site.database.reading() as session:
                found = session.execute(
                    query.where(SpeechRow.position.between(first, first + 199))
                ).all()
            for row, metadata, left_out, *text in found:
                document = Document(row.key, "".join(text), metadata, tuple(map(tuple, left_out)))
                yield document, runs.speech_of(row, len(self.run.states))

    def columns(self) -> list[str]:
        """The documents' metadata columns."""
        query = select(DocumentRow.fields).join(SpeechRow).filter_by(run_id=self.row.id)
        with self.site.database.reading() as session:
            found = session.scalars(query.order_by(SpeechRow.position))
            return list(dict.fromkeys(name for fields in found for name in fields))


def export(site: Site, name: str, what: str, hypotheses: str | None = None) -> Iterable[bytes]:
    """A file's content. All that can be refused is refused before the first byte."""
    if what not in get_args(Export):
        raise InputError(f"There is no export {what!r}. Choose from {', '.join(get_args(Export))}.")
    stored = StoredRun.open(site, name)
    match what:
        case "groups.tex":
            return [prose.latex_table(stored.run).encode()]
        case "methods.txt":
            return [prose.methods(stored.run, whole_lexicon(site, stored.row.lexicon_id)).encode()]
        case "draws.zip":
            from cuelag.exports.draws import draws_file  # SciPy's file formats are slow to import.

            return draws_file(stored.run, stored.groups())
    table = _table(stored, what.partition(".")[0], hypotheses)
    return (
        files.csv_file(table) if what.endswith(".csv") else files.xlsx_file(table, stored.run.notes)
    )


def _table(stored: StoredRun, kind: str, hypotheses: str | None) -> tables.ExportTable:
    run, site = stored.run, stored.site
    match kind:
        case "groups":
            return tables.group_table(run)
        case "documents":
            return tables.document_table(run, stored.speeches(texts=False), stored.columns())
        case "cues":
            return tables.cue_table(
                run, stored.speeches(texts=True), whole_lexicon(site, stored.row.lexicon_id)
            )
        case "contrasts":
            slim = (
                replace(
                    g, draws={k: v for k, v in g.draws.items() if k == "resampled"}, evidence={}
                )
                for g in stored.groups()
            )
            return tables.contrast_table(replace(run, groups=tuple(slim)))
    if not hypotheses:
        raise InputError("Name the registered hypotheses to judge.")
    return tables.hypothesis_table(verdicts(site, hypotheses, stored.row.name or "").items)
