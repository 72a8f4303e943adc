"""Client.predict, on numpy arrays."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

WAVELENGTHS = np.arange(850, 1051, 2)


def test_gives_the_command_lines_numbers(client, meat, spectra, predict_locally):
    answer = client.predict("fat", spectra, level=0.8)
    expected = predict_locally("fat", meat, "--level", 0.8)
    for column in ("mean", "stddev", "lower", "upper", "outlier", "t2", "q"):
        assert_array_equal(getattr(answer, column), expected[column])
    assert (answer.latent_stddev < answer.stddev).all()


def test_takes_one_curve_lists_and_any_memory_layout(client, spectra):
    expected = client.predict("fat", spectra).mean
    assert_array_equal(client.predict("fat", spectra[2]).mean, expected[2:3])
    for same in (spectra.tolist(), np.asfortranarray(spectra), spectra.astype(">f8")):
        assert_array_equal(client.predict("fat", same).mean, expected)


def test_an_empty_batch_has_an_empty_answer(client, spectra):
    answer = client.predict("fat", spectra[:0])
    assert (answer.mean.shape, answer.targets) == ((0,), ["fat"])


def test_a_grid_may_descend(client, spectra):
    answer = client.predict("fat", spectra[:, ::-1], grid=WAVELENGTHS[::-1])
    assert_allclose(answer.mean, client.predict("fat", spectra).mean)


def test_masked_points_are_left_out(client, spectra):
    spoiled = spectra.copy()
    spoiled[:, 40] = 999
    masked = client.predict("fat", np.ma.masked_equal(spoiled, 999), grid=WAVELENGTHS)
    without = client.predict("fat", np.delete(spectra, 40, 1), grid=np.delete(WAVELENGTHS, 40))
    assert_array_equal(masked.mean, without.mean)


def test_complex_values_are_impedance(client, cells, predict_locally):
    real, imaginary = (cells.filter(like=part).to_numpy() for part in ("re@", "im@"))
    hertz = [float(name[3:]) for name in cells.filter(like="re@")]
    expected = predict_locally("soh", cells)["mean"]
    assert_array_equal(client.predict("soh", real + 1j * imaginary, grid=hertz).mean, expected)
    assert_array_equal(client.predict("soh", {"im": imaginary, "re": real}).mean, expected)


def test_several_targets_get_a_column_each(client, meat, spectra, predict_locally):
    answer = client.predict("meat", spectra, covariates={"protein": meat["protein"]})
    assert answer.targets == ["fat", "water"]
    assert_array_equal(answer.mean, predict_locally("meat", meat)["mean"].to_numpy().reshape(7, 2))


def test_a_bad_sample_raises_with_its_position(package, client, spectra):
    spectra[4, 10] = np.nan
    with pytest.raises(package.SampleError, match="sample 4") as caught:
        client.predict("fat", spectra)
    assert list(caught.value.failures) == [4]


def test_skip_bad_answers_the_others(client, spectra):
    expected = client.predict("fat", spectra).mean
    spectra[0, 10] = expected[0] = np.nan
    answer = client.predict("fat", spectra, skip_bad=True)
    assert_array_equal(answer.mean, expected)
    assert answer.failed.tolist() == [True] + [False] * 6
    assert answer.note[0]


def test_an_outlier_comes_with_its_reason(client, spectra):
    answer = client.predict("fat", spectra[0] + np.sin(WAVELENGTHS))
    assert answer.outlier[0]
    assert answer.note[0]


@pytest.mark.parametrize(
    ("curves", "options", "cause"),
    [
        ([[1, 2], [3]], {}, "differ in length"),
        ([["a", "b"]], {}, "numbers"),
        (np.ones((2, 3, 4)), {}, "a row per sample"),
        (np.ones((3, 2)), {"grid": [1, 2, 3]}, "do not match a grid"),
        ({"re": np.ones((2, 3)), "im": np.ones((1, 3))}, {}, "a row per sample"),
        (np.ones((2, 3)), {"covariates": {"protein": [1, 2, 3]}}, "protein"),
        (np.ma.masked_equal([1, 2], 1), {}, "need a grid"),
        (np.ones(101), {"level": 95}, "between 0 and 1"),
        (np.ones(101), {"level": 0}, "between 0 and 1"),
        (np.ones(100), {}, "101"),
    ],
)
def test_bad_input_names_its_cause(package, client, curves, options, cause):
    with pytest.raises(package.InvalidArgument, match=cause):
        client.predict("fat", curves, **options)
