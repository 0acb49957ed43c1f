"""The results of blind codings, with nothing in them that must be withheld."""

from dataclasses import replace
from datetime import datetime

from pydantic import BaseModel

from cuelag.analysis.coding import wording
from cuelag.analysis.coding.agreement import Agreement, coder_agreement
from cuelag.analysis.coding.matching import Matches, score_matches
from cuelag.analysis.coding.model import Task
from cuelag.services.paging import moment
from cuelag.services.site import Site
from cuelag.store import Session, named
from cuelag.store.coding import coders, samples
from cuelag.store.tables import CodingRow, LexiconRow, RunRow


class CodingSummary(BaseModel):
    """A coding's pooled figures. It holds no passage, no cue, no coder's name and no secret.

    A sample of passages has an `agreement` for each level, weighted to the whole run. A lexicon's
    lists have `matches`. `method`, `findings` and `cautions` are sentences.
    """

    name: str
    task: Task
    created_at: datetime
    method: str
    findings: list[str]
    cautions: list[str]
    agreement: list[Agreement]
    matches: list[Matches]


def coding_summaries(site: Site, run: str) -> list[CodingSummary]:
    """Every coding of a run's passages, and then of its lexicon's cues. A site may withhold."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        lexicon = session.get_one(LexiconRow, row.lexicon_id)
        found = [*samples.made_from(session, row), *samples.made_from(session, lexicon)]
        return [_summary(session, coding) for coding in found]


def _summary(session: Session, row: CodingRow) -> CodingSummary:
    sample, labelled = samples.without_texts(session, row), coders.with_labels(session, row)
    levels, matches = list[Agreement](), list[Matches]()
    if sample.task == "passages":
        for level in sample.levels:
            whole = coder_agreement(sample, labelled, level)
            levels.append(
                replace(whole, comparisons=tuple(c for c in whole.comparisons if c.pooled))
            )
        findings = [sentence for each in levels for sentence in wording.agreement_findings(each)]
        cautions = wording.agreement_cautions(levels[0])
    else:
        matches = [each for each in score_matches(sample, labelled) if each.pooled]
        findings, cautions = wording.matching_findings(matches), wording.matching_cautions(matches)
    return CodingSummary(
        name=row.name,
        task=sample.task,
        created_at=moment(row.created_at),
        method=wording.method(sample, row.settings),
        findings=findings,
        cautions=[*cautions, *sample.notes],
        agreement=levels,
        matches=matches,
    )
