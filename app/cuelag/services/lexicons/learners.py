"""The last corpus that this process grew a lexicon from, kept so that other seeds take seconds."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cuelag.learning.learn import Learner

IDLE_SECONDS = 900
"""Long enough to read through the recruits. A large corpus holds a gigabyte or more meanwhile."""


class KeptLearner:
    """Holds at most one `Learner`. A job takes it out to use it, so no two threads share one."""

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._idle_seconds, self._lock = idle_seconds, threading.Lock()
        self._kept: tuple[Hashable, Learner, threading.Timer] | None = None

    @contextmanager
    def using(self, key: Hashable, make: Callable[[], "Learner"]) -> Iterator["Learner"]:
        """The kept learner if it has this key. Any other is dropped before the new one is made."""
        learner = self._take(key) or make()
        try:
            yield learner
        except MemoryError:
            raise
        except Exception:
            # Seeds that were refused will be put right and tried again.
            self._keep(key, learner)
            raise
        self._keep(key, learner)

    def _take(self, key: Hashable) -> "Learner | None":
        old = self._swap(None)
        return old[1] if old and old[0] == key else None

    def _keep(self, key: Hashable, learner: "Learner") -> None:
        timer = threading.Timer(self._idle_seconds, self._expire)
        timer.daemon = True
        self._swap((key, learner, timer))
        timer.start()

    def _swap(
        self, new: "tuple[Hashable, Learner, threading.Timer] | None"
    ) -> "tuple[Hashable, Learner, threading.Timer] | None":
        with self._lock:
            old, self._kept = self._kept, new
        if old:
            old[2].cancel()
        return old

    def _expire(self) -> None:
        with self._lock:
            if self._kept and self._kept[2] is threading.current_thread():
                self._kept = None


KEPT = KeptLearner()
