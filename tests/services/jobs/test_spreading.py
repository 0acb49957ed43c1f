"""Checkpoints, helpers and slots, with workers played by this process."""

import json
import platform
import threading
from collections import Counter
from importlib.metadata import version

import numpy as np
import pytest
from sqlalchemy import update

from cuelag import Document
from cuelag.clip.paper.chain import Round
from cuelag.clip.sampler import SAMPLER_VERSION
from cuelag.services.corpora import editing
from cuelag.services.corpora.corpora import Filter
from cuelag.services.jobs import bundling, helping, jobs, spreading
from cuelag.services.jobs.execution import HANDLERS, execute, hand_back
from cuelag.services.jobs.slots import Slots
from cuelag.services.site import HELP_TASK, Site
from cuelag.store import bundles, codec
from cuelag.store import jobs as rows
from cuelag.store.tables import BundleRow, JobRow
from support import servers, steps, team

SETTINGS = {"chains": 3, "max_sweeps": 700}
ONE_SLOT = {"worker_slots": 1, "short_job_seconds": 1e-3, "lease_seconds": 4}
only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def changed(site, **settings):
    site.config = site.config.model_copy(update=settings)
    return site


@pytest.fixture
def performed(monkeypatch):
    """How often each task is performed, by a job's own worker and by helpers."""
    counts = {spreading: Counter(), helping: Counter()}
    for module, counter in counts.items():

        def perform(task, counter=counter, real=module.perform):
            counter[task.stream] += 1
            return real(task)

        monkeypatch.setattr(module, "perform", perform)
    return counts


@pytest.fixture
def plain(stocked, performed):
    """The fingerprint of an undisturbed run, and its tasks."""
    steps.make_run(stocked, "plain", **SETTINGS)
    tasks = performed[spreading].copy()
    performed[spreading].clear()
    return team.fingerprint(stocked, "plain"), tasks


def interrupt(site, job):
    """Hand the job back once its first round is stored."""
    execute(site, job.id, lambda *_: team.checkpoints(site, job) >= 9 and hand_back())
    assert jobs.get_job(site, job.id).state == "queued"


def with_helper(site, monkeypatch, answer):
    """Have `answer` called after each offer, before the job's own worker goes on."""
    monkeypatch.setattr(spreading, "_CALL_SECONDS", 0)
    monkeypatch.setattr(spreading, "_CLAIM_SECONDS", 0)
    monkeypatch.setattr(spreading, "thread_count", lambda: 1)
    monkeypatch.setattr(Site, "publish", lambda *_: True)
    offer = spreading.Spreader._offer
    monkeypatch.setattr(spreading.Spreader, "_offer", lambda *both: (offer(*both), answer()))
    return changed(site, broker_url="memory://")


def test_a_resumed_run_repeats_no_stored_task_and_keeps_its_revisions(stocked, plain, performed):
    job = steps.start_run(changed(stocked, checkpoint_seconds=0), **SETTINGS)
    interrupt(stocked, job)
    editing.set_metadata(stocked, "talks", Filter(), {"epoch": "all one"})
    steps.import_documents(stocked, "talks", [Document("late", "Tax relief.")])
    performed[spreading].clear()
    assert steps.finish(stocked, job).state == "succeeded"
    assert team.fingerprint(stocked, "first") == plain[0]
    assert 0 < len(performed[spreading]) <= len(plain[1]) - 9
    assert team.count(stocked, BundleRow) == 0


@only_sqlite
def test_another_release_does_not_trust_the_checkpoints(stocked, plain, performed, monkeypatch):
    job = steps.start_run(changed(stocked, checkpoint_seconds=0), **SETTINGS)
    interrupt(stocked, job)
    performed[spreading].clear()
    monkeypatch.setattr("cuelag.services.jobs.checkpoints.release", lambda: "the next")
    steps.finish(stocked, job)
    assert performed[spreading] == plain[1]


def test_a_job_that_was_interrupted_before_an_upgrade_starts_again(stocked, plain, performed):
    """Its checkpoints name classes that have moved since, while no version number has changed."""
    job = steps.start_run(changed(stocked, checkpoint_seconds=0), **SETTINGS)
    interrupt(stocked, job)
    libraries = map(version, ("cuelag", "numpy", "numba", "scipy"))
    before = " ".join([SAMPLER_VERSION, *libraries, platform.system(), platform.machine()])
    moved = [
        ["record", "cuelag.clip.paper.chain", "Harvest", {}],
        ["record", "cuelag.clip.sweeps", "Record", {}],
    ]
    outline = json.dumps(["list", *moved]).encode()
    with stocked.database.writing() as session:
        outcomes = len(outline).to_bytes(8) + outline
        session.execute(update(BundleRow).values(release=before, outcomes=outcomes))
    performed[spreading].clear()
    assert steps.finish(stocked, job).state == "succeeded"
    assert performed[spreading] == plain[1]
    assert team.fingerprint(stocked, "first") == plain[0]


