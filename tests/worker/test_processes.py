"""Real servers and workers."""

import httpx

from cuelag.services import jobs, runs
from cuelag.services.site import Site
from support import servers, steps


def ended(site, job):
    return servers.wait_for(
        lambda: (now := jobs.get_job(site, job.id)).state not in ("queued", "running") and now
    )


def test_a_worker_takes_jobs_from_redis(stocked, redis_url):
    steps.make_run(stocked, "here")
    site = Site(stocked.config.model_copy(update={"broker_url": redis_url}))
    job = steps.start_run(site, "there")
    with servers.cuelag(
        {"CUELAG_DATABASE_URL": site.config.database_url, "CUELAG_BROKER_URL": redis_url}, "worker"
    ):
        assert ended(site, job).state == "succeeded"
    assert runs.proportions(site, "there") == runs.proportions(site, "here")


def test_the_server_needs_nothing_else(tmp_path):
    with servers.web_server({"CUELAG_HOME": str(tmp_path)}) as (address, _):
        client = httpx.Client(base_url=f"{address}/api/v1", trust_env=False, timeout=30)
        client.post("/corpora", json={"name": "talks"})
        job = client.post("/corpora/talks/imports", files={"files": ("a.txt", "One.")}).json()
        servers.wait_for(lambda: client.get(f"/jobs/{job['id']}").json()["state"] == "succeeded")
        assert client.get("/corpora/talks").json()["document_count"] == 1
