"""The calls that need no model, against closed forms and the command line."""

import io
import math

import numpy as np
import pandas as pd
import pytest

from tests import programs
from tests.tracks import TRACKS


def table(*arguments, stdin=""):
    text = programs.curvegp(*arguments, stdin=stdin).stdout
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


def test_kriging_recovers_a_sine_and_its_process_repeats_the_fit(package, client):
    t, order = np.repeat(np.arange(7.0), 2), np.tile([0, 1], 7)
    values = np.where(order, np.cos(t), np.sin(t))
    asked = {"order": order, "at": [0.5, 2.5], "integrals": [(0, 3)], "derivative": 1}
    fitted = client.krige(t, values, process=package.Process("se"), **asked)
    assert fitted.mean == pytest.approx(np.cos([0.5, 2.5]), abs=1e-3)
    assert fitted.integral_mean == pytest.approx([math.sin(3)], abs=1e-3)
    assert list(client.krige(t, values, process=fitted.process, **asked).mean) == list(fitted.mean)


def test_the_length_of_an_isotropic_prior_has_its_closed_form(package, client):
    process = package.Process("se", variance=1, lengthscale=0.5, coregion=np.eye(2))
    length = client.arc_length(
        start=0, end=3, path=True, process=process, quantiles=0.5, exceed=[0], energy=True
    )
    assert length.mean == pytest.approx(3 * 2 * math.sqrt(math.pi / 2))
    assert length.reply.energy.mean == pytest.approx(3 * 2 * 4)
    assert length.quantiles[0.5] == pytest.approx(length.mean, rel=0.05)
    assert length.exceedances == {0: 1}


def test_a_track_has_a_column_per_output(client):
    t = np.linspace(0, math.pi, 30)
    track = client.arc_length(t, np.c_[np.cos(t), np.sin(t)], path=True, noise_variance=1e-8)
    assert track.mean == pytest.approx(math.pi, rel=1e-3)
    assert track.process.coregion.shape == (2, 2)


def test_a_track_with_stops_has_its_length_and_a_process_that_repeats_it(client):
    t, fixes, length = TRACKS["Drive, no fixes in stops"].simulate(0)
    track = client.arc_length(t, fixes, path=True)
    assert track.quantiles[0.025] < length < track.quantiles[0.975] < 1.03 * length
    assert client.arc_length(t, fixes, path=True, process=track.process).mean == track.mean


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"values": [1, 2]}, "for each time"),
        ({"order": 0.5}, "whole numbers"),
        ({"integrals": [0, 1, 2]}, "pairs"),
        ({"values": [1, 2, np.nan]}, "finite"),
    ],
)
def test_bad_observations_are_refused(package, client, changes, message):
    with pytest.raises(package.InvalidArgument, match=message):
        client.krige(**{"t": [0, 1, 2], "values": [1, 2, 3], "at": 1, **changes})


def test_sites_get_the_answers_of_the_command_line(package, client):
    stations = table("simulate", "weather", "--samples", 12)
    stations.loc[3, stations.filter(like="temp@").columns] = np.nan
    stations.loc[5, "humidity@9"] = np.nan
    sites = package.Sites(
        {name: stations.filter(like=f"{name}@") for name in ("temp", "humidity")},
        longitude=stations.longitude,
        latitude=stations.latitude,
        covariates={"altitude": stations.altitude},
    )
    where = ("--longitude", "longitude", "--latitude", "latitude", "--covariate", "altitude")

    def expected(*flags):
        return table("coupled", "-", *where, *flags, stdin=stations.to_csv(index=False))

    patterns = client.find_patterns(sites)
    assert 3 not in patterns.sites
    assert list(patterns.weights.ravel()) == list(expected().weight)
    curves = client.predict_sites(sites, horizon=2, level=0.8)
    upper = expected("--predict", "--forecast", 2, "--level", 0.8).upper
    assert [value for curve in curves for value in curve.upper] == list(upper)
    scores = client.validate_sites(sites, folds=3)
    assert [score.rmse for score in scores] == list(expected("--validate", "--folds", 3).rmse)
    assert scores[0].coverage is None


def test_a_site_far_outside_the_network_is_an_outlier(package, client):
    stations = table("simulate", "weather", "--samples", 12)
    curves = {name: stations.filter(like=f"{name}@").to_numpy() for name in ("temp", "humidity")}
    curves["temp"][:2] = np.nan
    stations.loc[:1, ["longitude", "latitude"]] = [[10, 49], [-120, -40]]
    sites = package.Sites(curves, longitude=stations.longitude, latitude=stations.latitude)
    near, far = client.predict_sites(sites)
    assert (near.outlier, near.note) == (False, "")
    assert far.outlier
    assert "outside the network" in far.note


def test_derivative_components_rebuild_the_slopes(client):
    t, heights = np.linspace(0, 3, 30), np.arange(6.0)[:, None]
    found = client.components(heights * np.sin(t), t, derivative=1)
    slopes = found.curves[""].mean + found.scores @ found.curves[""].functions
    assert slopes == pytest.approx(heights * np.cos(t), abs=1e-3)
