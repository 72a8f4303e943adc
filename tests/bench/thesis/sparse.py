"""The sparse rows of the thesis's Table 5.2.

The thesis does not say how sparse or how noisy its curves were. Here each keeps 3 to 6 of its 51
points, read with noise of standard deviation 0.5.
"""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from tests.bench.curves import Array, Curves
from tests.bench.thesis.contest import Contest
from tests.bench.thesis.generators import additive

NOISE = 0.5
TRAINING_ROWS = 100
PRIOR_DRAWS = 50_000


def observe(x: Array, random: Generator) -> Array:
    ranks = random.random(x.shape).argsort(axis=1)
    kept = ranks < random.integers(3, 7, size=(len(x), 1))
    return np.where(kept, x + random.normal(scale=NOISE, size=x.shape), np.nan)


def best_possible(x: Array, prior: Curves) -> float:
    """The target's expectation under the true model, by importance sampling."""
    seen = np.isfinite(x)
    misfits = ((prior.x[:, seen] - x[seen]) ** 2).sum(axis=1) / (2 * NOISE**2)
    return float(np.average(prior.y, weights=np.exp(misfits.min() - misfits)))


def sparse_additive(repeats: int) -> Iterator[dict[str, str]]:
    for number, (skewed, linear) in enumerate(itertools.product((False, True), (True, False))):
        contest = Contest(["fam", "auto"])
        prior, _ = additive(skewed, linear, np.random.default_rng(number), PRIOR_DRAWS)
        for repeat in range(repeats):
            random = np.random.default_rng([number, repeat, 1])
            clean, spread = additive(skewed, linear, random)
            y = clean.y + random.normal(scale=spread, size=len(clean.y))
            curves = Curves(clean.grid, observe(clean.x, random), y)
            held_out = np.arange(len(y)) >= TRAINING_ROWS
            test = curves.rows(held_out)
            contest.errors["true model"].extend([best_possible(x, prior) for x in test.x] - test.y)
            contest.play(curves.rows(~held_out), test)
        name = f"{'gamma' if skewed else 'normal'} scores, {'linear' if linear else 'quadratic'}"
        yield {"Case": name, **contest.cells()}
