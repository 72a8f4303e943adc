"""cmake --install, and another project that finds it. The scripts beside this go further."""

import re
import shutil

import pytest

from tests import programs


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved, so that no absolute path in it can work."""
    folder = tmp_path_factory.mktemp("installed")
    programs.run("cmake", "--install", programs.BIN.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def configure(prefix, tmp_path):
    source = shutil.copytree(programs.ROOT / "tests/install/consumer", tmp_path / "source")
    shutil.copy(programs.ROOT / "client/example/predict.cc", source)
    command = ("cmake", "-GNinja", "-S", source, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    return lambda *options, code=0: programs.run(*command, *options, code=code)


def test_another_project_trains_with_the_core_and_asks_with_the_client(configure, prefix, tmp_path):
    configure()
    programs.run("cmake", "--build", tmp_path)
    _, predicted, _, true = programs.run(tmp_path / "embed", cwd=tmp_path).stdout.split()
    assert float(predicted) == pytest.approx(float(true), abs=2)

    table = programs.run(prefix / "bin/curvegp", "simulate", "nir", "--samples", 1, "--seed", 2)
    values = " ".join(value for name, value in table.rows()[0].items() if name.isdigit())
    with programs.listening(prefix / "bin/curvegp-server", "--models", tmp_path) as server:
        answer = programs.run(tmp_path / "ask", server.address, "fat", stdin=values)
    assert answer.stdout.startswith(f"fat = {predicted},")


def test_installs_the_documented_headers_with_all_that_they_include_and_no_internals(prefix):
    core = prefix / "include/curvegp/core"
    headers = {str(path.relative_to(core)) for path in core.rglob("*.h")}
    documented = {"models/train.h", "models/model.h", "store/model_file.h", "gp/blas.h", "status.h"}
    assert headers >= documented | {"arc/arc_length.h", "coupled/kriging.h"}
    for header in headers:
        included = re.findall(r'#include "curvegp/core/(.*)"', (core / header).read_text())
        assert set(included) <= headers
    assert not [name for name in headers if name.startswith(("training/", "models/families/"))]


def test_the_client_alone_needs_neither_eigen_nor_blas(configure, tmp_path):
    configure("-DCOMPONENTS=client")
    found = (tmp_path / "CMakeCache.txt").read_text().lower()
    assert "grpc_dir" in found
    assert "eigen3" not in found
    assert "openblas" not in found


def test_an_unknown_component_is_named(configure):
    assert '"server"' in configure("-DCOMPONENTS=server", code=1).stderr
