"""Trying seeds. A try learns as `learn` does, and stores what it found but no lexicon."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from cuelag.documents import normalise_column
from cuelag.errors import InputError, NotFoundError
from cuelag.exports.excerpts import excerpt
from cuelag.lexicon.formats import SeedFile
from cuelag.lexicon.report import ReportCard
from cuelag.services.jobs.jobs import Job, get_job, job_row
from cuelag.services.jobs.lease import Lease
from cuelag.services.lexicons.contexts import Use
from cuelag.services.lexicons.learning import Plan, learned, start_learning
from cuelag.services.lexicons.seeds import stored_seeds
from cuelag.services.requests import LearnRequest, parse
from cuelag.services.site import Site
from cuelag.settings import LearnSettings
from cuelag.store import documents, lexicons, named, tries
from cuelag.store.tables import CorpusRow, DocumentRow, FindingsRow, LexiconRow
from cuelag.tree import Tree

if TYPE_CHECKING:
    from cuelag.learning.seeds.seed_uses import PhraseUses

KEPT_TRIES = 20
"""How far back the browser's Back button can go."""
_CONTEXT = 250


class PhraseFindings(BaseModel):
    """A seed or a recruit. `own_side` counts its uses on its ideology's side, if labels give one.

    A recruit's `weight` is the log of how much likelier it is in its ideology.
    """

    ideology: str
    phrase: str
    uses: int
    authors: int
    own_side: int | None
    weight: float | None


class Findings(BaseModel):
    """What some seeds would give. `recruits` come strongest first, and include those rejected."""

    tree: Tree
    folded: dict[str, str]
    cue_count: int
    report: ReportCard
    seeds: list[PhraseFindings]
    recruits: list[PhraseFindings]


class _Stored(Findings):
    """`examples` has, by ideology and phrase, each use's revision, characters and side."""

    examples: dict[str, dict[str, list[tuple[int, int, int, bool]]]]


class Try(BaseModel):
    """A try's job, and its findings once it has succeeded."""

    job: Job
    findings: Findings | None


class Passage(Use):
    """A use of a seed or a recruit. Only a seed's uses that are `on_side` pick out a passage."""

    on_side: bool


@dataclass(frozen=True)
class Asked:
    """What a job that learns was asked for. `corpus` is empty if that has been deleted."""

    name: str
    corpus: str
    plan: Plan


def start_try(site: Site, request: LearnRequest, seeds: SeedFile | None = None) -> Job:
    """Queue a try. Its name need not be free until the lexicon is learned."""
    if seeds is None and request.seeds is None:
        raise InputError("A try needs seeds.")
    job = start_learning(site, request, seeds, "grow")
    with site.database.writing() as session:
        tries.forget(session, request.name, KEPT_TRIES)
    return job


def grow_job(lease: Lease) -> None:
    """Learn, and store where the seeds occur, what they recruit and how they are graded."""
    from cuelag.learning.seeds.seed_uses import recruit_uses, seed_uses

    with learned(lease, 0.9) as made:
        lease.progress(0.9, "Finding the passages")
        lexicon, learner = made.lexicon, made.learner
        assert lexicon.seeds
        labels = learner.labels(made.tree, lexicon.seeds)
        seeds = seed_uses(learner, labels, lexicon.seeds)
        recruits = recruit_uses(learner, labels, lexicon.seeds, lexicon)
    examples: dict[str, dict[str, list[tuple[int, int, int, bool]]]] = {}
    for each in (*recruits, *seeds):
        examples.setdefault(each.ideology, {})[each.phrase] = [
            (made.ids[use.document], use.start, use.end, use.on_side) for use in each.examples
        ]
    found = _Stored(
        tree=lexicon.tree,
        folded=dict(lexicon.folded),
        cue_count=len(lexicon.cues),
        report=lexicon.report,
        seeds=_shown(seeds),
        recruits=_shown(recruits),
        examples=examples,
    )
    with lease.finishing({"cues": len(lexicon.cues)}) as session:
        session.add(FindingsRow(job_id=lease.id, content=found.model_dump(mode="json")))


def _shown(phrases: list["PhraseUses"]) -> list[PhraseFindings]:
    return [PhraseFindings.model_validate(each, from_attributes=True) for each in phrases]


def asked_of(site: Site, job_id: int) -> Asked:
    """The form of a job that learns or tries, to be filled in again."""
    with site.database.reading() as session:
        if (row := job_row(session, job_id)).kind not in ("learn", "grow"):
            raise NotFoundError(f"Job {job_id} does not learn a lexicon.")
        plan = parse(Plan, row.parameters)
        corpus = session.get(CorpusRow, plan.corpus_id)
    return Asked(row.target, (corpus and corpus.name) or "", plan)


def get_try(site: Site, job_id: int) -> Try:
    """A try as it stands."""
    if (job := get_job(site, job_id)).kind != "grow":
        raise NotFoundError(f"Job {job_id} is not a try at growing a lexicon.")
    with site.database.reading() as session:
        return Try(job=job, findings=tries.findings(session, job_id))


def passages(site: Site, job_id: int, ideology: str, phrase: str) -> list[Passage]:
    """A sample of a seed's or a recruit's uses, from the documents that are still stored."""
    with site.database.reading() as session:
        stored = tries.findings(session, job_row(session, job_id).id) or {"examples": {}}
        if (uses := stored["examples"].get(ideology, {}).get(phrase)) is None:
            raise NotFoundError(f"Job {job_id} found no {phrase!r} under {ideology!r}.")
        texts = documents.by_id(session, [use[0] for use in uses])
        return [
            Passage(
                **dict(excerpt(text.text, [(start, end)], text.left_out, _CONTEXT)),
                corpus=session.get_one(CorpusRow, row.corpus_id).name,
                id=row.key,
                position=row.position,
                metadata=row.fields,
                on_side=on_side,
            )
            for revision, start, end, on_side in uses
            if (text := texts.get(revision)) and (row := session.get(DocumentRow, revision))
        ]


def being_grown(site: Site) -> list[tuple[str, int]]:
    """The name and the latest try of each lexicon that has been tried and not yet saved."""
    with site.database.reading() as session:
        return tries.unsaved(session)


def forget_tries(site: Site, job_id: int) -> None:
    """Forget a try, and the others of its name."""
    name = get_try(site, job_id).job.target
    with site.database.writing() as session:
        tries.forget(session, name)


def starting_from(site: Site, name: str) -> Asked:
    """A stored lexicon's seeds and tree, with its corpus and settings if the corpus is here."""
    found = stored_seeds(site, name)
    with site.database.reading() as session:
        row = named.get(session, LexiconRow, name)
        outline, settings = lexicons.outline(row), LearnSettings()
        corpus = lexicons.reference_corpus(session, row)
        if corpus and outline.learned_with:
            settings = _as_asked(outline.learned_with, documents.metadata(session, corpus.id))
    plan = Plan(0, outline.tree.to_yaml(), settings, outline.text.language, False, found.seeds)
    return Asked("", corpus.name if corpus else "", replace(plan, origin=found.origin))


def _as_asked(settings: LearnSettings, metadata: Iterable[dict[str, str]]) -> LearnSettings:
    """Learning writes its defaults into the settings. Taken out again, they follow the corpus."""
    column = normalise_column(settings.author_column or "")
    authors = {fields.get(column, "") for fields in metadata} - {""}
    filled = {
        "author_column": "author",
        "topic_column": "topic",
        "source_column": "source",
        "mask_names": tuple(sorted(authors)),
    }
    unasked: dict[str, Any] = {k: None for k in filled if getattr(settings, k) == filled[k]}
    return replace(settings, **unasked)
