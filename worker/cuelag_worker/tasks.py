"""The Celery tasks. A message carries only an id."""

from celery import Celery

from cuelag.services.execution import execute
from cuelag.services.site import JOB_TASK, Site


def register(site: Site) -> Celery:
    """The site's Celery app, with its tasks."""

    def job(job_id: int) -> None:
        execute(site, job_id)

    site.celery.task(name=JOB_TASK, shared=False)(job)
    site.celery.set_default()  # The pool's threads look tasks up in the default app.
    return site.celery
