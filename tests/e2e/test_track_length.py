"""curvegp arc-length with its defaults, on tracks and impedance sweeps."""

import json
import shlex

import numpy as np
import pytest

from tests.random_curves import write_observations
from tests.tracks import TRACKS, Track

FREQUENCIES = np.logspace(4, -2, 49)


@pytest.fixture
def measure(curvegp):
    def run(file, *flags, stdin=""):
        outcome = curvegp("arc-length", "--json", "--observations", file, *flags, stdin=stdin)
        return json.loads(outcome.stdout)

    return run


def assert_holds(answer, length, tolerance):
    lower, _, upper = (quantile["length"] for quantile in answer["quantiles"])
    assert lower < length < upper
    assert answer["mean"] == pytest.approx(length, rel=tolerance)


def as_table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in np.column_stack(columns))])


def semicircle(diameter):
    """A resistor beside a capacitor, and the length of the arc that the sweep covers."""
    turns = 2 * np.pi * FREQUENCIES * 0.02
    return 10 + diameter / (1 + 1j * turns), diameter * np.ptp(np.arctan(turns))


def test_the_reference_drive_is_measured_here_and_on_a_server(measure, shared, serve, tmp_path):
    file = shared / "reference" / "stop_and_go.csv"
    answer = measure(file, "--path")
    assert_holds(answer, 14_760, 0.03)
    assert measure(file, "--path", "--server", serve(tmp_path).address) == answer


@pytest.mark.parametrize(
    "name",
    [
        "Drive, jitter in stops",
        "Drive, one fix repeated in stops",
        "Drive, parked for hours",
        "Deliveries, turning in each stop",
        "Drive, 60 s outages and stops",
        "Walk, jitter in stops",
        "Walk, drifting errors",
        "Walk, drive and stop",
    ],
)
def test_a_simulated_track_has_its_true_length(measure, tmp_path, name):
    times, fixes, length = TRACKS[name].simulate(1)
    assert_holds(measure(write_observations(tmp_path, times, fixes), "--path"), length, 0.03)


@pytest.mark.parametrize("seed", range(4))
def test_a_pause_is_found_after_a_slow_approach(measure, tmp_path, seed):
    track = Track(((100, 23), (150, 0)), step=2, noise=0.3, ramp=5, bend=900, in_stops="pause")
    times, fixes, length = track.simulate(seed)
    assert_holds(measure(write_observations(tmp_path, times, fixes), "--path"), length, 0.01)


def test_the_printed_model_repeats_the_mean(curvegp, measure, tmp_path):
    file = write_observations(tmp_path, *TRACKS["Drive, no fixes in stops"].simulate(0)[:2])
    lines = curvegp("arc-length", "--path", "--observations", file).stdout.splitlines()
    again = measure(file, "--path", *shlex.split(lines[-1])[1:])
    assert not again["fitted"]
    assert again["mean"] == float(lines[0].split()[1])


def test_degrees_are_measured_in_metres_on_the_ellipsoid(measure):
    times = np.random.default_rng(0).permutation(50)
    # WGS 84 has 55,800 m in a degree of the 60th parallel, and 10,001,966 m from equator to pole.
    east = as_table("time,lat,lon", times, np.full(50, 60), (179.5 + times / 49 + 180) % 360 - 180)
    assert measure("-", stdin=east)["mean"] == pytest.approx(55_800, rel=1e-4)
    north = as_table("t,Longitude,Latitude", times, np.full(50, 7), 90 * times / 49)
    assert measure("-", stdin=north)["mean"] == pytest.approx(10_001_966, rel=1e-4)


@pytest.mark.parametrize(("header", "flags"), [("freq,re,im", ()), ("t,re,im", ("--path",))])
def test_a_sweep_in_hertz_has_the_length_of_its_semicircle(measure, header, flags):
    z, length = semicircle(100)
    noise = np.random.default_rng(0).normal(0, 0.1, (2, len(z)))
    table = as_table(header, FREQUENCIES, z.real + noise[0], z.imag + noise[1])
    assert_holds(measure("-", *flags, stdin=table), length, 0.02)


def test_each_sweep_of_a_wide_table_is_measured(curvegp, measure):
    sweeps = {"new": semicircle(100), "aged": semicircle(250)}
    rows = [["id", *(f"{part}@{f}" for part in ("re", "im") for f in FREQUENCIES)]]
    rows += [[name, *z.real, *z.imag] for name, (z, _) in sweeps.items()]
    rows[1][5] = ""
    table = "\n".join(",".join(map(str, row)) for row in rows)
    answers = measure("-", stdin=table)
    assert [answer["id"] for answer in answers] == list(sweeps)
    for answer, (_, length) in zip(answers, sweeps.values(), strict=True):
        assert_holds(answer, length, 0.02)
        assert (answer["start"], answer["end"]) == pytest.approx((-2, 4))
    assert "aged" in curvegp("arc-length", "--observations", "-", stdin=table).stdout


@pytest.mark.parametrize(
    "name", ["gamry/exampleDataGamry.DTA", "zview/Circuit1_EIS_1.z", "csv/exampleData.csv"]
)
def test_a_clean_instrument_file_is_as_long_as_its_polyline(measure, shared, name):
    answer = measure(shared / "files" / name)
    assert answer["mean"] == pytest.approx(answer["polyline_length"], rel=0.01)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("t,lat,lon\n0,120,7\n1,121,7\n", "not a position in degrees"),
        ("id,re@1,re@10,re@100\na,3,2,1\n", "no impedance sweep"),
        ("id,850,852,854\na,3,2,1\n", 'no column "t"'),
    ],
)
def test_other_files_are_refused_with_the_cause(curvegp, table, message):
    assert message in curvegp("arc-length", "--observations", "-", stdin=table, code=1).stderr
