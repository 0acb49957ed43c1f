"""The Celery tasks. A message carries only a job's id."""

from celery import Celery

from cuelag.services.jobs.helping import Helper
from cuelag.services.jobs.slots import Slots
from cuelag.services.site import HELP_TASK, JOB_TASK, Site


def register(site: Site, slots: Slots, helper: Helper) -> Celery:
    """The site's Celery app, with its tasks."""

    def job(job_id: int) -> None:
        slots.take(job_id)

    def assist(job_id: int) -> None:
        helper.answer()

    site.celery.task(name=JOB_TASK, shared=False)(job)
    site.celery.task(name=HELP_TASK, shared=False)(assist)
    site.celery.set_default()  # The pool's threads look tasks up in the default app.
    return site.celery
