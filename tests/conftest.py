"""Fixtures for every Python test. tests/programs.py runs the binaries."""

import contextlib
import shutil

import pytest

from tests import programs


@pytest.fixture(scope="session")
def curvegp():
    """curvegp(*arguments, code=0, stdin="", cwd=None) gives code, stdout, stderr and rows()."""
    return programs.curvegp


@pytest.fixture
def serve():
    """serve(models, *flags) gives a server's address, process and log(). It stops with the test."""
    with contextlib.ExitStack() as stack:
        yield lambda models, *flags: stack.enter_context(programs.serving(models, *flags))


@pytest.fixture(scope="session")
def shared():
    """The folder of real data. Skips the test where it is absent."""
    if not programs.SHARED.is_dir():
        pytest.skip("needs the real data in ../shared")
    return programs.SHARED


@pytest.fixture(scope="session")
def tool():
    """tool(name) gives an optional program's path. Skips the test where it is absent."""
    return lambda name: shutil.which(name) or pytest.skip(f"needs {name} on the PATH")
