"""A run's results as files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args

from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.exports import files, prose, tables
from cuelag.exports.issues import issue_table
from cuelag.results import DocumentResult, GroupedRun, GroupResult
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.runs.issues import issue_map
from cuelag.services.runs.questions import verdicts
from cuelag.services.site import Site
from cuelag.store import named, runs, speeches
from cuelag.store.tables import LexiconRow, RunRow

Export = Literal[
    "groups.csv",
    "groups.xlsx",
    "groups.tex",
    "positions.csv",
    "positions.xlsx",
    "issues.csv",
    "issues.xlsx",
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

_DOCUMENTS_PER_READ = 200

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
        for position in range(self.row.group_count):
            with self.site.database.reading() as session:
                group = runs.group_at(session, self.row, position)
            yield group

    def speeches(self, texts: bool) -> Iterator[tuple[Document, DocumentResult]]:
        """Each document with its result. No transaction stays open while the caller works."""
        for first in range(0, self.row.document_count, _DOCUMENTS_PER_READ):
            positions = range(first, first + _DOCUMENTS_PER_READ)
            with self.site.database.reading() as session:
                found = speeches.with_results(session, self.row, self.run.states, positions, texts)
            yield from found

    def columns(self) -> list[str]:
        """The documents' metadata columns."""
        with self.site.database.reading() as session:
            return speeches.columns(session, self.row)


def export(site: Site, name: str, what: str, hypotheses: str | None = None) -> Iterable[bytes]:
    """A file's content. All that can be refused is refused before the first byte."""
    if what not in get_args(Export):
        raise InputError(f"There is no export {what!r}. Choose from {', '.join(get_args(Export))}.")
    stored = StoredRun.open(site, name)
    match what:
        case "groups.tex":
            return [prose.latex_table(stored.run).encode()]
        case "methods.txt":
            return [_methods(stored).encode()]
        case "draws.zip":
            from cuelag.exports.draws import draws_file  # SciPy's file formats are slow to import.

            return draws_file(stored.run, stored.groups())
    table = _table(stored, what.partition(".")[0], hypotheses)
    return (
        files.csv_file(table) if what.endswith(".csv") else files.xlsx_file(table, stored.run.notes)
    )


def _methods(stored: StoredRun) -> str:
    with stored.site.database.reading() as session:
        row = session.get_one(LexiconRow, stored.row.lexicon_id)
    lexicon = whole_lexicon(stored.site, row.id)
    return prose.methods(stored.run, lexicon, row.provenance, row.name)


def _table(stored: StoredRun, kind: str, hypotheses: str | None) -> tables.ExportTable:
    run, site = stored.run, stored.site
    match kind:
        case "groups":
            return tables.group_table(run)
        case "positions":
            return tables.position_table(run)
        case "issues":
            return issue_table(issue_map(site, stored.row.name or "").items)
        case "documents":
            return tables.document_table(run, stored.speeches(texts=False), stored.columns())
        case "cues":
            return tables.cue_table(
                run, stored.speeches(texts=True), whole_lexicon(site, stored.row.lexicon_id)
            )
        case "contrasts":
            slim = (
                replace(g, draws={k: v for k, v in g.draws.items() if k != "raw"}, evidence={})
                for g in stored.groups()
            )
            return tables.contrast_table(replace(run, groups=tuple(slim)))
    if not hypotheses:
        raise InputError("Name the registered hypotheses to judge.")
    return tables.hypothesis_table(verdicts(site, hypotheses, stored.row.name or "").items)
