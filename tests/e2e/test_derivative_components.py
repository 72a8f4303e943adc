"""curvegp components --derivative."""

import io

import numpy as np
import pandas as pd
import pytest

GRID = np.linspace(0, 10, 61)
# Variances fall more slowly than slopes grow, so the two kinds of component differ.
CYCLES, SPREADS = np.array([0.5, 1, 2, 4]), np.array([2, 1.4, 1, 0.7])
RATES = 2 * np.pi * CYCLES / 10


def waves(order):
    return np.sqrt(2) * RATES[:, None] ** order * np.cos(np.outer(RATES, GRID) + order * np.pi / 2)


def simulate(samples, noise, missing=0.0):
    """The table, and a function that gives its true derivatives."""
    random = np.random.default_rng(0)
    scores = random.normal(size=(samples, 4)) * SPREADS
    values = 0.1 * GRID**2 + scores @ waves(0) + random.normal(0, noise, (samples, len(GRID)))
    values[random.random(values.shape) < missing] = np.nan
    table = pd.DataFrame(values, columns=GRID).rename_axis("id").to_csv()
    return table, lambda order: (0.2 * GRID if order == 1 else 0.2) + scores @ waves(order)


@pytest.fixture
def components(curvegp):
    def run(table, show, *flags):
        outcome = curvegp("components", "-", "--show", show, *flags, stdin=table)
        return pd.read_csv(io.StringIO(outcome.stdout))

    return run


def reconstruct(components, table, *flags):
    functions, scores = (components(table, show, *flags) for show in ("functions", "scores"))
    pcs = [part.filter(like="pc").to_numpy() for part in (scores, functions)]
    return functions["mean"].to_numpy() + pcs[0] @ pcs[1].T


def rms(values):
    return np.mean(values**2) ** 0.5


@pytest.mark.parametrize("order", [1, 2])
def test_exact_curves_give_the_components_of_their_true_derivatives(components, order):
    table, truth = simulate(40, 0)
    weights = np.r_[0.5, np.ones(59), 0.5] / 60
    centred = truth(order) - truth(order).mean(axis=0)
    _, singular, functions = np.linalg.svd(centred * weights**0.5)
    flags = ("--derivative", order, "--components", 3)
    found = components(table, "eigenvalues", *flags)
    assert found.eigenvalue.to_numpy() == pytest.approx(singular[:3] ** 2 / 40, rel=1e-3)
    assert found.share[0] == pytest.approx(singular[0] ** 2 / sum(singular**2), rel=1e-3)
    ours = components(table, "functions", *flags).filter(like="pc").to_numpy()
    assert abs(functions[:3] * weights**0.5 @ ours) == pytest.approx(np.eye(3), abs=2e-3)


@pytest.mark.parametrize("missing", [0, 0.3, 0.75])
def test_it_beats_differentiating_ordinary_eigenfunctions(components, missing):
    table, truth = simulate(150, 0.3, missing)
    for count in (2, 4):
        ours = reconstruct(components, table, "--derivative", 1, "--components", count)
        ordinary = reconstruct(components, table, "--components", count)
        assert rms(ours - truth(1)) < rms(np.gradient(ordinary, GRID, axis=1) - truth(1))
    assert rms(ours - truth(1)) < 0.2 * rms(truth(1) - truth(1).mean(axis=0))


def test_impedance_is_differentiated_by_log_frequency(components):
    hertz = np.logspace(4, -1, 21)
    slopes = np.arange(1.0, 7)[:, None]
    values = np.c_[slopes * np.log(hertz), -2 * slopes * np.log(hertz)]
    columns = [f"{part}@{f}" for part in ("re", "im") for f in hertz]
    table = pd.DataFrame(values, columns=columns).rename_axis("id").to_csv()
    expected = slopes * np.repeat([1, -2], 21)
    assert reconstruct(components, table, "--derivative", 1) == pytest.approx(expected, rel=1e-6)


def test_a_server_gives_the_same_answer(curvegp, serve, tmp_path):
    command, table = ("components", "-", "--derivative", 1), simulate(20, 0.1)[0]
    there = curvegp(*command, "--server", serve(tmp_path).address, stdin=table)
    assert there.stdout == curvegp(*command, stdin=table).stdout


def test_pure_noise_has_no_derivative_components(curvegp):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 61)), columns=GRID)
    table = noise.rename_axis("id").to_csv()
    assert "smooth" in curvegp("components", "-", "--derivative", 1, stdin=table, code=1).stderr