@only_sqlite
@pytest.mark.parametrize("settings", [{"checkpoint_seconds": 600}, {"max_checkpoint_bytes": 0}])
def test_a_short_run_or_a_full_allowance_writes_no_checkpoint(stocked, settings):
    job = steps.start_run(changed(stocked, **{"checkpoint_seconds": 0} | settings), **SETTINGS)
    seen = set()
    execute(stocked, job.id, lambda *_: seen.add(team.count(stocked, BundleRow)))
    assert seen == {0}


def test_a_helper_gives_the_same_draws_and_no_task_is_done_twice(
    stocked, plain, performed, monkeypatch
):
    helper = helping.Helper(stocked, lambda: True)
    steps.make_run(with_helper(stocked, monkeypatch, helper.answer), **SETTINGS)
    assert team.fingerprint(stocked, "first") == plain[0]
    assert performed[helping]
    assert performed[helping] + performed[spreading] == plain[1]


@only_sqlite
def test_the_papers_emissions_can_be_spread_too(stocked, performed, monkeypatch):
    settings = {"emissions": "paper", "chains": 2, "max_sweeps": 400, "by": ("speaker",)}
    steps.make_run(stocked, "alone", **settings)
    helper = helping.Helper(stocked, lambda: True)
    steps.make_run(with_helper(stocked, monkeypatch, helper.answer), **settings)
    assert performed[helping]
    assert team.fingerprint(stocked, "first") == team.fingerprint(stocked, "alone")


@only_sqlite
def test_a_bundle_that_a_dead_helper_took_is_done_again(stocked, plain, monkeypatch):
    taken = []

    def take_and_die():
        with stocked.database.writing() as session:
            taken.append(bundles.take(session, bundling.release()))

    monkeypatch.setattr(spreading, "_GRACE_SECONDS", 0)
    steps.make_run(with_helper(stocked, monkeypatch, take_and_die), **SETTINGS)
    assert taken[0] is not None
    assert team.fingerprint(stocked, "first") == plain[0]


@only_sqlite
def test_a_lost_call_for_help_is_repeated(stocked, monkeypatch):
    helper, calls = helping.Helper(stocked, lambda: True), []
    with_helper(stocked, monkeypatch, helper.review)
    me = threading.current_thread()
    monkeypatch.setattr(
        Site, "publish", lambda _, *call: threading.current_thread() is me and calls.append(call)
    )
    job = steps.finish(stocked, steps.start_run(stocked, **SETTINGS))
    assert (job.id, HELP_TASK) in calls


@pytest.fixture
def endless(stocked, monkeypatch):
    """One slot, in which a run lasts until it is stopped. Returns the slots and a way to start."""

    def wait(lease):
        servers.wait_for(lease.check)

    monkeypatch.setitem(HANDLERS, "infer", wait)
    slots, threads = Slots(changed(stocked, **ONE_SLOT)), []

    def start(job):
        threads.append(threading.Thread(target=slots.take, args=(job.id,)))
        threads[-1].start()
        servers.wait_for(lambda: team.job_row(stocked, job).token or not threads[-1].is_alive())
        return job

    yield slots, start
    slots.close()
    for thread in threads:
        thread.join()


def test_a_short_job_does_not_wait_for_long_ones_to_end(stocked, endless):
    slots, start = endless
    first, second = (start(steps.start_run(stocked, name)) for name in ("one", "two"))
    short = start(steps.start_import(stocked, "more", {"a.txt": "One."}))
    servers.wait_for(lambda: slots.review() or team.job_row(stocked, second).is_long)
    assert team.ended(stocked, short).state == "succeeded"
    assert [jobs.get_job(stocked, j.id).state for j in (first, second)] == ["running", "queued"]
    jobs.cancel_job(stocked, first.id)
    servers.wait_for(lambda: jobs.get_job(stocked, second.id).state == "running")
    assert team.job_row(stocked, second).attempts == 1


@only_sqlite
def test_two_last_attempts_never_share_a_worker(stocked, endless):
    suspects = [steps.start_run(stocked, name) for name in ("one", "two")]
    with stocked.database.writing() as session:
        rows.change(session, JobRow.state == "queued", attempts=rows.MAX_ATTEMPTS - 1)
    assert [team.job_row(stocked, endless[1](job)).state for job in suspects] == [
        "running",
        "queued",
    ]


def test_the_codec_keeps_types_and_layouts():
    table = np.arange(12, dtype=np.float32).reshape(3, 4)
    arrays = [table, table.T, table[:, ::2], np.zeros((0, 2), np.uint8), table > 3]
    plain = (Round(3, adapt=0.1), frozenset("ab"), {(1, 2): None}, 2**70, np.inf, np.float32(0.1))
    ours, theirs = codec.decode(codec.encode((plain, arrays)))
    assert ours == plain
    assert list(map(type, ours)) == list(map(type, plain))
    for found, given in zip(theirs, arrays, strict=True):
        np.testing.assert_array_equal(found, given, strict=True)
        assert (found.flags.fnc, found.flags.writeable) == (given.flags.fnc, True)


def test_the_codec_builds_only_our_own_records():
    outline = b'["record", "threading", "Event", {}]'
    with pytest.raises(TypeError, match="not one of cuelag's"):
        codec.decode(len(outline).to_bytes(8) + outline)
    with pytest.raises(TypeError, match="not one of cuelag's"):
        codec.encode(np.array([object()]))
