"""The outcomes that a run keeps, so that another attempt need not compute them again."""

import logging
import time

from cuelag.clip.sampler import Outcome
from cuelag.services.jobs.bundling import release
from cuelag.services.jobs.lease import Lease
from cuelag.store import bundles, codec
from cuelag.store.database import batches

log = logging.getLogger(__name__)


class Checkpoints:
    """A job's stored outcomes. A run that ends within `checkpoint_seconds` writes none.

    `stored` has the keys of those that earlier attempts left, and `inputs` those of their inputs.
    """

    def __init__(self, lease: Lease) -> None:
        self._lease, self._config = lease, lease.site.config
        with lease.writing() as session:
            self.stored, self.inputs = bundles.resume(session, lease.id, release())
        # A command's job ends with the command, so it has no use for checkpoints.
        self._room = 0 if lease.site.foreground else self._config.max_checkpoint_bytes
        self._room -= sum(self.stored.values())
        self._unsaved: list[tuple[str, list[Outcome]]] = []
        self._saved_at = time.monotonic()
        if self.stored:
            log.info("job=%s resumes from %s stored bundles", lease.id, len(self.stored))

    def fetch(self, key: str) -> list[Outcome] | None:
        """What an earlier attempt or a helper stored, if it is there yet."""
        with self._lease.site.database.reading() as session:
            data = bundles.outcomes_of(session, self._lease.id, key)
        if data and key not in self.stored:
            if self._room > 0:
                self._room -= len(data)
            else:
                self.drop(key)
        return codec.decode(data) if data else None

    def drop(self, key: str) -> None:
        """Remove a bundle."""
        with self._lease.writing() as session:
            bundles.drop(session, self._lease.id, key)

    def add(self, key: str, outcomes: list[Outcome]) -> None:
        """Note what this worker found, and save all that is noted if it is time to."""
        if self._room <= 0:
            return
        self._unsaved.append((key, outcomes))
        if time.monotonic() - self._saved_at < self._config.checkpoint_seconds:
            return
        packed = ((name, codec.encode(found)) for name, found in self._unsaved)
        for batch in batches(packed, lambda pair: len(pair[1])):
            # A job that gets further each time is not what kills its workers.
            with self._lease.writing(attempts=1) as session:
                bundles.keep(session, self._lease.id, release(), batch)
            self._room -= sum(len(data) for _, data in batch)
            if self._room <= 0:
                log.warning(
                    "job=%s keeps no more checkpoints: max_checkpoint_bytes", self._lease.id
                )
                break
        self._unsaved, self._saved_at = [], time.monotonic()
