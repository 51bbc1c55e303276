"""The machine code's cache costs a user nothing but time, whatever becomes of it, and a wait is explained."""

import errno
import sys
from types import ModuleType

import numba
import pytest

from referee import compiled, progress
from referee.compiled import COMPILING, NOT_KEPT

KERNELS = """
from referee.compiled import compiled
from helpers import ADDED, scaled

@compiled
def first(x: int) -> int:
    return scaled(x) + ADDED

@compiled
def second(x: int) -> int:
    return x
"""
HELPERS = """
from referee.compiled import inlined
ADDED = {added}

@inlined
def scaled(x):
    return {times} * x
"""


class Heard(progress.Listener, list):
    note = warn = list.append


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Imports the kernels as a new process would. Gives what `first` makes of 10, and what the user hears."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "kernels.py").write_text(KERNELS)

    def load(name):
        monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
        exec(compile((path := tmp_path / f"{name}.py").read_text(), path, "exec"), vars(module))
        return module

    def run(times=2, added=1):
        (tmp_path / "helpers.py").write_text(HELPERS.format(times=times, added=added))
        for name, empty in {"_kernels": [], "_helpers": [], "_machine_code": {}}.items():
            monkeypatch.setattr(compiled, name, empty)
        monkeypatch.setattr(progress, "_process_listener", heard := Heard())
        load("helpers")
        return load("kernels").first(10), heard

    return run


def test_the_wait_is_explained_once_and_only_when_there_is_one(run):
    assert run() == (21, [COMPILING])
    assert run() == (21, [])


def test_an_upgrade_that_changes_only_a_helper_or_a_constant_in_another_file_takes_effect(run):
    assert [run()[0], run(times=30)[0], run(added=500)[0]] == [21, 301, 520]


@pytest.mark.parametrize(("ending", "bytes_left"), [("nbi", 0), ("nbc", 100)])
def test_a_cache_that_a_power_cut_left_short_is_made_again(run, tmp_path, ending, bytes_left):
    run()
    for path in tmp_path.glob(f"__pycache__/*.{ending}"):
        path.write_bytes(path.read_bytes()[:bytes_left])
    assert run() == (21, [COMPILING])
    assert run() == (21, [])


def test_it_runs_where_no_folder_can_be_written_to(run, tmp_path, monkeypatch):
    (blocked := tmp_path / "__pycache__").touch()
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(blocked))
    assert run() == (21, [NOT_KEPT, COMPILING])


def test_it_runs_on_a_full_disk(run, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("numba.core.caching.IndexDataCacheFile.save", fail)
    assert run() == (21, [COMPILING, NOT_KEPT])
