import mpmath
import numpy as np
import pytest

import ockham_lib as ok


@pytest.mark.parametrize(
    ("m", "radius", "threshold", "mass"),
    [
        (1, 1.253314, 0.455938, 0.78991),
        (3, 1.554988, 0.298497, 0.50971),
        (100, 6.242316, 3.45565e-9, 5.5533e-9),
    ],
)
def test_reference_values(m, radius, threshold, mass):
    region = ok.high_likelihood_region(np.eye(m))
    found = [region.radius, np.exp(region.log_threshold), region.posterior_mass]
    assert found == pytest.approx([radius, threshold, mass], rel=1e-5, abs=0)


def test_two_thousand_dimensions():
    region = ok.high_likelihood_region(1e-6 * np.eye(2000))
    volume = mpmath.pi**1000 / mpmath.factorial(1000) * mpmath.fprod(region.semi_axes)
    assert region.log_volume == pytest.approx(float(mpmath.log(volume)))
    mass = mpmath.gammainc(1000, 0, region.radius**2 / 2, regularized=True)
    assert region.posterior_mass == pytest.approx(float(mass), rel=1e-8, abs=0)


@pytest.mark.parametrize("units", [[1, 2, 3], [1e-20, 1, 1e20], [1, 1e30, 1e-5]])
def test_axes_match_high_precision_in_any_units(units):
    covariance = (0.5 + 0.5 * np.eye(3)) * np.outer(units, units)
    region = ok.high_likelihood_region(covariance)
    with mpmath.workdps(120):
        values, vectors = mpmath.eigsy(mpmath.matrix(covariance.tolist()))
    lengths = np.sqrt([float(value) for value in values])[::-1]
    assert region.semi_axes == pytest.approx(region.radius * lengths, rel=1e-10, abs=0)
    directions = np.array(vectors.tolist(), dtype=float)[:, ::-1]
    assert np.abs(directions.T @ region.axes) == pytest.approx(np.eye(3), abs=1e-10)


@pytest.mark.parametrize(
    ("covariance", "message"),
    [
        ([[1, 0.5], [0.2, 1]], "symmetric"),
        ([[1, 2], [2, 1]], "positive definite"),
        ([[1, 1], [1, 1]], "positive definite"),
        (-1, "positive definite"),
        ([1, 2], "square"),
        (None, "no smooth peak"),
    ],
)
def test_bad_covariances(covariance, message):
    with pytest.raises(ValueError, match=message):
        ok.high_likelihood_region(covariance)
