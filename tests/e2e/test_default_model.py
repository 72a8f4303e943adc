"""The accuracy gate: what `curvegp` learns with no flag but the target and the group.

Every simulation has a known noise level or best possible error rate, which the bounds are stated
against. The bounds on real data are the errors of tuned peers on the same folds.
"""

import csv
import json

import numpy as np
import pytest

GRID = np.arange(1000, 1400, 5)
PEAKS = np.exp(-(((GRID - np.c_[[1080, 1130, 1250, 1310]]) / 35) ** 2))
NOISE = 0.05
TEST_ROWS = 1000


def spectra(random, amounts):
    """Overlapping peaks on a sloping baseline, with a little instrument noise."""
    offset, slope = random.normal(0, 0.3, (2, len(amounts), 1))
    baseline = offset + slope * np.linspace(-1, 1, GRID.size)
    return (3 + amounts) @ PEAKS + baseline + random.normal(0, 0.002, baseline.shape)


def linear(amounts):
    return amounts @ [1, -0.5, 0.3, 0]


def curved(amounts):
    return np.sin(1.5 * amounts[:, 0]) + 0.5 * amounts[:, 1] * amounts[:, 2]


def draw(random, rows, response):
    amounts = random.uniform(-1.5, 1.5, (rows, len(PEAKS)))
    return {"x": spectra(random, amounts), "y": response(amounts) + random.normal(0, NOISE, rows)}


def draw_specimens(random, specimens, scans):
    """Each specimen has one reference value, and a trace of its own in all its scans."""
    group = np.repeat(np.arange(specimens), scans)
    table = draw(random, specimens, linear)
    traces = random.normal(0, 0.01, table["x"].shape)
    x = (table["x"] + traces)[group] + random.normal(0, 0.002, (group.size, GRID.size))
    return {"x": x, "y": table["y"][group], "specimen": group}


@pytest.fixture
def evaluate(curvegp, tmp_path):
    """evaluate(training, test, *flags) gives the measures of `curvegp evaluate --test`."""

    def write(name, table):
        named = [key for key in table if key != "x"]
        with (tmp_path / name).open("w") as file:
            writer = csv.writer(file)
            writer.writerow([*named, *GRID])
            for row, curve in enumerate(table["x"]):
                writer.writerow([*(table[key][row] for key in named), *curve])
        return tmp_path / name

    def measure(training, test, *flags):
        files = (write("training.csv", training), "--test", write("test.csv", test))
        report = curvegp("evaluate", *files, "--target", "y", "--json", *flags)
        return json.loads(report.stdout)["targets"][0]

    return measure


def average(trial):
    """The mean of each measure over five seeds, since one training set may be unlucky."""
    runs = [trial(np.random.default_rng(seed)) for seed in range(5)]
    numbers = [key for key, value in runs[0].items() if isinstance(value, int | float)]
    return {key: np.mean([run[key] for run in runs]) for key in numbers}


@pytest.mark.parametrize(
    ("response", "rows", "times_the_noise"),
    [(linear, 100, 1.1), (curved, 150, 1.6), (linear, 15, 1.7)],
    ids=["linear", "curved", "few rows"],
)
def test_comes_close_to_the_noise_with_intervals_that_hold(
    evaluate, response, rows, times_the_noise
):
    measures = average(
        lambda random: evaluate(draw(random, rows, response), draw(random, TEST_ROWS, response))
    )
    assert measures["rmse"] < times_the_noise * NOISE
    assert 0.92 < measures["coverage"] < 0.99


def test_repeated_scans_do_not_pass_for_evidence_about_new_specimens(evaluate):
    def trial(random):
        training, test = draw_specimens(random, 25, 5), draw_specimens(random, TEST_ROWS, 1)
        return evaluate(training, test, "--group", "specimen")

    measures = average(trial)
    assert measures["rmse"] < 1.4 * NOISE
    assert 0.92 < measures["coverage"] < 0.99


def test_wrong_reference_values_spoil_neither_the_fit_nor_the_intervals(evaluate):
    def trial(random):
        training = draw(random, 100, linear)
        training["y"][[3, 30, 50, 70, 90]] += [1, -2, 1.5, 20, -999]
        return evaluate(training, draw(random, TEST_ROWS, linear))

    measures = average(trial)
    assert measures["rmse"] < 1.15 * NOISE
    assert 0.92 < measures["coverage"] < 0.99


@pytest.mark.parametrize(
    ("response", "most_wrong"), [(linear, 0.07), (curved, 0.16)], ids=["linear", "curved"]
)
def test_grades_into_three_classes_with_honest_probabilities(evaluate, response, most_wrong):
    def graded(table):
        return table | {
            "y": np.array(["low", "fair", "high"])[np.digitize(table["y"], [-0.5, 0.5])]
        }

    def trial(random):
        tables = (graded(draw(random, rows, response)) for rows in (150, TEST_ROWS))
        return evaluate(*tables, "--classify")

    measures = average(trial)
    assert measures["error_rate"] < most_wrong
    assert measures["confidence"] == pytest.approx(1 - measures["error_rate"], abs=0.03)


@pytest.mark.parametrize(
    ("table", "flags", "best_peer"),
    [
        ("tecator.csv", ["--target", "fat"], 0.4811),
        ("wheat.csv", ["--target", "moisture"], 0.2025),
        ("perugia_eis.csv", ["--target", "soc_pct", "--group", "cell"], 10.51),
    ],
    ids=["meat", "wheat", "batteries"],
)
def test_matches_the_best_peer_on_real_data(curvegp, shared, table, flags, best_peer):
    report = curvegp("evaluate", shared / "data" / table, *flags, "--json")
    (measures,) = json.loads(report.stdout)["targets"]
    assert measures["rmse"] < 1.03 * best_peer
    assert measures["coverage"] == pytest.approx(0.95, abs=0.04)
