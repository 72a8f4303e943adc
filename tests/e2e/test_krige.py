import math
import shlex

import numpy as np
import pytest
from numpy.polynomial.hermite_e import HermiteE

MODEL = ("--kernel", "se", "--variance", 1, "--lengthscale", 1)


def covariance(left, right):
    """Of the unit squared exponential, between two lists of (time, order)."""

    def entry(t, i, u, j):
        return (-1) ** i * HermiteE.basis(i + j)(t - u) * math.exp(-((t - u) ** 2) / 2)

    return np.array([[entry(*a, *b) for b in right] for a in left])


def powers(sites, count):
    rows = [[math.perm(p, k) * t ** max(p - k, 0) for p in range(count)] for t, k in sites]
    return np.array(rows).reshape(len(sites), count)


@pytest.mark.parametrize(("drift", "derivative"), [(None, 0), (0, 1), (2, 0), (3, 3)])
def test_mixed_orders_match_the_bordered_system(curvegp, tmp_path, drift, derivative):
    random = np.random.default_rng(derivative)
    sites = [(random.uniform(-2, 3), i % 4) for i in range(14)]
    values, noise = random.normal(size=14), random.uniform(0.01, 0.1, 14)
    rows = [f"{t},{k},{y},{v}" for (t, k), y, v in zip(sites, values, noise, strict=True)]
    (tmp_path / "points.csv").write_text("\n".join(["t,order,value,noise_variance", *rows]))
    flags = ("--at", "-1.5,0.25,6", "--derivative", derivative)
    flags += () if drift is None else ("--drift", drift)
    answer = curvegp("krige", tmp_path / "points.csv", *MODEL, *flags).rows()

    wanted = [(t, derivative) for t in (-1.5, 0.25, 6)]
    count = 0 if drift is None else drift + 1
    basis = powers(sites, count)
    gram = covariance(sites, sites) + np.diag(noise)
    system = np.block([[gram, basis], [basis.T, np.zeros((count, count))]])
    cross = np.vstack([covariance(sites, wanted), powers(wanted, count).T])
    weights = np.linalg.solve(system, cross)
    variances = np.diag(covariance(wanted, wanted) - cross.T @ weights)
    assert [float(row["t"]) for row in answer] == [-1.5, 0.25, 6]
    assert [float(row["mean"]) for row in answer] == pytest.approx(values @ weights[:14], rel=1e-9)
    assert [float(row["stddev"]) for row in answer] == pytest.approx(variances**0.5, rel=1e-9)


def test_a_fit_is_reported_as_flags_that_repeat_it_on_the_server(curvegp, serve, tmp_path):
    rows = [f"{t},0,{math.sin(t)}\n{t},1,{math.cos(t)}" for t in range(7)]
    (tmp_path / "sine.csv").write_text("\n".join(["t,order,value", *rows]))
    command = ("krige", tmp_path / "sine.csv", "--kernel", "se", "--integral", "0:3")
    fitted = curvegp(*command)
    assert float(fitted.rows()[0]["mean"]) == pytest.approx(1 - math.cos(3), abs=1e-4)

    flags = shlex.split(fitted.stderr)[3:]
    again = curvegp(*command, *flags, "--server", serve(tmp_path).address)
    assert (again.stdout, again.stderr) == (fitted.stdout, "")


def as_table(rows):
    return "\n".join(["t,order,value", *(",".join(map(str, row)) for row in rows)])


def test_a_fit_follows_a_shift_of_the_values_even_far_from_them(curvegp):
    times = np.linspace(0, 40, 60)
    values = np.sin(times) + np.random.default_rng(0).normal(0, 0.1, 60)

    def predict(shift):
        table = as_table(zip(times, [0] * 60, values + shift, strict=True))
        rows = curvegp("krige", "-", "--at", "10,1000", stdin=table).rows()
        return np.array([[float(row["mean"]) - shift, float(row["stddev"])] for row in rows])

    assert predict(500) == pytest.approx(predict(0), abs=1e-3)
    assert predict(500)[1, 0] == pytest.approx(0, abs=0.3)


def test_values_and_slopes_get_their_own_noise_and_flags_that_repeat_it(curvegp):
    random = np.random.default_rng(0)
    times = np.linspace(0, 600, 100)
    rows = [(t, 0, math.sin(t / 100) + random.normal(0, 0.3)) for t in times]
    rows += [(t, 1, math.cos(t / 100) / 100 + random.normal(0, 1e-4)) for t in times]
    command = ("krige", "-", "--at", 250, "--derivative", 1)
    fitted = curvegp(*command, stdin=as_table(rows))
    assert float(fitted.rows()[0]["mean"]) == pytest.approx(math.cos(2.5) / 100, abs=1e-4)

    again = curvegp(*command, *shlex.split(fitted.stderr)[1:], stdin=as_table(rows))
    assert (again.stdout, again.stderr) == (fitted.stdout, "")


@pytest.mark.parametrize(
    ("table", "flags", "message"),
    [
        ("t,order,value\n0,0,1\n1,0.5,2\n", (), 'row 3, column "order"'),
        ("t,order,value\n0,0,1\n1,0,abc\n", (), 'row 3, column "value"'),
        ("t,order,height\n0,0,1\n", (), "no column holds the values"),
        ("t,order,value\n0,1,1\n1,1,2\n", ("--drift", 0), "cannot determine a drift"),
        ("t,order,value\n0,0,1\n", ("--derivative", 3), "no derivative of order 3"),
    ],
)
def test_bad_input_is_refused_with_its_cause(curvegp, table, flags, message):
    assert message in curvegp("krige", "-", "--at", 0, *flags, stdin=table, code=1).stderr
