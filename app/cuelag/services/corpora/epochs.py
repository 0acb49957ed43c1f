"""A corpus's epochs. It remembers their rule, for documents that are added or edited later."""

from cuelag.documents import speaker_of
from cuelag.errors import InputError
from cuelag.readers import Source
from cuelag.readers.epochs import EpochRule, Period, epochs_of, read_ranges
from cuelag.services.corpora.revising import Edited, editor_of, epoch_rule_of
from cuelag.services.site import Site
from cuelag.store import Session, documents, named
from cuelag.store.edits import Revision
from cuelag.store.tables import CorpusRow


def get_epoch_rule(site: Site, corpus: str) -> EpochRule:
    """The period and the ranges that a corpus remembers."""
    with site.database.reading() as session:
        return epoch_rule_of(named.get(session, CorpusRow, corpus))


def set_epochs(
    site: Site, corpus: str, by: Period | None, ranges: Source | str | None, preview: bool = False
) -> Edited:
    """Fill the `epoch` column from the dates: by a period, or by a table of ranges.

    A document that these do not cover keeps its epoch, unless a range that they replace gave it.
    """
    if (by is None) == (ranges is None):
        raise InputError("Give either a period (year, quarter or month) or date ranges.")
    given = [] if by else read_ranges(ranges or "")
    with editor_of(site, corpus, preview) as editor:
        if not (rows := editor.rows()):
            raise InputError(f"The corpus {corpus!r} has no documents. Import some first.")
        old = editor.epoch_rule
        new = EpochRule(by) if by else old.with_ranges(given)
        found = epochs_of((row.fields for row in rows), by or given)
        epochs = [
            epoch or old.carried_over(row.fields, new)
            for row, epoch in zip(rows, found, strict=True)
        ]
        revisions = [
            Revision(row, {"fields": row.fields | {"epoch": epoch}})
            for row, epoch in zip(rows, epochs, strict=True)
            if epoch != row.fields.get("epoch", "")
        ]
        speakers = {each.speaker: each for each in given if each.speaker}
        present = {speaker_of(row.fields) for row in rows}
        whose = ", ".join(speakers) or "every speaker"
        return editor.finish(
            f"Make epochs by {by}" if by else f"Make epochs from date ranges for {whose}",
            revisions,
            new,
            chosen=len(rows),
            left_empty=epochs.count(""),
            notes=[
                f"No document's speaker is {name!r}."
                for name, each in speakers.items()
                if not any(map(each.holds_for, present))
            ],
        )


def forget_epoch_rule(site: Site, corpus: str, preview: bool = False) -> Edited:
    """Stop giving epochs to later documents. Those that have one keep it."""
    with editor_of(site, corpus, preview) as editor:
        return editor.finish("Forget the rule for epochs", [], EpochRule())


def give_epochs(session: Session, corpus: CorpusRow, job_id: int) -> None:
    """Apply a corpus's rule to the documents that a job is about to add or replace."""
    if (rule := epoch_rule_of(corpus)) != EpochRule():
        for row, held in documents.staged_over(session, job_id, corpus):
            row.fields = rule.followed(held.fields if held else {}, row.fields)
        session.flush()
