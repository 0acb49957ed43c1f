"""A run split into batches, with workers played by this process."""

import io
import zipfile

import pytest
from sqlalchemy import select, update

from cuelag import Document
from cuelag.errors import ConflictError, NotFoundError
from cuelag.inference import infer
from cuelag.progress import silent
from cuelag.services.config import Config
from cuelag.services.corpora import corpora, editing
from cuelag.services.jobs import execution, jobs
from cuelag.services.jobs.execution import execute, hand_back, take
from cuelag.services.jobs.lease import Lease
from cuelag.services.runs import runs, sampling
from cuelag.services.site import Site
from cuelag.store import backup
from cuelag.store import jobs as rows
from cuelag.store.tables import GroupRow, JobRow, RunRow
from support import steps, team

only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def plain(stocked):
    """The fingerprint of a run that was not split."""
    steps.make_run(stocked, "plain")
    return team.fingerprint(stocked, "plain")


def split(site, **settings):
    """A job that waits for its batches, one for each block, and their ids."""
    site.config = site.config.model_copy(update={"batch_words": 1})
    execute(site, (job := steps.start_run(site, **settings)).id)
    with site.database.reading() as session:
        return job, sorted(session.scalars(select(JobRow.id).filter_by(parent_id=job.id)))


def leftovers(site):
    return team.batches(site) + team.count(site, RunRow, RunRow.name.is_(None))


def test_batches_in_any_order_give_the_same_run_on_the_revisions_of_its_start(stocked, plain):
    job, batches = split(stocked)
    editing.set_metadata(stocked, "talks", corpora.Filter(), {"epoch": "all one"})
    steps.import_documents(stocked, "talks", [Document("late", "Tax relief.")])
    assert [execute(stocked, batch) for batch in reversed(batches)] == [True] * 3
    assert [run.name for run in runs.list_runs(stocked).items] == ["plain"]
    assert steps.finish(stocked, job).outcome == {"groups": 3}
    assert (team.fingerprint(stocked, "first"), leftovers(stocked)) == (plain, 0)
    ours, theirs = (runs.get_run(stocked, name) for name in ("first", "plain"))
    same = {"settings", "notes", "versions", "converged", "group_count", "document_count"}
    assert ours.model_dump(include=same) == theirs.model_dump(include=same)


@only_sqlite
def test_under_the_papers_emissions_a_speaker_stays_in_one_batch(stocked):
    settings = {"emissions": "paper", "chains": 2, "max_sweeps": 400}
    steps.make_run(stocked, "plain", **settings)
    job, batches = split(stocked, **settings)
    assert (len(batches), steps.finish(stocked, job).state) == (2, "succeeded")
    assert team.fingerprint(stocked, "first") == team.fingerprint(stocked, "plain")


@only_sqlite
def test_a_command_goes_through_its_batches_itself(stocked, plain, monkeypatch):
    monkeypatch.setattr(sampling, "_WORDS_AT_ONCE", 1)
    command, seen = Site(stocked.config, foreground=True), []
    execute(command, steps.start_run(command).id, lambda *report: seen.append(report))
    assert team.fingerprint(stocked, "first") == plain
    saved_at = [fraction for fraction, stage in seen if stage == "Saving"]
    assert saved_at == pytest.approx([1 / 3, 2 / 3, 1], abs=0.06)


def test_users_see_one_job_whose_progress_is_that_of_its_batches(stocked):
    job, batches = split(stocked)
    execute(stocked, batches[0])
    seen = []
    execute(stocked, batches[1], lambda *_: seen.append(jobs.get_job(stocked, job.id).stage))
    assert seen[0] == "Sampling: 1 of 3 batches done"
    newest, _ = jobs.list_jobs(stocked).items
    assert (newest.id, newest.state) == (job.id, "running")
    assert newest.stage == "Waiting for a worker: 2 of 3 batches done"
    assert newest.progress == pytest.approx(2 / 3, abs=0.05)
    with pytest.raises(NotFoundError):
        jobs.cancel_job(stocked, batches[2])
    with pytest.raises(ConflictError, match=f"in use by job {job.id}"):
        corpora.delete_corpus(stocked, "talks")


def test_each_task_publishes_the_next_so_that_a_later_job_gets_its_turn(stocked, monkeypatch):
    job, batches = split(stocked)
    later, queue, taken = steps.start_import(stocked, "more", {"a.txt": "One."}), [], []
    monkeypatch.setattr(Site, "publish", lambda _, job_id: not queue.append(job_id))
    jobs.announce(stocked)
    while queue:
        taken.append(queue.pop(0))
        take(stocked, taken[-1])
    assert taken == [batches[0], later.id, *batches[1:], job.id]
    assert jobs.get_job(stocked, job.id).state == "succeeded"


def test_only_a_dead_workers_batch_is_done_again(stocked, plain, monkeypatch):
    job, batches = split(stocked)
    execute(stocked, batches[0])
    finishing = Lease.finishing

    def lapse(lease, outcome):
        with stocked.database.writing() as session:
            session.execute(update(JobRow).filter_by(id=lease.id).values(lease_until=0))
        jobs.sweep(stocked)
        return finishing(lease, outcome)

    with monkeypatch.context() as patch:
        patch.setattr(Lease, "finishing", lapse)
        execute(stocked, batches[1])
    assert team.count(stocked, GroupRow) == 3 + 2
    assert [execute(stocked, batch) for batch in batches] == [False, True, True]
    assert steps.finish(stocked, job).state == "succeeded"
    assert team.fingerprint(stocked, "first") == plain


@only_sqlite
def test_an_interrupted_assembly_keeps_the_batches(stocked, plain, monkeypatch):
    job, batches = split(stocked)
    for batch in batches:
        execute(stocked, batch)
    assert jobs.sweep(stocked) == [job.id]
    with monkeypatch.context() as patch:
        patch.setattr(infer, "conclude", lambda *_: hand_back() or ())
        execute(stocked, job.id)
    assert jobs.get_job(stocked, job.id).state == "queued"
    assert execute(stocked, job.id)
    assert team.fingerprint(stocked, "first") == plain


def test_cancel_stops_the_batches_and_keeps_nothing(stocked):
    job, batches = split(stocked)
    execute(stocked, batches[0])
    execute(stocked, batches[1], lambda *_: jobs.cancel_job(stocked, job.id))
    assert not execute(stocked, batches[2])
    assert (leftovers(stocked), team.count(stocked, GroupRow)) == (0, 0)
    assert steps.finish(stocked, jobs.retry_job(stocked, job.id)).state == "succeeded"


def test_a_batch_that_keeps_killing_its_worker_fails_the_run(stocked):
    job, batches = split(stocked)
    for _ in range(rows.MAX_ATTEMPTS):
        with stocked.database.writing() as session:
            rows.claim(session, batches[1], lease=-1)
        jobs.sweep(stocked)
    assert execute(stocked, job.id)
    assert "worker died 5 times" in jobs.get_job(stocked, job.id).error
    assert leftovers(stocked) == 0


@only_sqlite
def test_a_run_without_cues_is_refused_when_it_is_assembled(stocked):
    steps.import_documents(stocked, "quiet", [Document(name, f"No {name}.") for name in "ab"])
    job, batches = split(stocked, corpus="quiet", by=("id",), cue_rate=20)
    assert "cues occurs in these 2 documents" in steps.finish(stocked, job).error
    assert (len(batches), leftovers(stocked)) == (2, 0)


@only_sqlite
@pytest.mark.parametrize("differing", ["cuelag", "sampler", "platform"])
def test_batches_of_two_versions_are_refused_and_two_platforms_are_recorded(
    stocked, monkeypatch, differing
):
    job, batches = split(stocked)
    ours = infer.versions()
    with monkeypatch.context() as patch:
        patch.setattr(infer, "versions", lambda: ours | {differing: "~other"})
        execute(stocked, batches[0])
    ended = steps.finish(stocked, job)
    if differing == "platform":
        recorded = runs.get_run(stocked, "first").versions
        assert recorded == ours | {"platform": f"{ours['platform']} and ~other"}
    else:
        assert "different versions of cuelag" in ended.error
    assert leftovers(stocked) == 0


def test_a_run_that_was_backed_up_half_done_finishes_after_a_restore(stocked, plain, tmp_path):
    job, batches = split(stocked)
    execute(stocked, batches[0])
    backup.write(stocked.database, saved := io.BytesIO(), silent)
    restored = Site(Config(home=tmp_path / "restored"))
    backup.read(restored.database, zipfile.ZipFile(saved), silent)
    assert steps.finish(restored, job).state == "succeeded"
    assert team.fingerprint(restored, "first") == plain


@only_sqlite
def test_two_last_attempts_never_share_a_worker(stocked, monkeypatch):
    one, two = (steps.start_run(stocked, name) for name in ("one", "two"))
    with stocked.database.writing() as session:
        rows.change(session, JobRow.state == "queued", attempts=rows.MAX_ATTEMPTS - 1)
    monkeypatch.setattr(Site, "publish", lambda *_: True)
    monkeypatch.setitem(execution.HANDLERS, "infer", lambda _: take(stocked, two.id))
    take(stocked, one.id)
    assert [team.job_row(stocked, job).state for job in (one, two)] == ["running", "queued"]


@only_sqlite
def test_a_job_that_waited_for_its_target_is_published_as_soon_as_that_is_free(stocked):
    one, two = (steps.start_import(stocked, "more", {f"{n}.txt": f"{n}."}) for n in ("a", "b"))
    assert jobs.sweep(stocked) == [one.id, two.id]
    execute(stocked, one.id)
    assert jobs.sweep(stocked) == [two.id]
