"""What all edits of a corpus share: each can be previewed, is counted, and joins the history."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from pydantic import BaseModel, Field

from cuelag.documents import speaker_of
from cuelag.readers.epochs import EpochRule
from cuelag.services.requests import parse
from cuelag.services.site import Site
from cuelag.store import Session, documents, edits, named
from cuelag.store.edits import Revision
from cuelag.store.tables import CorpusRow, DocumentRow, EditRow
from cuelag.text.transcripts import count_words
from cuelag.text.transcripts.corrections import after_renaming

Metadata = Mapping[str, str]

_VALUES_LISTED = 20


class ValueChange(BaseModel):
    """How many documents go from one value to another."""

    column: str
    before: str
    after: str
    documents: int


class Edited(BaseModel):
    """How many documents were chosen, how many changed, and how many got an empty value."""

    chosen: int
    changed: int
    left_empty: int = 0
    overwritten: int = Field(0, description="How many lost a value that they had.")
    values: list[ValueChange] = Field([], description="The commonest changes of metadata.")
    notes: list[str] = []
    summary: str = ""
    edit: int | None = Field(None, description="Its id in the history, unless nothing was stored.")


@dataclass
class Editor:
    """A corpus that is open for one edit. With `preview`, nothing is stored."""

    session: Session
    corpus: CorpusRow
    preview: bool

    @property
    def epoch_rule(self) -> EpochRule:
        """The rule that the corpus remembers."""
        return epoch_rule_of(self.corpus)

    def rows(self) -> Sequence[DocumentRow]:
        """All the current revisions."""
        return self.session.scalars(documents.current(self.corpus.id)).all()

    def with_metadata(self, wanted: Iterable[tuple[DocumentRow, Metadata]]) -> list[Revision]:
        """A revision for each row whose metadata differ. Epochs follow speakers and dates."""
        rule = self.epoch_rule
        return [
            Revision(row, self.metadata_changes(row, rule.followed(row.fields, fields)))
            for row, fields in wanted
            if differences(row.fields, fields)
        ]

    def metadata_changes(self, row: DocumentRow, fields: Metadata) -> dict[str, Any]:
        """A revision's columns with other metadata. Naming another voice makes that one count."""
        old, new = speaker_of(row.fields), speaker_of(fields)
        if old == new or not row.left_out:
            return {"fields": fields}
        text = documents.text_of(self.session, row)
        left_out = after_renaming(text, row.left_out, old, new)
        if list(map(list, left_out)) == row.left_out:
            return {"fields": fields}
        return {"fields": fields, "left_out": left_out, "word_count": count_words(text, left_out)}

    def finish(
        self,
        summary: str,
        revisions: Sequence[Revision],
        epoch_rule: EpochRule | None = None,
        undoes: int | None = None,
        **report: Any,
    ) -> Edited:
        """Store the revisions and any new rule as one edit. `report` has more of `Edited`."""
        changes = [differences(revision.row.fields, revision.fields) for revision in revisions]
        counts = Counter(change for each in changes for change in each)
        edit = EditRow(summary=summary, undoes=undoes)
        if epoch_rule is not None and epoch_rule != self.epoch_rule:
            edit.epoch_rules = [asdict(self.epoch_rule), asdict(epoch_rule)]
        if not self.preview and (revisions or edit.epoch_rules):
            if edit.epoch_rules:
                self.corpus.epoch_rule = edit.epoch_rules[1]
            edits.record(self.session, self.corpus, edit, revisions)
        found = {
            "chosen": len(revisions),
            "overwritten": sum(any(before for _, before, _ in each) for each in changes),
            "values": [
                ValueChange(column=column, before=before, after=after, documents=count)
                for (column, before, after), count in counts.most_common(_VALUES_LISTED)
            ],
        }
        return Edited(changed=len(revisions), summary=summary, edit=edit.id, **found | report)


@contextmanager
def editor_of(site: Site, corpus: str, preview: bool = False) -> Iterator[Editor]:
    """Open a corpus for an edit. Other edits of it wait."""
    with site.database.reading() if preview else site.database.writing() as session:
        row = named.get(session, CorpusRow, corpus)
        session.refresh(row, with_for_update=not preview)
        yield Editor(session, row, preview)


def epoch_rule_of(corpus: CorpusRow) -> EpochRule:
    """The rule by which a corpus's documents get their epochs."""
    return parse(EpochRule, corpus.epoch_rule or {})


def differences(before: Metadata, after: Metadata) -> list[tuple[str, str, str]]:
    """Each column that differs, with its two values. An absent value is an empty one."""
    pairs = ((name, before.get(name, ""), after.get(name, "")) for name in {**before, **after})
    return [(name, old, new) for name, old, new in pairs if old != new]
