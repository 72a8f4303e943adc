"""curvegp coupled."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from tests import programs

WHERE = ("--longitude", "longitude", "--latitude", "latitude")


def frame(outcome):
    return pd.read_csv(io.StringIO(outcome.stdout), float_precision="round_trip")


def curve(stations, name):
    return [column for column in stations if column.startswith(f"{name}@")]


@pytest.fixture
def stations(curvegp):
    return frame(curvegp("simulate", "weather", "--samples", 12))


@pytest.fixture
def coupled(curvegp):
    return lambda table, *flags, code=0: curvegp(
        "coupled", "-", *flags, stdin=table.to_csv(index=False), code=code
    )


def test_patterns_follow_their_definition(coupled, stations):
    q1, q2 = (np.cov(stations[curve(stations, name)]) for name in ("temp", "humidity"))
    values, vectors = np.linalg.eigh(q1)
    root = vectors * values**0.5 @ vectors.T
    ratios, u = np.linalg.eigh(np.linalg.solve(root, np.linalg.solve(root, q2).T))

    found = frame(coupled(stations, "--patterns", 12))
    weights = found.pivot(index="id", columns="variance_ratio", values="weight")
    assert weights.columns.to_numpy() == pytest.approx(ratios, rel=1e-8)
    assert abs(weights.to_numpy()) == pytest.approx(abs(root @ u), abs=1e-7)


def test_the_nearest_site_is_by_great_circle_wherever_the_date_line_falls(coupled, stations):
    east, north = np.radians(stations[["longitude", "latitude"]].to_numpy().T)[:, :, None]
    closeness = np.sin(north) * np.sin(north.T) + np.cos(north) * np.cos(north.T) * np.cos(
        east - east.T
    )
    np.fill_diagonal(closeness, -1)
    temp = stations[curve(stations, "temp")].to_numpy()
    scores = frame(coupled(stations, *WHERE, "--validate"))
    assert scores.rmse[0] == pytest.approx(np.mean((temp - temp[closeness.argmax(1)]) ** 2) ** 0.5)

    moved = stations.assign(longitude=(stations.longitude + 350) % 360 - 180)
    again = frame(coupled(moved, *WHERE, "--validate"))
    assert again.rmse.to_numpy() == pytest.approx(scores.rmse, rel=1e-3)


def test_exactly_the_missing_cells_are_predicted(coupled, stations):
    stations.loc[0, "temp@7"] = np.nan
    stations.loc[1, curve(stations, "humidity")] = np.nan
    stations.loc[2, curve(stations, "temp") + curve(stations, "humidity")] = np.nan
    stations["temp@50"] = np.nan
    answer = frame(coupled(stations, *WHERE, "--predict"))

    cells = stations.set_index("id").isna().stack()
    predicted = zip(answer.id, answer.curve + "@" + answer.t.astype(str), strict=True)
    assert sorted(predicted) == sorted(cells[cells].index)
    methods = answer.groupby(["id", "curve"]).method.first()
    assert list(methods[:5]) == ["dynamics", "coupled", "dynamics", "curves", "curves"]


@pytest.mark.parametrize("task", [(), ("--smooth", "--forecast", 3), ("--validate", "--folds", 2)])
def test_a_server_gives_the_same_answer(coupled, stations, serve, tmp_path, task):
    there = coupled(stations, *WHERE, *task, "--server", serve(tmp_path).address)
    assert there.stdout == coupled(stations, *WHERE, *task).stdout


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda s: s.head(4), (), "4 sites have both curves"),
        (lambda s: s.drop(columns=curve(s, "temp")), (), "two different curves"),
        (lambda s: s, ("--curve", "temp", "--curve", "rain"), 'no site has curve "rain"'),
        (lambda s: s, ("--validate",), "where the sites are"),
        (lambda s: s, ("--forecast", 105), "from 1 to 104 steps"),
        (lambda s: s.rename(columns={"temp@9": "temp@9.5"}), ("--forecast", 1), "evenly spaced"),
        (lambda s: s.assign(latitude=s.altitude), WHERE, "are not degrees"),
        (lambda s: s.assign(latitude=np.nan), WHERE, 'row 2: "latitude" is empty'),
        (lambda s: s.assign(x=1), ("--coordinate", "x", "--validate"), "the same coordinates"),
        (lambda s: s, (*WHERE, "--validate", "--folds", 13), "from 2 to 12 folds"),
        (lambda s: pd.concat([s] * 167), (), "limit of 2000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(coupled, stations, change, flags, message):
    assert message in coupled(change(stations), *flags, code=1).stderr


def test_curves_at_new_sites_are_used_or_refused(coupled, stations, tmp_path):
    new = tmp_path / "new.csv"
    stations[:1].drop(columns=curve(stations, "temp")).to_csv(new, index=False)
    assert "it has curves" in coupled(stations[1:], *WHERE, "--sites", new, code=1).stderr
    answer = frame(coupled(stations[1:], new, *WHERE, "--predict"))
    assert set(zip(answer.curve, answer.method, strict=True)) == {("temp", "coupled")}


def test_a_site_far_outside_the_network_is_flagged(coupled, stations, serve, tmp_path):
    new, page = tmp_path / "new.csv", tmp_path / "page.html"
    new.write_text("id,longitude,latitude\nhut,10,49\nisland,-120,-40\n")
    flags = (*WHERE, "--sites", new, "--report", page)
    outcome = coupled(stations, *flags)
    answer = frame(outcome)
    assert list(answer.outlier) == list(answer.id == "island")
    assert list(answer.note.notna()) == list(answer.id == "island")
    assert "2 of 4 curves are extrapolations" in outcome.stderr
    assert "far outside the network" in page.read_text()
    assert coupled(stations, *flags, "--server", serve(tmp_path).address) == outcome


def test_the_documented_commands_run(tmp_path):
    text = (programs.ROOT / "docs/coupled.md").read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    outcome = programs.run("bash", "-ec", f"PATH='{programs.BIN}':$PATH\n{commands}", cwd=tmp_path)
    assert (pd.read_csv(tmp_path / "curves.csv", dtype=str).id == "hut").sum() == 2 * 104
    for _, scores in frame(outcome).groupby("curve"):
        assert scores.method[scores.rmse.idxmin()] == "coupled"


def test_coupling_beats_both_baselines_on_canadian_weather(curvegp, shared):
    outcome = curvegp("coupled", shared / "data/canadian_weather.csv", *WHERE, "--validate")
    for _, scores in frame(outcome).set_index("method").groupby("curve"):
        assert scores.rmse["coupled"] < scores.rmse["per-time"] < scores.rmse["nearest"]
        assert 0.9 < scores.coverage["coupled"] < 0.98
