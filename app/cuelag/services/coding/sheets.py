"""Labels on their way out and in, and as references."""

import json
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from cuelag.analysis.coding.model import Coder, CoderKind
from cuelag.analysis.coding.references import labelled_references
from cuelag.analysis.coding.sheets import read_labels
from cuelag.errors import ConflictError
from cuelag.exports import files
from cuelag.exports.coding import blind_sheet, blind_workbook, label_table
from cuelag.readers import ImportSettings, Source
from cuelag.services.coding.coders import find_coder, new_coder
from cuelag.services.coding.codings import get_coding, load_coding
from cuelag.services.coding.labelling import choices_of
from cuelag.services.corpora.imports import import_files
from cuelag.services.jobs.jobs import Job
from cuelag.services.names import check_free
from cuelag.services.site import Site
from cuelag.store import named
from cuelag.store.coding import coders
from cuelag.store.database import take_turns
from cuelag.store.tables import CodingRow, CorpusRow

Sheet = Literal["labels.csv", "labels.xlsx", "blind.csv", "blind.xlsx"]


class ImportedLabels(BaseModel):
    """What a sheet changed for one coder."""

    coder: str
    kind: CoderKind
    added: int
    replaced: int
    unchanged: int

    @property
    def title(self) -> str:
        """The coder's name, which says so if the labels are a model's."""
        return Coder(self.coder, self.kind).title


class LabelImport(BaseModel):
    """What a sheet changed, with `notes` on what was not read."""

    items: list[ImportedLabels]
    notes: list[str]


def export_sheet(site: Site, name: str, sheet: Sheet) -> Iterable[bytes]:
    """All the labels, or a blind sheet. A workbook's second sheet has the codebook."""
    coding, (sample, labelled) = get_coding(site, name), load_coding(site, name)
    choices = choices_of(sample, coding.descriptions)
    meanings = (": ".join(filter(None, (each.label, each.description))) for each in choices)
    codebook = [coding.instructions, *meanings]
    match sheet:
        case "blind.csv":
            return files.csv_file(blind_sheet(sample))
        case "blind.xlsx":
            return blind_workbook(sample, [each.label for each in choices], codebook)
        case "labels.csv":
            return files.csv_file(label_table(sample, labelled))
    return files.xlsx_file(label_table(sample, labelled), [*codebook, *coding.notes])


def import_labels(
    site: Site,
    name: str,
    file: Source,
    coder: str = "",
    by: CoderKind | None = None,
    replace: bool = False,
) -> LabelImport:
    """Store a sheet's labels, all or none. A stored label changes only with `replace`."""
    sample, known = load_coding(site, name)
    sheet, changes = read_labels(sample, file, coder, by, known, site.config.limits), []
    with site.database.writing() as session:
        coding = named.get(session, CodingRow, name)
        for read in sheet.coders:
            row = find_coder(session, coding, read.name)
            row = row or new_coder(session, coding, read.name, read.kind)
            take_turns(session, f"labels of {row.id}")
            stored = coders.labels_of(session, row)
            new = {item: label for item, label in read.labels.items() if stored.get(item) != label}
            if (changed := [item for item in new if item in stored]) and not replace:
                raise ConflictError(
                    f"The sheet would change {len(changed):,} of the labels of {read.name}, such "
                    f"as {changed[0]} from {sample.written(stored[changed[0]])} to "
                    f"{sample.written(new[changed[0]])}. Nothing was imported. Ask to replace "
                    "them, or name another coder."
                )
            coders.put_labels(session, row, new)
            counts = {"added": len(new) - len(changed), "unchanged": len(read.labels) - len(new)}
            changes.append(
                ImportedLabels(coder=row.name, kind=read.kind, replaced=len(changed), **counts)
            )
    return LabelImport(items=changes, notes=list(sheet.notes))


def start_references(site: Site, name: str, corpus: str, by: CoderKind = "person") -> Job:
    """Queue the import of the labelled passages as a new corpus, which `learn` takes."""
    documents = labelled_references(*load_coding(site, name), by)
    with site.database.reading() as session:
        check_free(session, CorpusRow, corpus, "import")
        language = named.get(session, CodingRow, name).language
    lines = "".join(
        json.dumps({"id": d.id, "text": d.text, **d.metadata}) + "\n" for d in documents
    )
    return import_files(
        site, corpus, [Source.of("labels.jsonl", lines)], None, ImportSettings(), language
    )
