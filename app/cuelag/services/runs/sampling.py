"""The job that makes a run.

A large run is split into batches of groups, each a job that any worker may take. They write into
one unnamed run. When the last has ended, the run's own job is queued again, to assemble it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from cuelag.documents import Document
from cuelag.errors import CuelagError, NotFoundError
from cuelag.inference.plan import Plan, PlannedGroup, plan_run
from cuelag.issues import Issues
from cuelag.progress import Progress, portion
from cuelag.services.jobs.lease import Lease, LeaseLostError
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.names import check_free
from cuelag.services.requests import parse
from cuelag.settings import RunSettings
from cuelag.store import Session, documents, jobs, named, runs
from cuelag.store.tables import CorpusRow, LexiconRow, RunRow
from cuelag.subsets import choose

_WORDS_AT_ONCE = 20_000_000
"""A command shares with nobody, so only memory bounds its batches."""
_SAVING = 0.97


class _Batch(NamedTuple):
    """Some groups, the revision at each of their `positions`, and their part of the run's work."""

    plan: Plan
    revisions: Sequence[int]
    weight: float = 1.0


def infer_job(lease: Lease) -> None:
    """Start a run on a corpus's current revisions, or assemble one whose batches have ended."""
    with lease.site.database.reading() as session:
        ended, run_id = jobs.batches_of(session, lease.id), runs.staged_by(session, lease.id)
    if run_id is None:
        _start(lease)
    elif error := next((batch.error for batch in ended if batch.error), None):
        raise CuelagError(error)
    else:
        _assemble(lease, run_id, [batch.outcome for batch in ended])


def batch_job(lease: Lease) -> None:
    """Carry out one batch of a run."""
    given = lease.parameters
    with lease.writing() as session:
        row = session.get_one(RunRow, given["run_id"])
        groups = [PlannedGroup(*group) for group in given["groups"]]
        run = runs.outline(session, row)
        plan = Plan(run.settings, groups, run.issues)
        runs.discard_groups(session, row.id, [group.place for group in groups])
    batch = _Batch(plan, given["revisions"])
    made_with = _carry_out(lease, batch, row.lexicon_id, lambda: row.id, lease.progress)
    with lease.finishing(made_with):
        pass


def _start(lease: Lease) -> None:
    batches = _plan(lease)
    uses = {key: lease.parameters[key] for key in ("corpus_id", "lexicon_id")}
    groups = sum(len(batch.plan.groups) for batch in batches)
    sizes = groups, sum(len(batch.revisions) for batch in batches)

    def begin(session: Session) -> int:
        plan = batches[0].plan
        return runs.begin(session, plan.settings, plan.issues, *sizes, job_id=lease.id, **uses)

    if len(batches) > 1 and not lease.foreground:
        with lease.waiting() as session:
            run_id = begin(session)
            for number, (plan, revisions, weight) in enumerate(batches, 1):
                given = {"run_id": run_id, "groups": plan.groups, "revisions": revisions}
                jobs.add_batch(session, lease.id, f"{number} of {len(batches)}", given, weight)
        return

    @cache
    def staged() -> int:
        """Written late, since a command that is suspended after its first write starts again."""
        with lease.writing() as session:
            return begin(session)

    done = 0.0
    for batch in batches:
        progress = portion(lease.progress, done, done := done + batch.weight)
        made_with = _carry_out(lease, batch, uses["lexicon_id"], staged, progress)
    _assemble(lease, staged(), [made_with])


def _plan(lease: Lease) -> list[_Batch]:
    from cuelag.inference.infer import with_cue_rate  # Only a job should pay for importing Numba.
    from cuelag.inference.subjects import issues_for

    site, given = lease.site, lease.parameters
    with site.database.reading() as session:
        check_free(session, RunRow, lease.target)
        if not (
            session.get(CorpusRow, given["corpus_id"])
            and session.get(LexiconRow, given["lexicon_id"])
        ):
            raise NotFoundError("The corpus or the lexicon has been deleted.")
        ids, listed, words = documents.catalogue(session, given["corpus_id"])
    settings = parse(RunSettings, given["settings"])
    chosen = choose(listed, settings.where).positions
    ids, words = [ids[at] for at in chosen], [words[at] for at in chosen]
    lexicon = whole_lexicon(site, given["lexicon_id"])
    plan = plan_run([listed[at] for at in chosen], lexicon, settings, site.config.max_draw_bytes)
    asked = given.get("issues") and parse(Issues, given["issues"])
    plan = replace(plan, issues=issues_for(lexicon, asked))

    def split(size: int) -> Iterator[_Batch]:
        whole = plan.work(words)
        for part in plan.batches(words, size):
            yield _Batch(part, [ids[at] for at in part.positions], part.work(words) / whole)

    plan = with_cue_rate(plan, lexicon, map(partial(_texts, lease), split(_WORDS_AT_ONCE)))
    return list(split(_WORDS_AT_ONCE if lease.foreground else site.config.batch_words))


def _texts(lease: Lease, batch: _Batch) -> list[Document]:
    lease.check()
    with lease.site.database.reading() as session:
        found = documents.by_id(session, batch.revisions)
    if len(found) < len(batch.revisions):
        raise NotFoundError("A document was deleted while the run was under way. Start it again.")
    return [found[revision] for revision in batch.revisions]


def _carry_out(
    lease: Lease, batch: _Batch, lexicon_id: int, run_id: Callable[[], int], progress: Progress
) -> dict[str, str]:
    """Run a batch, and write its results. Returns the versions that they were made with."""
    from cuelag.inference.infer import run_batch, versions

    lexicon = whole_lexicon(lease.site, lexicon_id)
    summaries = run_batch(batch.plan, _texts(lease, batch), lexicon, portion(progress, 0, _SAVING))
    progress(_SAVING, "Saving")
    groups = {place: group for place, group, _ in summaries}
    results = {at: result for _, _, found in summaries for at, result in found.items()}
    revisions = dict(zip(batch.plan.positions, batch.revisions, strict=True))
    runs.add_results(lease.writing, run_id(), groups, results, revisions)
    return versions()


def _assemble(lease: Lease, run_id: int, made_with: Sequence[Mapping[str, Any]]) -> None:
    """Give a run whose groups are all stored its notes and its name."""
    from cuelag.inference.infer import conclude

    found = {name: sorted({each[name] for each in made_with}) for name in made_with[0]}
    if len(found["cuelag"]) > 1 or len(found["sampler"]) > 1:
        raise CuelagError(
            "The run's batches were made by different versions of cuelag, and cannot be put "
            "together. Give every worker the same version, and retry."
        )
    with lease.site.database.reading() as session:
        if not (row := session.get(RunRow, run_id)):  # It goes when the job is cancelled.
            raise LeaseLostError
        run = runs.with_groups(session, row)
    notes = conclude(run.groups, whole_lexicon(lease.site, row.lexicon_id), run.settings)
    # With several platforms on record, `reproduce` does not expect identical draws of any one.
    versions = {name: " and ".join(values) for name, values in found.items()}
    with lease.finishing({"groups": len(run.groups)}) as session:
        runs.complete(session, run_id, notes, versions, run.converged)
        named.reveal(session, RunRow, run_id, lease.target)
        jobs.discard_batches(session, lease.id)
