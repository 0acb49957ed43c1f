"""Checkpoints, helpers and slots, with workers played by this process."""

import threading

import numpy as np
import pytest

from cuelag.clip.paper.chain import Round
from cuelag.services.jobs import jobs
from cuelag.services.jobs.execution import HANDLERS
from cuelag.services.jobs.slots import Slots
from cuelag.store import codec
from cuelag.store import jobs as rows
from cuelag.store.tables import JobRow
from support import servers, steps, team

SETTINGS = {"chains": 3, "max_sweeps": 700}
ONE_SLOT = {"worker_slots": 1, "short_job_seconds": 1e-3, "lease_seconds": 4}
only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def changed(site, **settings):
    site.config = site.config.model_copy(update=settings)
    return site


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
