import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests import programs


def test_suggests_what_the_command_line_does(client, models, cells):
    columns = [name for name in cells if name.startswith("re@")][::20]
    hertz = [float(name[3:]) for name in columns]
    table = cells[["id", *columns]][:1].to_csv(index=False)
    output = programs.curvegp("suggest", models / "soh.cgp", "-", "--count", 3, stdin=table).stdout
    expected = pd.read_csv(io.StringIO(output), float_precision="round_trip")

    plan = client.suggest("soh", {"re": cells[columns].to_numpy()[0]}, grid=hertz, count=3)
    assert_array_equal(plan.positions, expected["position"])
    assert_array_equal(plan.expected_errors, expected["expected_error"])
    assert ["+".join(curves) for curves in plan.curves] == list(expected["curve"])
    assert client.suggest("soh").current_error > plan.current_error


def test_suggests_for_one_sample_at_a_time(package, client, spectra):
    with pytest.raises(package.InvalidArgument, match="one sample, not 7"):
        client.suggest("fat", spectra)


def test_components_rebuild_the_masked_points(client):
    random = np.random.default_rng(0)
    t = np.linspace(0, 1, 30)
    curves = t + random.normal(size=(60, 2)) @ [np.cos(3 * t), np.sin(5 * t)]
    found = client.components(np.ma.array(curves, mask=random.random(curves.shape) < 0.2), t)
    curve = found.curves[""]
    assert len(found.eigenvalues) == 2
    assert_allclose(curve.mean + found.scores @ curve.functions, curves, atol=0.02)
