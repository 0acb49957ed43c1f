"""The protocol that makes a job end once, with workers played by this process."""

import pytest
from sqlalchemy import func, select, update
from sqlalchemy.exc import OperationalError

from cuelag import Document
from cuelag.errors import ConflictError, InputError
from cuelag.services.corpora import corpora, editing
from cuelag.services.jobs import jobs
from cuelag.services.jobs.execution import execute, execute_in_turn, hand_back
from cuelag.services.jobs.lease import Lease, LeaseLostError
from cuelag.services.lexicons import lexicons
from cuelag.services.runs import runs
from cuelag.services.site import Site
from cuelag.store import jobs as rows
from cuelag.store import runs as stored_runs
from cuelag.store.tables import Base, JobRow, RunRow
from support import steps, team


def claim_and_die(site, job):
    with site.database.writing() as session:
        row = rows.claim(session, job.id, 30)
        session.execute(update(JobRow).values(lease_until=0))
    return row


def run_rows(site):
    with site.database.reading() as session:
        return session.scalar(select(func.count()).select_from(RunRow))


def test_a_duplicate_message_does_nothing(stocked):
    job = steps.start_run(stocked)
    again = []
    assert execute(stocked, job.id, lambda *_: again.append(execute(stocked, job.id)))
    assert set(again) == {False}
    assert not execute(stocked, job.id)
    assert run_rows(stocked) == 1


@pytest.mark.parametrize("stage", ["Sampling", "Saving"])
def test_cancel_keeps_nothing_and_retry_starts_afresh(stocked, stage):
    job = steps.start_run(stocked)
    execute(
        stocked, job.id, lambda _, now: now.startswith(stage) and jobs.cancel_job(stocked, job.id)
    )
    assert (jobs.get_job(stocked, job.id).state, run_rows(stocked)) == ("cancelled", 0)
    assert steps.finish(stocked, jobs.retry_job(stocked, job.id)).state == "succeeded"


def test_a_worker_that_was_given_up_for_dead_can_write_nothing(stocked):
    job = steps.start_run(stocked)
    frozen = claim_and_die(stocked, job)
    assert jobs.sweep(stocked) == [job.id]
    assert steps.finish(stocked, job).state == "succeeded"
    with pytest.raises(LeaseLostError), Lease(stocked, frozen).finishing():
        pass


def test_a_job_that_keeps_killing_its_worker_fails_with_a_reason(stocked):
    job = steps.start_run(stocked)
    for _ in range(rows.MAX_ATTEMPTS):
        claim_and_die(stocked, job)
        jobs.sweep(stocked)
    assert "worker died 5 times" in jobs.get_job(stocked, job.id).error


def test_a_job_that_is_handed_back_waits_for_the_next_worker(stocked):
    job = steps.start_run(stocked)
    for _ in range(rows.MAX_ATTEMPTS + 1):
        execute(stocked, job.id, lambda *_: hand_back())
        assert jobs.get_job(stocked, job.id).state == "queued"
    assert steps.finish(stocked, job).state == "succeeded"


def test_a_failed_write_leaves_nothing_half_stored(stocked, monkeypatch):
    def disk_full(*_):
        raise OperationalError("INSERT", None, OSError("disk full"))

    monkeypatch.setattr(stored_runs, "_speech_row", disk_full)
    job = steps.start_run(stocked)
    assert [steps.finish(stocked, job).state for _ in range(5)] == [*["queued"] * 4, "failed"]
    assert "disk full" in jobs.get_job(stocked, job.id).error
    assert run_rows(stocked) == 0


def test_a_run_without_cues_fails_with_the_cause(stocked):
    steps.import_documents(stocked, "quiet", [Document("a", "Nothing here.")])
    job = steps.finish(stocked, steps.start_run(stocked, corpus="quiet", by=()))
    assert "None of the lexicon's 13 cues occurs" in job.error
    assert run_rows(stocked) == 0


def test_mistakes_are_refused_before_a_job_starts(stocked):
    steps.start_run(stocked)
    with pytest.raises(ConflictError, match="already making a run"):
        steps.start_run(stocked)
    with pytest.raises(InputError, match="no column 'party'"):
        steps.start_run(stocked, "second", by=("party",))
    corpora.create_corpus(stocked, "french", "fr")
    steps.import_documents(stocked, "french", [Document("a", "Bonjour.")])
    with pytest.raises(InputError, match=r"language 'en'.* 'fr'"):
        steps.start_run(stocked, "second", corpus="french", by=())


