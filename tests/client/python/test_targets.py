"""Classifiers, and curves as targets."""

import numpy as np
import pandas as pd
import pytest

from tests import programs


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("targets")
    meat = pd.DataFrame(programs.curvegp("simulate", "nir", "--samples", 40).rows())
    fat = meat["fat"].astype(float)
    meat["grade"] = np.where(fat > 18, "fatty", "lean")
    long = pd.DataFrame({f"long@{t}": fat * np.cos(t / 500) for t in range(2000)})
    cells = programs.curvegp("simulate", "battery", "--samples", 40).stdout
    for name, table, flags in [
        ("grade", meat.to_csv(index=False), ["--target", "grade", "--classify"]),
        ("long", meat.join(long).to_csv(index=False), ["--target-curve", "long"]),
        ("im", cells, ["--target-curve", "im"]),
    ]:
        quick = ("--model", "scores", "--preprocess", "raw")
        programs.curvegp("train", "-", *flags, *quick, "-o", folder / f"{name}.cgp", stdin=table)
    return folder


@pytest.fixture(scope="module")
def address(models):
    with programs.serving(models) as server:
        yield server.address


def test_a_classifier_gives_labels_and_every_probability(client, meat, spectra, predict_locally):
    answer = client.predict("grade", spectra)
    expected = predict_locally("grade", meat)
    assert answer.label.tolist() == expected["label"].tolist()
    assert answer.probability.tolist() == expected["probability"].tolist()
    every = pd.DataFrame(answer.probabilities["grade"])
    assert every.idxmax(axis=1).tolist() == answer.label.tolist()
    assert every.sum(axis=1).tolist() == pytest.approx([1] * 7)
    assert answer.mean.shape == (7, 0)
    assert client.get_model("grade").classes == {"grade": ["fatty", "lean"]}


def test_a_curve_has_a_column_per_position(client, cells):
    answer = client.predict("im", cells.filter(like="re@").to_numpy())
    grid = client.get_model("im").grids["im"]
    assert answer.grids["im"].tolist() == grid.tolist()
    assert answer.mean.shape == answer.lower.shape == (7, len(grid))
    assert np.corrcoef(answer.mean.ravel(), cells[answer.targets].to_numpy().ravel())[0, 1] > 0.99


@pytest.mark.parametrize(("model", "table"), [("grade", "meat"), ("im", "cells")])
def test_frames_match_the_command_line(client, predict_locally, request, model, table):
    frame = request.getfixturevalue(table)
    expected = predict_locally(model, frame).drop(columns=["note", "outlier"])
    answer = client.predict_frame(model, frame).drop(columns=["note", "outlier"])
    pd.testing.assert_frame_equal(answer.reset_index(drop=True), expected, check_exact=True)


def test_a_batch_is_split_when_its_curves_would_not_fit_one_reply(client, spectra):
    answer = client.predict("long", np.tile(spectra, (300, 1)))
    assert answer.mean.shape == (2100, 2000)
    assert answer.mean[-7:].tolist() == answer.mean[:7].tolist()


def test_failed_samples_keep_the_shape_of_each_kind(client):
    labels = client.predict("grade", np.zeros((2, 3)), skip_bad=True)
    assert labels.label.tolist() == ["", ""]
    assert np.isnan(labels.probabilities["grade"]["lean"]).all()
    curves = client.predict("im", np.zeros((2, 3)), skip_bad=True)
    assert curves.mean.shape == (2, len(curves.grids["im"]))
