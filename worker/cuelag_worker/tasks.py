"""The Celery task. A message carries only the id of a job, or of one batch of a run."""

import threading

from celery import Celery

from cuelag.services.jobs.execution import take
from cuelag.services.site import JOB_TASK, Site


def register(site: Site, stopping: threading.Event) -> Celery:
    """The site's Celery app, with its task."""

    def job(job_id: int) -> None:
        if not stopping.is_set():
            take(site, job_id)

    site.celery.task(name=JOB_TASK, shared=False)(job)
    site.celery.set_default()  # The pool's threads look tasks up in the default app.
    return site.celery
