"""curvegp train, evaluate and inspect, as a user runs them."""

import csv
import json
import math
import os
import pty
import subprocess
import time

import pytest

from tests.programs import BIN

QUICK = ["--model", "scores", "--preprocess", "snv"]


@pytest.fixture
def table(curvegp, tmp_path):
    path = tmp_path / "meat.csv"
    path.write_text(curvegp("simulate", "nir", "--samples", 40).stdout)
    return path


@pytest.fixture
def model(curvegp, table, tmp_path):
    path = tmp_path / "fat.cgp"
    curvegp("train", table, "--target", "fat", "-o", path, *QUICK)
    return path


def test_inspect_says_what_was_read_and_chosen(curvegp, table, tmp_path):
    path = tmp_path / "two.cgp"
    flags = ["--target", "fat", "--target", "protein", "--covariate", "water"]
    flags += ["--range", "1000:900", "--exclude", "941:959", "--transform", "logit"]
    curvegp("train", *flags, table, "-o", path)
    described = json.loads(curvegp("inspect", path, "--json").stdout)
    assert described["covariates"] == ["water"]
    assert described["curves"][0]["used"] == [*range(900, 941, 2), *range(960, 1001, 2)]
    assert [target["name"] for target in described["targets"]] == ["fat", "protein"]
    for target in described["targets"]:
        assert target["transform"] == "logit"
        assert sum(tried["weight"] for tried in target["candidates"]) == pytest.approx(1)
        assert len({tried["family"] for tried in target["candidates"]}) > 1
        for tried in target["candidates"]:
            assert (tried["held_out_loss"] is None) == (tried["held_out_rmse"] is None)
            assert tried["weight"] == 0 or tried["held_out_loss"] is not None
    assert "40 rows that cross-fitting held out" in curvegp("inspect", path).stdout


@pytest.mark.parametrize(
    ("flags", "code", "cause"),
    [
        (["--target", "sugar"], 1, "sugar"),
        (["--target", "fat", "--group", "batch"], 1, "batch"),
        (["--target", "fat", "--range", "1:2"], 1, "runs from 850 to 1050"),
        (["--target", "fat", "--transform", "logit", "--bounds", "0:1"], 1, "between 0 and 1"),
        (["--target", "fat", "--range", "900"], 2, "LO:HI"),
        (["--target", "fat", "--kernel", "rbf"], 2, "is not one of se"),
        (["--target", "fat", "--preprocess", "msc"], 2, "is not one of raw"),
        (["--target", "fat", "--model", "pls"], 2, "pls"),
    ],
)
def test_a_failed_training_names_its_cause_and_keeps_the_old_model(
    curvegp, table, model, flags, code, cause
):
    before = model.read_bytes()
    assert cause in curvegp("train", table, "-o", model, *flags, code=code).stderr
    assert model.read_bytes() == before


def test_the_data_are_never_overwritten(curvegp, table):
    for command, flag in [("train", "-o"), ("evaluate", "--predictions")]:
        failed = curvegp(command, table, "--target", "fat", flag, table, code=1)
        assert "one of the inputs" in failed.stderr


def test_killing_training_at_any_moment_leaves_a_whole_model(curvegp, table, model):
    old = model.read_bytes()
    command = [BIN / "curvegp", "train", table, "--target", "water", "-o", model, *QUICK]
    start = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.monotonic() - start
    new = model.read_bytes()
    for moment in range(40):
        model.write_bytes(old)
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            time.sleep(seconds * moment / 32)
            process.kill()
        assert model.read_bytes() in (old, new)


def test_progress_is_drawn_on_a_terminal_only(curvegp, table, model):
    arguments = ["train", table, "--target", "fat", "-o", model, *QUICK]
    assert "\r" not in curvegp(*arguments).stderr
    screen, terminal = pty.openpty()
    subprocess.run([BIN / "curvegp", *arguments], stderr=terminal, check=True)
    assert b"#] 100%" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_evaluate_reports_what_its_predictions_show(curvegp, table, tmp_path):
    path = tmp_path / "held-out.csv"
    flags = ["--target", "fat", "--folds", 4, "--predictions", path, *QUICK]
    report = json.loads(curvegp("evaluate", table, *flags, "--json").stdout)
    with path.open() as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows] == [str(number) for number in range(1, 41)]
    errors = [float(row["mean"]) - float(row["reference"]) for row in rows]
    (fat,) = report["targets"]
    assert report["folds"] == len({row["fold"] for row in rows}) == 4
    assert fat["rmse"] == pytest.approx(math.sqrt(sum(error**2 for error in errors) / 40))
    assert fat["bias"] == pytest.approx(sum(errors) / 40)
    assert fat["rmse"] < fat["baseline"]["rmse"] / 5
    assert "mean baseline" in curvegp("evaluate", table, *flags).stdout


def test_evaluate_on_a_test_file_matches_train_and_predict(curvegp, table, model, tmp_path):
    test, path = tmp_path / "test.csv", tmp_path / "tested.csv"
    test.write_text(curvegp("simulate", "nir", "--samples", 9, "--seed", 1).stdout)
    curvegp("evaluate", table, "--target", "fat", "--test", test, "--predictions", path, *QUICK)
    with path.open() as file:
        evaluated = [row["upper"] for row in csv.DictReader(file)]
    assert evaluated == [row["upper"] for row in curvegp("predict", model, test).rows()]