def test_everything_can_be_deleted_but_not_under_a_run(stocked):
    steps.make_run(stocked)
    for delete in (
        lambda: corpora.delete_corpus(stocked, "talks"),
        lambda: lexicons.delete_lexicon(stocked, "words"),
    ):
        with pytest.raises(ConflictError, match="run 'first'"):
            delete()
    runs.delete_run(stocked, "first")
    editing.remove_document(stocked, "talks", 0)
    assert corpora.get_corpus(stocked, "talks").document_count == 17
    corpora.delete_corpus(stocked, "talks")
    lexicons.delete_lexicon(stocked, "words")
    for job in jobs.list_jobs(stocked).items:
        jobs.delete_job(stocked, job.id)
    with stocked.database.reading() as session:
        assert [
            t.name for t in Base.metadata.sorted_tables if session.execute(select(t)).first()
        ] == []


def give_up_for_dead(site):
    with site.database.writing() as session:
        session.execute(update(JobRow).values(lease_until=0))
        return [row.state for row in rows.sweep(session)[0]]


def test_a_suspended_run_carries_on_where_it_was(stocked):
    command, states = Site(stocked.config, foreground=True), []
    job = steps.start_run(command)

    def suspend_once(_, stage):
        if stage.startswith("Sampling") and not states:
            states.extend(give_up_for_dead(stocked))

    assert execute_in_turn(command, job.id, suspend_once).state == "succeeded"
    assert (states, run_rows(stocked), team.job_row(stocked, job).attempts) == (["failed"], 1, 1)


def suspended_at_its_end(site, monkeypatch, start, meanwhile=lambda: None):
    """A command's job that was given up for dead, and how often it came to its last write."""
    command, ends, finishing = Site(site.config, foreground=True), [], Lease.finishing
    job = start(command)

    def suspend_once(lease, outcome):
        ends.extend([lease.attempt] * (lease.id == job.id))
        if ends == [1] and lease.id == job.id:
            assert give_up_for_dead(site) == ["failed"]
            meanwhile()
        return finishing(lease, outcome)

    monkeypatch.setattr(Lease, "finishing", suspend_once)
    monkeypatch.setattr(Lease, "_beat", lambda _: None)  # A suspended process has no heartbeat.
    assert execute_in_turn(command, job.id, lambda *_: None).state == "succeeded"
    return len(ends)


def import_more(site):
    return steps.start_import(site, "talks", {"more.txt": "Tax relief."})


def test_a_suspended_command_that_lost_its_writes_starts_again(stocked, monkeypatch):
    assert suspended_at_its_end(stocked, monkeypatch, steps.start_run) == 2
    assert len(runs.list_runs(stocked).items) == 1


@pytest.mark.parametrize(
    ("meanwhile", "readings", "documents"),
    [("nothing", 1, 19), ("an import", 2, 20), ("a deletion", 2, 1), ("a night", 2, 19)],
)
def test_a_suspended_import_carries_on_unless_it_was_overtaken(
    stocked, monkeypatch, meanwhile, readings, documents
):
    def happen():
        if meanwhile == "an import":
            steps.finish(stocked, steps.start_import(stocked, "talks", {"b.txt": "Fair pay."}))
        if meanwhile == "a deletion":
            corpora.delete_corpus(stocked, "talks")
        if meanwhile == "a night":
            with stocked.database.writing() as session:
                session.execute(update(JobRow).values(finished_at=0))
        jobs.tidy(stocked)

    assert suspended_at_its_end(stocked, monkeypatch, import_more, happen) == readings
    assert len(corpora.list_documents(stocked, "talks", corpora.Filter()).items) == documents


def test_retry_pressed_twice_starts_one_job(stocked):
    old = jobs.cancel_job(stocked, steps.start_run(stocked).id)
    second = jobs.retry_job(stocked, old.id)
    assert jobs.retry_job(stocked, old.id).id == second.id
    jobs.cancel_job(stocked, second.id)
    by_the_form = steps.start_run(stocked)
    with pytest.raises(ConflictError, match=f"Job {by_the_form.id} is already making"):
        jobs.retry_job(stocked, old.id)
    jobs.cancel_job(stocked, by_the_form.id)
    third = steps.finish(stocked, jobs.retry_job(stocked, second.id))
    assert (third.state, jobs.retry_job(stocked, old.id).id) == ("succeeded", third.id)
