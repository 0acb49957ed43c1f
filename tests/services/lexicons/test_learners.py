import gc
import threading
import time
import weakref

import pytest

from cuelag.errors import InputError
from cuelag.services.lexicons.learners import KeptLearner


class Large:
    pass


def used(kept, key):
    with kept.using(key, Large) as learner:
        return weakref.ref(learner)


def test_one_learner_is_kept_and_is_dropped_before_another_is_made():
    kept = KeptLearner()
    first = used(kept, "a")
    assert used(kept, "a")() is first() is not None

    def make():
        gc.collect()
        assert first() is None
        return Large()

    with kept.using("b", make) as learner:
        assert isinstance(learner, Large)


def test_refused_seeds_do_not_lose_it():
    kept = KeptLearner()
    first = used(kept, "a")
    with pytest.raises(InputError), kept.using("a", Large):
        raise InputError("No seed occurs.")
    assert used(kept, "a")() is first() is not None


def test_an_idle_learner_is_dropped():
    kept = KeptLearner(idle_seconds=0.05)
    learner, deadline = used(kept, "a"), time.monotonic() + 20
    while learner() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert learner() is None


def test_threads_never_share_one():
    kept, together, held = KeptLearner(), threading.Barrier(4), []
    used(kept, "a")

    def work():
        with kept.using("a", Large) as learner:
            held.append(learner)
            together.wait(20)

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(set(map(id, held))) == 4
