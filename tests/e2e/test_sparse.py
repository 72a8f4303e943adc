"""Partial curves, `suggest` and `components`, through the command line and the server."""

import csv
import io
import json
import re

import numpy as np
import pytest

from tests import programs


def read(text):
    return list(csv.DictReader(io.StringIO(text)))


def write(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0].keys())
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def keeping(row, frequencies):
    """With the cells of all other frequencies empty."""
    return {
        name: cell if "@" not in name or float(name[3:]) in frequencies else ""
        for name, cell in row.items()
    }


def column(rows, name):
    return np.array([row[name] for row in rows], float)


@pytest.fixture(scope="module")
def model(curvegp, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "soh.cgp"
    table = curvegp("simulate", "battery", "--samples", 100).stdout
    flags = ("--target", "soh", "--model", "scores", "--preprocess", "scale")
    curvegp("train", "-", *flags, "-o", path, stdin=table)
    return path


@pytest.fixture(scope="module")
def gappy(curvegp):
    """Sweeps that each have every seventh frequency, from a start of their own."""
    rows = read(curvegp("simulate", "battery", "--samples", 40, "--seed", 2).stdout)
    frequencies = [float(name[3:]) for name in rows[0] if name.startswith("re@")]
    return [keeping(row, frequencies[i % 7 :: 7]) for i, row in enumerate(rows)]


@pytest.mark.parametrize("command", ["predict", "suggest"])
def test_the_server_answers_partial_samples_as_the_file_does(curvegp, serve, model, gappy, command):
    table = write(gappy[:3])
    local = curvegp(command, model, "-", stdin=table)
    remote = curvegp(command, "soh", "-", "--server", serve(model.parent).address, stdin=table)
    assert remote.stdout == local.stdout
    assert {row["id"] for row in local.rows()} == {"1", "2", "3"}


def test_components_agree_with_numpy(curvegp):
    table = curvegp("simulate", "nir", "--samples", 50).stdout
    functions, eigenvalues, scores = (
        curvegp("components", "-", "--components", 3, "--show", show, stdin=table).rows()
        for show in ("functions", "eigenvalues", "scores")
    )
    x = np.array([column(read(table), row["position"]) for row in functions]).T
    weights = np.r_[0.5, np.ones(x.shape[1] - 2), 0.5] / (x.shape[1] - 1)
    left, singular, right = np.linalg.svd((x - x.mean(axis=0)) * weights**0.5)

    assert column(functions, "mean") == pytest.approx(x.mean(axis=0))
    assert column(eigenvalues, "eigenvalue") == pytest.approx(singular[:3] ** 2 / 50)
    assert column(eigenvalues, "share") == pytest.approx(singular[:3] ** 2 / sum(singular**2))
    assert column(functions, "noise_variance")[0] == pytest.approx(sum(singular[3:] ** 2) / 50)
    assert np.outer(column(scores, "pc2"), column(functions, "pc2")) == pytest.approx(
        singular[1] * np.outer(left[:, 1], right[1] / weights**0.5)
    )


def test_the_server_finds_the_same_components(curvegp, serve, model, gappy):
    command = ("components", "-", "--curve", "im", "--show", "scores")
    local = curvegp(*command, stdin=write(gappy))
    remote = curvegp(*command, "--server", serve(model.parent).address, stdin=write(gappy))
    assert remote.stdout == local.stdout
    assert len(local.rows()) == len(gappy)


def test_the_documented_commands_run(tmp_path):
    text = (programs.ROOT / "docs/sparse.md").read_text().split("## Accuracy")[0]
    commands = f"PATH='{programs.BIN}':$PATH\n" + "".join(
        re.findall(r"```sh\n(.*?)```", text, re.S)
    )
    output = programs.run("bash", "-eo", "pipefail", "-c", commands, cwd=tmp_path).stdout
    for header in ("id,target,mean", "id,target,rank", "component,eigenvalue"):
        assert header in output


def test_tract_profiles_train_with_their_gaps(curvegp, shared):
    flags = ("--target", "pasat", "--group", "subject", "--model", "scores", "--preprocess", "raw")
    outcome = curvegp("evaluate", shared / "data/dti_fa.csv", *flags, "--folds", 3, "--json")
    assert "rows lack some points" in outcome.stderr
    assert json.loads(outcome.stdout)["targets"][0]["coverage"] > 0.9
