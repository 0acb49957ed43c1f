"""Real servers and workers, under faults. Each job must end once, as if undisturbed."""

import os
import re
import shutil
import signal

import httpx
import pytest
import redis
from sqlalchemy import select, update

from cuelag.services.config import Config
from cuelag.services.jobs import jobs
from cuelag.services.site import Site
from cuelag.store.tables import JobRow, RunRow
from support import servers, steps, team

pytestmark = pytest.mark.slow

# Three chains never count as converged, so this lasts for some twenty rounds.
LONG = {"chains": 3, "max_sweeps": 15_000}
ENDLESS = {"chains": 3, "max_sweeps": 1_000_000}
QUICK = {"lease_seconds": 2, "batch_words": 1, "worker_slots": 1}


@pytest.fixture(scope="module")
def crew(postgres, tmp_path_factory):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    with servers.redis_server() as broker:
        site = Site(Config(database_url=postgres.new_database(), broker_url=broker, **QUICK))
        steps.stock(site)
        steps.make_run(Site(site.config, foreground=True), "undisturbed", **LONG)
        with team.Crew(site, tmp_path_factory.mktemp("logs")) as workers:
            yield workers


def under_way(site, name, settings=LONG):
    job = steps.start_run(site, name, **settings)
    servers.wait_for(lambda: team.batches(site, JobRow.state == "running"))
    return job


def assert_undisturbed(crew, job, site=None, like="undisturbed"):
    site = site or crew.site
    assert (found := team.ended(site, job)).state == "succeeded", found.error
    assert team.fingerprint(site, job.target) == team.fingerprint(crew.site, like)
    assert team.count(site, RunRow, RunRow.name.is_(None)) == 0
    assert site is not crew.site or crew.log().count(f"job={job.id} succeeded") <= 1
    assert team.batches(site) == 0


def empty_redis(site):
    """Returns how many jobs' messages were lost."""
    with redis.Redis.from_url(site.config.broker_url) as broker:
        return broker.pipeline().llen("cuelag").flushall().execute()[0]


def test_two_workers_share_a_run_even_after_redis_was_emptied(crew):
    workers = crew.ready(2)
    empty_redis(crew.site)
    job = steps.start_run(crew.site, "shared", **LONG)
    assert_undisturbed(crew, job)
    assert all(f"job={job.id} batch=" in crew.log(worker) for worker in workers)


def test_a_worker_that_freezes_inside_a_transaction_is_fenced_off(crew):
    crew.ready(2)
    job = under_way(crew.site, "frozen")
    batch, sleeper = servers.wait_for(lambda: crew.holder(job))
    # The worker's next write waits for our lock, and gets it just as the worker freezes.
    with crew.site.database.writing() as session:
        session.execute(select(JobRow).filter_by(id=batch).with_for_update())
        blocked = "SELECT count(*) FROM pg_locks WHERE NOT granted"
        servers.wait_for(lambda: session.connection().exec_driver_sql(blocked).scalar())
        sleeper.send_signal(signal.SIGSTOP)
    servers.wait_for(lambda: f"batch={batch} lost its worker" in crew.log())
    sleeper.send_signal(signal.SIGCONT)
    assert_undisturbed(crew, job)


def test_a_killed_workers_run_resumes_on_another(crew):
    crew.ready(2)
    job = under_way(crew.site, "killed")
    servers.wait_for(lambda: team.batches(crew.site, JobRow.state == "succeeded"))
    batch, worker = servers.wait_for(
        lambda: not team.batches(crew.site, JobRow.state == "queued") and crew.holder(job)
    )
    crew.kill(worker)
    assert_undisturbed(crew, job)
    started = re.findall(rf"job={job.id} batch=(\d+) started", crew.log())
    assert (len(started), started.count(str(batch))) == (4, 2)


def test_a_restart_of_postgresql_loses_nothing(crew, postgres):
    (worker,) = crew.ready(1)
    job = under_way(crew.site, "restarted")
    postgres.control("restart")
    assert_undisturbed(crew, job)
    assert worker.poll() is None


def test_duplicate_messages_start_a_job_once(crew):
    crew.ready(1)
    job = steps.start_run(crew.site, "repeated", **LONG)
    assert all(crew.site.publish(job.id) for _ in range(20))
    assert_undisturbed(crew, job)
    assert crew.log().count(f"job={job.id} waits for its batches") == 1


def test_cancel_frees_the_worker(crew):
    crew.ready(1)
    job = under_way(crew.site, "unwanted", ENDLESS)
    jobs.cancel_job(crew.site, job.id)
    servers.wait_for(lambda: re.search(rf"job={job.id} batch=\d+ stopped", crew.log()))
    assert jobs.get_job(crew.site, job.id).state == "cancelled"
    assert team.batches(crew.site) == 0


def test_sigterm_hands_a_job_back_and_an_emptied_redis_does_not_lose_it(crew):
    (worker,) = crew.ready(1)
    job = under_way(crew.site, "interrupted")
    assert crew.kill(worker, signal.SIGTERM) == 0
    assert team.batches(crew.site, JobRow.state == "queued", JobRow.attempts == 0) > 0
    assert team.batches(crew.site, JobRow.state == "running") == 0
    jobs.announce(crew.site)  # The batch now counts as published.
    assert empty_redis(crew.site) > 0
    crew.ready(1)
    assert_undisturbed(crew, job)


def test_a_new_install_compiles_a_runs_kernels_before_any_run(tmp_path):
    site, cache, log = Site(Config(home=tmp_path)), tmp_path / "cache", tmp_path / "log"
    environment = team.environment_of(site) | {"NUMBA_CACHE_DIR": str(cache)}
    with log.open("w") as stream, servers.cuelag(environment, "worker", stderr=stream):
        servers.wait_for(lambda: "is compiled" in log.read_text(), 400)
        compiled = sorted(cache.rglob("*.nbc"))
        steps.stock(Site(site.config, foreground=True))
        assert team.ended(site, steps.start_run(site)).state == "succeeded"
    assert compiled
    assert sorted(cache.rglob("*.nbc")) == compiled


def test_a_lone_server_that_is_killed_finishes_its_job_after_a_restart(crew, tmp_path):
    site = Site(Config(home=tmp_path, **QUICK))
    steps.stock(site)
    with servers.web_server(team.environment_of(site)) as (_, server):
        job = under_way(site, "orphan")
        os.killpg(server.pid, signal.SIGKILL)
    assert team.job_row(site, job).state == "running"
    with servers.web_server(team.environment_of(site)) as (address, _):
        assert_undisturbed(crew, job, site)
        answer = httpx.get(f"{address}/api/v1/runs", trust_env=False, timeout=30)
    assert [run["name"] for run in answer.json()["items"]] == ["orphan"]


def test_a_waiting_message_is_not_repeated_but_a_lost_one_is(redis_url, tmp_path):
    site = Site(Config(home=tmp_path, broker_url=redis_url))
    steps.start_import(site, "more", {"a.txt": "One."})

    def messages_after(seconds):
        with site.database.writing() as session:
            session.execute(update(JobRow).values(published_at=JobRow.published_at - seconds))
        jobs.announce(site)
        return empty_redis(site)

    assert [messages_after(10), messages_after(0), messages_after(0)] == [1, 1, 0]
