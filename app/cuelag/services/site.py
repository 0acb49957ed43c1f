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

JOB_TASK, _QUEUE = "cuelag.job", "cuelag"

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
        """A message may be lost or repeated, since a job must be claimed. It leaves no result."""
        from celery import Celery  # Slow to import, and commands never need it.

        # Celery would let another program's settings override ours, and take our jobs elsewhere.
        for name in [name for name in os.environ if name.startswith("CELERY_")]:
            del os.environ[name]
        app = Celery(
            "cuelag", broker=self.config.broker_url or "memory://localhost/", set_as_current=False
        )
        shared = bool(self.config.broker_url)
        polling = {} if shared else {"polling_interval": 0.05}
        app.conf.update(
            task_default_queue=_QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            # A worker takes a message only when it has a free slot, and leaves the rest to others.
            task_acks_late=shared,
            worker_prefetch_multiplier=1 if shared else 0,
            worker_cancel_long_running_tasks_on_connection_loss=False,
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

    def has_backlog(self) -> bool:
        """Whether the broker holds messages that no worker has taken yet."""
        try:
            with self.broker() as broker:
                queue = broker.default_channel.queue_declare(_QUEUE, passive=True)
        except Exception:  # Redis has no such queue while it is empty.
            return False
        return bool(queue.message_count)

    def publish(self, job_id: int) -> bool:
        """Tell the workers of a job. If that fails, the sweeper will tell them later."""
        try:
            with self.broker() as broker:
                self.celery.send_task(JOB_TASK, (job_id,), connection=broker)
        except Exception as error:
            log.warning("job=%s could not be published: %s", job_id, error)
            return False
        return True
