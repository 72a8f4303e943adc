"""The synthetic experiments of chapter 5 of Bewsher's thesis. Numbers in brackets are its own."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from tests.bench.curves import Array, Curves

# The thesis's formulas give the index a spread of 0.19, on which no link bends. The errors in its
# Table 5.1 imply this one.
INDEX_STDDEV = 4

LINKS: dict[str, Callable[[Array], Any]] = {
    "linear": lambda u: u,
    "quadratic": lambda u: u**2,
    "cosine": lambda u: np.cos(u / 4),
    "sine hill": lambda u: u / 10 + np.sin(u / 2) ** 3,
}

SURFACES: dict[str, Callable[[Array, Array], Array]] = {
    "hill": lambda x, t: np.exp(-((x / 5) ** 2) - ((t - 0.5) / 0.3) ** 2) - 0.5,
    "linear": lambda x, t: x * t,
}


@dataclass(frozen=True)
class Experiment:
    name: str
    # Gives curves with noise-free targets, and the spread of the noise to add.
    draw: Callable[[Generator], tuple[Curves, float]]
    training_rows: int


def single_index(link: str, snr: float, random: Generator) -> tuple[Curves, float]:
    """(5.22) to (5.27)."""
    t = np.linspace(0, 1, 50)
    orders = np.arange(1, 5)
    spreads = 0.5 ** ((orders - 1) / 2)
    scores = random.normal(size=(100, 4)) * spreads
    beta = np.array([3, 3, 6, 6]) ** -0.5
    y = LINKS[link](INDEX_STDDEV * scores @ beta / np.linalg.norm(spreads * beta))
    return Curves(t, scores @ np.cos(np.pi * np.outer(orders, t)) / np.sqrt(2), y), y.std() / snr


def additive(
    skewed: bool, linear: bool, random: Generator, rows: int = 200
) -> tuple[Curves, float]:
    """(5.36) and (5.37), densely observed."""
    t = np.linspace(0, 10, 51)
    variances = np.array([4.0, 1.0])
    shape = (rows, 2)
    standard = (random.gamma(4, size=shape) - 4) / 2 if skewed else random.normal(size=shape)
    scores = standard * np.sqrt(variances)
    components = np.array([-np.cos(np.pi * t / 10), np.sin(np.pi * t / 10)])
    y = scores @ np.array([2, 0.5]) if linear else (scores**2 - variances).sum(axis=1)
    return Curves(t, t + np.sin(t) + scores @ components, y), 0.1


def surface(shape: str, terms: int, snr: float, random: Generator) -> tuple[Curves, float]:
    """(5.52) to (5.56)."""
    t = np.linspace(0, 1, 200)
    orders = np.arange(1, terms + 1)
    angles = np.pi * np.outer(orders, t)
    cosines, sines = random.normal(size=(2, 100, terms)) * (2 / orders) ** 2
    x = np.sqrt(2) * (cosines @ np.cos(angles) + sines @ np.sin(angles))
    y = np.asarray(np.trapz(SURFACES[shape](x, t), t))
    return Curves(t, x, y), y.std() / snr


def index_experiments() -> Iterator[Experiment]:
    for link in LINKS:
        for snr in (2, 10):
            yield Experiment(f"{link}, SNR {snr}", functools.partial(single_index, link, snr), 67)


def additive_experiments() -> Iterator[Experiment]:
    for scores in ("normal", "gamma"):
        for response in ("linear", "quadratic"):
            draw = functools.partial(additive, scores == "gamma", response == "linear")
            yield Experiment(f"{scores} scores, {response}", draw, 100)


def surface_experiments() -> Iterator[Experiment]:
    for shape in SURFACES:
        for terms in (5, 500):
            for snr in (1, 2, 4, 8):
                draw = functools.partial(surface, shape, terms, snr)
                yield Experiment(f"{shape}, J = {terms}, SNR {snr}", draw, 67)


# By the family that each was designed for.
EXPERIMENTS = {"ind": index_experiments, "fam": additive_experiments, "fgam": surface_experiments}
