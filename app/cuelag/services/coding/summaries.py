"""The results of blind codings, with nothing in them that must be withheld."""

from dataclasses import replace
from datetime import datetime

from cuelag.analysis.coding.model import Task
from cuelag.services.coding.results import Results, results_of
from cuelag.services.paging import moment
from cuelag.services.site import Site
from cuelag.store import Session, named
from cuelag.store.coding import coders, samples
from cuelag.store.tables import CodingRow, LexiconRow, RunRow


class CodingSummary(Results):
    """A coding's pooled figures, weighted to the whole run.

    It holds no passage, no cue, no coder's name and no secret.
    """

    name: str
    task: Task
    created_at: datetime


def coding_summaries(site: Site, run: str) -> list[CodingSummary]:
    """Every coding of a run's passages, and then of its lexicon's cues. A site may withhold."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        lexicon = session.get_one(LexiconRow, row.lexicon_id)
        found = [*samples.made_from(session, row), *samples.made_from(session, lexicon)]
        return [_summary(session, coding) for coding in found]


def _summary(session: Session, row: CodingRow) -> CodingSummary:
    sample = samples.without_texts(session, row)
    whole = results_of(sample, coders.with_labels(session, row), row.settings)
    return CodingSummary(
        name=row.name,
        task=sample.task,
        created_at=moment(row.created_at),
        method=whole.method,
        findings=whole.findings,
        cautions=whole.cautions,
        agreement=[
            replace(level, comparisons=tuple(each for each in level.comparisons if each.pooled))
            for level in whole.agreement
        ],
        matches=[each for each in whole.matches if each.pooled],
    )
