"""The main job on public data: train, serve, and predict samples that were held back."""

import csv
import math

import pytest

pytestmark = pytest.mark.parametrize("family", ["ind", "fam", "fgam"])


@pytest.fixture
def held_out_rmse(curvegp, serve, shared, tmp_path, family):
    """Also checks that the server and the command line agree to the last digit."""

    def measure(name, target, trains, *flags):
        with (shared / "data" / name).open() as file:
            rows = list(csv.DictReader(file))
        train, test, model = (tmp_path / name for name in ("train.csv", "test.csv", "m.cgp"))
        for path, wanted in ((train, True), (test, False)):
            with path.open("w") as file:
                writer = csv.DictWriter(file, rows[0].keys())
                writer.writeheader()
                writer.writerows(row for row in rows if trains(row) == wanted)

        curvegp("train", train, "--target", target, "--model", family, *flags, "-o", model)
        remote = curvegp("predict", "m", test, "--server", serve(tmp_path).address)
        assert remote.stdout == curvegp("predict", model, test).stdout

        truth = [float(row[target]) for row in rows if not trains(row)]
        means = [float(row["mean"]) for row in remote.rows()]
        return math.dist(truth, means) / math.sqrt(len(truth))

    return measure


def test_predicts_the_fat_in_meat(held_out_rmse):
    assert held_out_rmse("tecator.csv", "fat", lambda row: int(row["id"]) <= 172) < 2.0


def test_predicts_the_fat_in_dough_from_700_points_and_40_samples(held_out_rmse):
    # Half the error of predicting the mean.
    assert held_out_rmse("biscuit.csv", "fat", lambda row: int(row["id"]) <= 40) < 1.0


def test_predicts_the_health_of_new_cells_from_two_curves(held_out_rmse):
    def trains(row):
        return int(row["cell"]) % 4 != 0

    # Half the error of predicting the mean.
    assert held_out_rmse("warwick_eis.csv", "soh_pct", trains, "--group", "cell") < 3.8
