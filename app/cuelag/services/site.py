"""What every service needs: the settings, the database and the broker."""

import logging
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError

from cuelag.errors import CuelagError
from cuelag.services.config import Config, read_config
from cuelag.store.database import Database
from cuelag.store.migrate import migrate

if TYPE_CHECKING:
    from celery import Celery

JOB_TASK = "cuelag.job"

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
            migrate(self.database)
        except (DBAPIError, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise CuelagError(f"The database cannot be opened: {cause}") from error

    @cached_property
    def celery(self) -> "Celery":
        """Messages are only hints, so they are acknowledged early and leave no results."""
        from celery import Celery  # Slow to import, and commands never need it.

        app = Celery(
            "cuelag", broker=self.config.broker_url or "memory://localhost/", set_as_current=False
        )
        polling = {} if self.config.broker_url else {"polling_interval": 0.05}
        app.conf.update(
            task_default_queue="cuelag",
            task_ignore_result=True,
            task_publish_retry=False,
            worker_prefetch_multiplier=1,
            worker_hijack_root_logger=False,
            worker_redirect_stdouts=False,
            worker_enable_remote_control=False,
            broker_connection_max_retries=None,
            broker_transport_options={"socket_connect_timeout": 2, **polling},
        )
        return app

    def publish(self, job_id: int) -> None:
        """Tell the workers of a job. If that fails, the sweeper will tell them later."""
        try:
            with self.celery.connection_for_write(transport_options={"max_retries": 0}) as broker:
                self.celery.send_task(JOB_TASK, (job_id,), connection=broker)
        except Exception as error:
            log.warning("job=%s could not be published: %s", job_id, error)
