"""Default training on many curves and on long ones, beside itself on fewer."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tests.bench.curves import Curves, simulated
from tests.bench.measure import Comparison, command_seconds
from tests.bench.trial import trial

MEBIBYTE = 1 << 20


def many_curves(folder: Path, kind: str, target: str, *flags: str) -> Iterator[Comparison]:
    test = simulated(kind, 10_000, folder / "test.csv", seed=2)
    few, many = (
        trial(simulated(kind, count, folder / f"{count}.csv", seed=1), test, target, *flags)
        for count in (10_000, 100_000)
    )
    peer = "10,000 curves"
    yield Comparison(f"Train on 100,000, {kind}", many.seconds, peer, few.seconds, target=1 / 12)
    yield Comparison("Its peak memory", many.peak_mebibytes, "the limit", 4096, "MiB", target=1)
    yield Comparison("Its RMSE", many.rmse, peer, few.rmse, "", target=1, note=many.note)
    sizes = [run.model.stat().st_size / MEBIBYTE for run in (many, few)]
    yield Comparison("Its model file", sizes[0], peer, sizes[1], "MiB")
    times = [command_seconds("predict", run.model, test) for run in (many, few)]
    yield Comparison("Its `predict`, 10,000 rows", times[0], peer, times[1])


def peaks(points: int, samples: int, seed: int) -> Curves:
    """Three noisy peaks, and a target that mixes their heights."""
    random = np.random.default_rng(seed)
    grid = np.linspace(400, 4000, points)
    heights = random.uniform(0.5, 1.5, (samples, 3))
    x = heights @ np.exp(-(((grid - np.c_[[1200, 1300, 2900]]) / 90) ** 2))
    y = heights[:, 0] * heights[:, 1] + heights[:, 2]
    return Curves(grid, x + random.normal(0, 0.05, x.shape), y + random.normal(0, 0.01, samples))


def long_curves(folder: Path) -> Iterator[Comparison]:
    short, long = (
        trial(
            peaks(points, 200, 1).write(folder / "long.csv"),
            peaks(points, 100, 2).write(folder / "test.csv"),
            "y",
        )
        for points in (2_000, 20_000)
    )
    peer = "2,000 points"
    yield Comparison("Train on 200 curves of 20,000 points", long.seconds, peer, short.seconds)
    yield Comparison("Its peak memory", long.peak_mebibytes, peer, short.peak_mebibytes, "MiB")
    yield Comparison("Its RMSE", long.rmse, peer, short.rmse, "", note=long.note)


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        yield from many_curves(Path(folder), "nir", "fat")
        yield from many_curves(Path(folder), "battery", "soh", "--group", "cell")
        yield from long_curves(Path(folder))
