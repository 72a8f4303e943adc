"""What commands do about threads, memory and places that cannot be written."""

import os
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.programs import BIN, ROOT

MEBIBYTE = 1 << 20
STORED_MODEL = ROOT / "tests/fixtures/format1/scores.cgp"


@pytest.fixture(scope="module")
def wide_table(tmp_path_factory):
    """Forty noisy spectra with as many points as a model takes."""
    random = np.random.default_rng(0)
    grid = np.arange(50_000)
    heights = random.uniform(0.5, 1.5, (40, 3))
    curves = heights @ np.exp(-(((grid - np.c_[[12_000, 13_000, 29_000]]) / 900) ** 2))
    rows = np.c_[heights.sum(axis=1), curves + random.normal(0, 0.05, curves.shape)]
    path = tmp_path_factory.mktemp("wide") / "wide.csv"
    np.savetxt(path, rows, "%.5f", ",", header=",".join(["y", *map(str, grid)]), comments="")
    return path


def training(table, *flags):
    return [BIN / "curvegp", "train", table, "--target", "y", "-o", f"{table}.cgp", *flags]


def test_a_few_very_long_curves_train_in_bounded_memory(wide_table):
    with subprocess.Popen(training(wide_table, "--threads", "2")) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    assert usage.ru_maxrss * 1024 < 1000 * MEBIBYTE


def test_running_out_of_memory_is_an_error_and_not_an_abort(curvegp, tmp_path):
    table = tmp_path / "many.csv"
    table.write_text(curvegp("simulate", "nir", "--samples", 9000).stdout.replace("fat", "y", 1))
    # Each of the exact solver's matrices takes 618 MiB.
    done = subprocess.run(
        training(table, "--solver", "exact", "--model", "length", "--preprocess", "raw"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1200 * MEBIBYTE,) * 2),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 1
    assert "not enough memory" in done.stderr


@pytest.mark.parametrize("limit", [[], ["--threads", "1"]], ids=["affinity", "flag"])
def test_training_keeps_to_one_thread_when_it_is_given_one(curvegp, tmp_path, limit):
    table = tmp_path / "meat.csv"
    table.write_text(curvegp("simulate", "nir", "--samples", 150).stdout.replace("fat", "y", 1))
    pinned = [] if limit else ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    # OpenBLAS would start threads of its own before the program can end them.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    threads = set()
    with subprocess.Popen([*pinned, *training(table, *limit)], env=environment) as process:
        while process.poll() is None:
            threads.update(Path(f"/proc/{process.pid}/task").iterdir())
    assert process.returncode == 0
    assert len(threads) == 1


@pytest.mark.parametrize(
    "command",
    [["inspect", STORED_MODEL, "--json"], ["inspect", STORED_MODEL], ["simulate", "nir"]],
    ids=["json", "text", "table"],
)
def test_a_full_disk_is_an_error_and_not_an_abort(command):
    with open("/dev/full", "w") as full:
        done = subprocess.run([BIN / "curvegp", *command], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert b"could not be written" in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        ["train", "absent.csv", "--target", "y", "-o"],
        ["evaluate", "absent.csv", "--target", "y", "--predictions"],
        ["report", "absent.cgp", "-o"],
        ["coupled", "absent.csv", "--coordinate", "x", "--report"],
    ],
    ids=lambda command: command[0],
)
def test_an_output_that_cannot_be_written_is_named_before_any_input_is_read(
    curvegp, tmp_path, command
):
    # Not even root can make a file in /proc.
    for output in (tmp_path, tmp_path / "no" / "folder", "/proc/result"):
        message = curvegp(*command, output, code=1, cwd=tmp_path).stderr
        assert str(output) in message
        assert "absent" not in message
    assert "absent" in curvegp(*command, "fine", code=1, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []
