"""Numba's cache must never serve a kernel that was compiled against an older one."""

import pkgutil
from importlib import import_module

import numba
import pytest
from numba.extending import is_jitted

import cuelag
from cuelag.kernels import _fingerprint, kernel


def test_a_change_anywhere_in_a_subpackage_names_another_cache(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "caller.py").write_text("@kernel\ndef caller(): return callee()")
    names = set()
    for decorator in ("@kernel", "@in_place", "@inlined", "@intrinsic"):
        for value in (1, 2):
            (tmp_path / "inner" / "callee.py").write_text(f"{decorator}\ndef callee(): {value}")
            names.add(_fingerprint.__wrapped__(tmp_path))
    assert len(names) == 8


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
    assert {callee for caller, callee in calls if caller != callee} == {"hashing"}


def doubled(number):
    return 2 * number


doubled.__module__ = "cuelag.clip"

DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "a hole": lambda data: data[:-400] + bytes(200) + data[-200:] if len(data) > 400 else b"x",
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path, monkeypatch, files, damage):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert kernel(doubled)(2) == 4
    (file,) = tmp_path.rglob(files)
    file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        compiled = kernel(doubled)
        assert (compiled(3), compiled.stats.cache_hits.total()) == (6, hits)


def test_a_kernel_runs_when_its_cache_cannot_be_written(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    compiled = kernel(doubled)
    (folder,) = tmp_path.glob("*/*")
    folder.rmdir()
    folder.touch()
    assert compiled(2) == 4
