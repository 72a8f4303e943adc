"""curvegp simulate."""

import pytest


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("battery", {"id", "cell", "soh", "re@1000", "im@1000"}),
        ("nir", {"id", "fat", "850", "1050"}),
        ("weather", {"id", "latitude", "altitude", "temp@1", "humidity@104"}),
    ],
)
def test_writes_a_full_table(curvegp, kind, columns):
    rows = curvegp("simulate", kind, "--samples", 20).rows()
    assert len(rows) == 20
    assert columns <= rows[0].keys()
    assert all(all(row.values()) for row in rows)


def test_the_seed_decides_the_table(curvegp):
    first, again, other = (curvegp("simulate", "nir", "--seed", seed).stdout for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("count", [0, -3, 10**7, "many"])
def test_refuses_an_impossible_number_of_samples(curvegp, count):
    assert "--samples" in curvegp("simulate", "nir", "--samples", count, code=2).stderr
