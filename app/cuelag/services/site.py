"""What every service needs: the settings, the database and the broker."""

import logging
import os
from contextlib import AbstractContextManager
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cuelag.errors import CuelagError
from cuelag.services.config import Config, read_config
from cuelag.store import URL, Session
from cuelag.store.database import OUTAGES as OUTAGES
from cuelag.store.database import Database
from cuelag.store.database import cause_of as cause_of
from cuelag.store.database import is_full as is_full
from cuelag.store.migrate import migrate
from cuelag.store.shipped import set_earlier_aside
from cuelag.store.withholding import withholding

if TYPE_CHECKING:
    from celery import Celery

JOB_TASK, HELP_TASK = "cuelag.job", "cuelag.help"

log = logging.getLogger(__name__)


class Site:
    """One installation. With `foreground`, jobs are left for the caller to execute."""

    def __init__(self, config: Config | None = None, foreground: bool = False) -> None:
        self.config = config or read_config()
        self.foreground = foreground
        address: str | URL = self.config.database_url or ""
        try:
            if not address:
                home = self.config.home.expanduser().resolve()
                home.mkdir(0o700, parents=True, exist_ok=True)
                address = URL.create("sqlite", database=str(home / "cuelag.sqlite"))
            self.database = Database(address)
            self.format = migrate(self.database)
            set_earlier_aside(self.database)
        except OUTAGES as error:
            raise CuelagError(f"The database cannot be opened: {cause_of(error)}") from error

    @cached_property
    def withholding(self) -> "Site":
        """The same site, for a reader who may not see the documents. Services need not ask."""
        view = copy(self)
        view.database = withholding(self.database)
        return view

    def working(self) -> AbstractContextManager[Session]:
        """A worker's transaction, whose locks last no longer than a lease if the worker freezes."""
        return self.database.writing(self.config.lease_seconds)

    @cached_property
    def celery(self) -> "Celery":
        """Messages are only hints, so they are acknowledged early and leave no results."""
        from celery import Celery  # Slow to import, and commands never need it.
        from kombu.common import Broadcast, Queue

        # Celery would let another program's settings override ours, and take our jobs elsewhere.
        for name in [name for name in os.environ if name.startswith("CELERY_")]:
            del os.environ[name]
        app = Celery(
            "cuelag", broker=self.config.broker_url or "memory://localhost/", set_as_current=False
        )
        polling = {} if self.config.broker_url else {"polling_interval": 0.05}
        # Any one worker takes a job, and every worker hears a call for help.
        everyone = [Broadcast(HELP_TASK)] if self.config.broker_url else []
        app.conf.update(
            task_queues=[Queue("cuelag", routing_key="cuelag"), *everyone],
            task_routes={HELP_TASK: {"queue": HELP_TASK}},
            task_default_queue="cuelag",
            task_ignore_result=True,
            task_publish_retry=False,
            # A worker with no room drops a message at once, so none waits behind a job.
            worker_prefetch_multiplier=0,
            worker_hijack_root_logger=False,
            worker_redirect_stdouts=False,
            worker_enable_remote_control=False,
            broker_connection_max_retries=None,
            broker_transport_options={"socket_connect_timeout": 2, **polling},
        )
        return app

    def broker(self) -> Any:
        """A connection to the broker that fails at once, and does not wait for it to return."""
        options = {"max_retries": 0, "socket_timeout": 2}
        return self.celery.connection_for_write(transport_options=options)

    def publish(self, job_id: int, task: str = JOB_TASK) -> bool:
        """Tell the workers of a job. If that fails, the sweeper will tell them later."""
        try:
            with self.broker() as broker:
                if task == HELP_TASK:  # Undeclared, it would pass for an exchange that is direct.
                    self.celery.amqp.queues[task].exchange(broker.default_channel).declare()
                self.celery.send_task(task, (job_id,), connection=broker)
        except Exception as error:
            log.warning("job=%s could not be published: %s", job_id, error)
            return False
        return True
