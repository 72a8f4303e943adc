"""`curvegp check`, and what `train` and `evaluate` say about trust."""

import json
import random

import pytest


@pytest.fixture(scope="module")
def simulated(curvegp):
    """simulated(kind, samples) gives a table as a list of rows, the header first."""
    return lambda kind, samples, seed=1: [
        line.split(",")
        for line in curvegp("simulate", kind, "--samples", samples, "--seed", seed).stdout.split()
    ]


def text(table):
    return "".join(",".join(row) + "\n" for row in table)


def scale(table, row, prefix, factor):
    for column, name in enumerate(table[0]):
        if name.startswith(prefix):
            table[row][column] = str(factor * float(table[row][column]))


def faults(outcome):
    return {row["id"]: row["note"] for row in outcome.rows() if row["outlier"] == "1"}


def test_check_tests_a_single_sweep_against_physics(curvegp, simulated):
    table = simulated("battery", 1)
    sound = curvegp("check", "-", stdin=text(table))
    assert sound.rows() == [{"id": "1", "outlier": "0", "note": ""}]
    assert "only physics was checked" in sound.stderr
    scale(table, 1, "im@", -1)
    table[1][10] = ""
    assert "wrong sign" in faults(curvegp("check", "-", stdin=text(table)))["1"]


def test_check_finds_a_short_and_a_wrong_unit_among_sweeps(curvegp, simulated):
    table = simulated("battery", 60)
    scale(table, 5, ("re@", "im@"), 0)
    scale(table, 40, ("re@", "im@"), 1000)
    found = faults(curvegp("check", "-", stdin=text(table)))
    assert found.keys() == {"5", "40"}
    assert "short circuit" in found["5"]
    assert "wrong unit" in found["40"]


def test_check_finds_odd_blank_and_unreadable_spectra(curvegp, simulated):
    table = simulated("nir", 80, seed=2)
    scale(table, 3, ("8", "9", "10"), 10)
    table[20][50] = str(float(table[20][50]) + 0.02)
    table[30][30] = "oops"
    table[40][-101:] = [""] * 101
    outcome = curvegp("check", "-", stdin=text(table))
    found = faults(outcome)
    assert found.keys() == {"3", "20", "30", "40"}
    assert "check its unit" in found["3"]
    assert "spike" in found["20"]
    assert "oops" in found["30"]
    assert "4 of 80 samples" in outcome.stderr
    spike = float(table[0][50])
    without = curvegp("check", "-", "--exclude", f"{spike - 1}:{spike + 1}", stdin=text(table))
    assert "20" not in faults(without)


def test_check_refuses_too_few_spectra_to_compare(curvegp, simulated):
    assert "10 or more" in curvegp("check", "-", stdin=text(simulated("nir", 3)), code=1).stderr


def test_evaluate_shows_a_failed_transfer(curvegp, simulated, tmp_path):
    other = simulated("nir", 40, seed=2)
    for row in range(1, len(other)):
        scale(other, row, "9", 1.02)
    (tmp_path / "other.csv").write_text(text(other))
    flags = ["--target", "fat", "--model", "scores", "--test", tmp_path / "other.csv", "--json"]
    printed = curvegp("evaluate", "-", *flags, stdin=text(simulated("nir", 60))).stdout
    (fat,) = json.loads(printed)["targets"]
    assert fat["flagged"] == pytest.approx(1)
    assert fat["width"] > 0
    assert fat["baseline"]["flagged"] == 0


def test_train_states_how_well_it_knows_its_error(curvegp, simulated, tmp_path):
    table = simulated("nir", 60)
    engine = random.Random(1)
    for row in table:
        row.insert(1, "noise" if row is table[0] else str(engine.gauss(0, 1)))
    model = tmp_path / "model.cgp"
    flags = ["--target", "fat", "--target", "noise", "--bounds", "-inf:inf", "-o", model]
    said = curvegp("train", "-", *flags, stdin=text(table)).stderr
    assert 'the model of "noise" is no better than always giving the mean' in said
    fat, noise = json.loads(curvegp("inspect", model, "--json").stdout)["targets"]
    assert fat["held_out_range"]["low"] < fat["held_out_rmse"] < fat["held_out_range"]["high"]
    assert fat["held_out_range"]["beats_baseline"]
    assert not noise["held_out_range"]["beats_baseline"]


def test_train_groups_scans_by_a_column_that_names_the_specimens(curvegp, simulated, tmp_path):
    table = simulated("battery", 60)
    table[0][table[0].index("cell")] = "Cell ID"

    def train(*flags):
        model = tmp_path / "model.cgp"
        common = ["--target", "soh", "--model", "scores", "-o", model]
        return curvegp("train", "-", *common, *flags, stdin=text(table)).stderr, model.read_bytes()

    said, unasked = train()
    assert 'the same "cell id"' in said
    assert unasked == train("--group", "Cell ID")[1]
    assert unasked != train("--group", "id")[1]
