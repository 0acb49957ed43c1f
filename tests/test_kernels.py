"""Numba's cache must never serve a kernel that was compiled against an older one."""

import pkgutil
from importlib import import_module

from numba.extending import is_jitted

import cuelag
from cuelag.kernels import _fingerprint


def test_a_change_anywhere_in_a_subpackage_names_another_cache(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "caller.py").write_text("@kernel\ndef caller(): return callee()")
    names = set()
    for decorator in ("@kernel", "@inlined", "@intrinsic"):
        for value in (1, 2):
            (tmp_path / "inner" / "callee.py").write_text(f"{decorator}\ndef callee(): {value}")
            names.add(_fingerprint.__wrapped__(tmp_path))
    assert len(names) == 6


def test_no_kernel_calls_one_of_another_subpackage():
    calls = set()
    for found in pkgutil.walk_packages(cuelag.__path__, "cuelag."):
        names = vars(import_module(found.name))
        for caller in (value.py_func for value in names.values() if is_jitted(value)):
            callees = [caller.__globals__.get(name) for name in caller.__code__.co_names]
            calls |= {
                (caller.__module__.split(".")[1], callee.py_func.__module__.split(".")[1])
                for callee in filter(is_jitted, callees)
            }
    assert ("clip", "clip") in calls
    assert {(caller, callee) for caller, callee in calls if caller != callee} == set()
