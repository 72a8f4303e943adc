import json
import time
from pathlib import Path

import numpy as np
import pytest

from tests.random_curves import RandomCurve, matrix_flag, write_observations

PRIOR = ("--kernel", "se", "--variance", 1, "--lengthscale", 1, "--from", 0, "--to", 2)


@pytest.fixture
def arc_length(curvegp):
    return lambda *flags: json.loads(curvegp("arc-length", "--json", *flags).stdout)


def reference_flags(case, folder):
    flags = ["--from", case["interval"][0], "--to", case["interval"][1]]
    for name, value in case["kernel"].items():
        flags += ["--kernel" if name == "kind" else f"--{name}", value]
    if case["curve"] == "path":
        flags += ["--path", "--coregion", matrix_flag(case["coregion"])]
    if "t" in case:
        flags += ["--observations", write_observations(folder, case["t"], case["y"])]
        flags += ["--noise-variance", case["noise_variance"]]
    return [*flags, "--quantiles", ",".join(case["sampled_quantiles"])]


def test_every_reference_case_agrees_through_the_server(arc_length, serve, shared, tmp_path):
    server = serve(tmp_path)
    for case in json.loads((shared / "reference" / "arc_length.json").read_text()):
        answer = arc_length(*reference_flags(case, tmp_path), "--server", server.address)
        assert answer["mean"] == pytest.approx(case["mean"], abs=2e-7), case["name"]
        assert answer["variance"] == pytest.approx(case["variance"], rel=1e-5), case["name"]
        quantiles = [quantile["length"] for quantile in answer["quantiles"]]
        assert quantiles == pytest.approx(list(case["sampled_quantiles"].values()), rel=0.01)


@pytest.mark.parametrize("seed", range(12))
def test_a_random_curve_agrees_with_sampling(arc_length, tmp_path, seed):
    random = np.random.default_rng(seed)
    outputs, count = 1 + seed % 3, random.integers(0, 8)
    root = random.normal(size=(outputs, outputs))
    curve = RandomCurve(
        kernel=["se", "matern32", "matern52", "rq"][seed % 4],
        lengthscale=random.uniform(0.4, 2),
        end=2,
        coregion=root @ root.T,
        path=random.random() < 0.6,
        noise_variance=10 ** random.uniform(-3, 0),
        times=random.uniform(-0.5, 2.5, count),
        values=random.normal(size=(count, outputs)) @ root.T / 2,
    )
    lengths = curve.sample_lengths(20_000, 150, random)
    threshold = np.quantile(lengths, 0.9)
    answer = arc_length(*curve.flags(tmp_path), "--exceed", threshold)

    def four_standard_errors(values):
        return pytest.approx(values.mean(), abs=4 * values.std() / len(values) ** 0.5)

    assert answer["mean"] == four_standard_errors(lengths)
    assert answer["variance"] == four_standard_errors((lengths - lengths.mean()) ** 2)
    assert answer["exceedances"][0]["probability"] == four_standard_errors(lengths > threshold)


def test_the_server_gives_the_local_answer_to_every_question(arc_length, serve, tmp_path):
    times = np.linspace(0, 3, 15)
    noise = np.random.default_rng(0).normal(0, 0.03, (15, 2))
    file = write_observations(tmp_path, times, np.c_[np.cos(times), np.sin(times)] + noise)
    flags = ["--kernel", "se", "--path", "--observations", file, "--exceed", 3, "--energy"]
    flags += ["--cumulative", "1,2", "--density-time", 1, "--density-speeds", "0.9,1"]
    local = arc_length(*flags)
    assert local["fitted"]
    assert local["mean"] == pytest.approx(3, abs=0.15)
    assert local["energy"]["mean"] == pytest.approx(3, abs=0.3)
    assert [len(local[name]) for name in ("quantiles", "cumulative", "densities")] == [3, 2, 2]
    assert arc_length(*flags, "--server", serve(tmp_path).address) == local


def test_nakagami_is_exact_only_for_an_isotropic_prior(arc_length):
    def ratio(matrix):
        flags = (*PRIOR, "--path", "--coregion", matrix)
        return arc_length(*flags, "--method", "nakagami")["mean"] / arc_length(*flags)["mean"]

    assert ratio("2,0;0,2") == pytest.approx(1, abs=2e-8)
    assert 0.97 < ratio("2,0.9;0.9,1") < 0.99


def test_a_track_saved_by_a_spreadsheet_reads_like_a_clean_one(arc_length, tmp_path):
    (tmp_path / "clean.csv").write_text("t,y1,y2\n0,0,1\n1,0.5,2\n2,1.5,2.5\n")
    (tmp_path / "saved.csv").write_text(
        "Morning walk\r\nTime (s);X (m);Y (m);Note\r\n2;1,5;2,5;\r\n\r\n0;0;1;start\r\n"
        "0,5;;;no fix\r\n1;0,5;2;\r\n"
    )
    flags = (*PRIOR, "--path", "--coregion", "1,0;0,1", "--noise-variance", 0.1, "--observations")
    assert arc_length(*flags, tmp_path / "saved.csv") == arc_length(*flags, tmp_path / "clean.csv")


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        (("--kernel", "matern12", *PRIOR[2:]), 1, "no finite length"),
        (("--kernel", "se + rq", *PRIOR[2:]), 1, "such as se(variance=2)"),
        ((*PRIOR, "--alpha", 2), 1, "the se kernel has no alpha"),
        ((*PRIOR, "--coregion", "1,0;0"), 1, "must be square"),
        ((*PRIOR, "--coregion", "1,o;0,1"), 2, '"o" is not a number'),
        ((*PRIOR, "--quantiles", 95), 1, "between 0 and 1"),
        ((*PRIOR, "--cumulative", 3), 1, "in the interval from 0 to 2"),
        (PRIOR[:6], 1, "needs both its ends"),
    ],
)
def test_bad_input_is_refused_with_its_cause(curvegp, flags, code, message):
    assert message in curvegp("arc-length", *flags, code=code).stderr


def test_a_call_past_its_deadline_stops_computing(curvegp, serve, tmp_path):
    server = serve(tmp_path)
    # Left alone, this would run for minutes.
    slow = ("--kernel", "periodic(variance=1, lengthscale=1, period=1)", "--from", 0, "--to", 600)
    slow += ("--observations", write_observations(tmp_path, [0], [0]), "--noise-variance", 1)
    outcome = curvegp("arc-length", *slow, "--server", server.address, "--timeout", 0.5, code=1)
    assert "did not answer" in outcome.stderr

    def is_idle():
        stat = Path(f"/proc/{server.process.pid}/stat")
        ticks_before = stat.read_text().split()[13]
        time.sleep(0.5)
        return stat.read_text().split()[13] == ticks_before

    assert any(is_idle() for _ in range(20))
