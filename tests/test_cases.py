"""Reference values for the case studies, computed independently of this library."""

import numpy as np
import pytest
from scipy import stats

import ockham_lib as ok
from ockham_lib import datasets
from tools.notebooks import APPENDICES, LESSONS, code_cells, run


@pytest.mark.parametrize(
    ("powers", "known", "best_fit", "unknown"),
    [([1], 13.623517, 19.661746, 13.579215), ([1, 2], 13.798474, 23.794913, 12.241586)],
)
def test_formaldehyde(powers, known, best_fit, unknown):
    data = datasets.formaldehyde()
    fixed, free = (
        ok.linear_evidence(data.x[:, None] ** powers, data.y, sigma=sigma, prior_sd=1)
        for sigma in (0.005, stats.loguniform(0.001, 0.1))
    )
    found = [fixed.log_evidence, fixed.log_likelihood_max, free.log_evidence]
    assert found == pytest.approx([known, best_fit, unknown], abs=1e-6)


def test_galileo():
    ramp, shelf, noise = datasets.galileo_ramp(), datasets.galileo_shelf(), stats.loguniform(1, 50)
    fits = [
        ok.linear_evidence(np.vander(ramp.x / 1000, k), ramp.y, sigma=noise, prior_sd=1000)
        for k in range(2, 8)
    ]
    expected = [-42.9499, -40.5584, -38.6534, -39.6500, -40.3337, -41.0364]
    assert [fit.log_evidence for fit in fits] == pytest.approx(expected, abs=1e-4)
    root_law = ok.linear_evidence(np.sqrt(shelf.x), shelf.y, sigma=1, prior_sd=100)
    assert root_law.estimate == pytest.approx([47.0858], abs=1e-4)


def test_hubble():
    data = datasets.hubble()
    line = ok.linear_evidence(data.x, data.y, sigma=230, prior_sd=1000)
    assert line.estimate == pytest.approx([423.94], abs=0.005)


@pytest.mark.parametrize(("sigma", "odds"), [(2.0, 28.6165), (2.07, 28.0404)])
def test_mercury(sigma, odds):
    observed, _, predicted, _ = datasets.mercury()
    einstein = ok.simple_hypothesis(stats.norm(predicted, sigma).logpdf(observed))
    fudged = ok.linear_evidence([1], [observed], sigma=sigma, prior_sd=50)
    found = ok.compare({"E": einstein, "F": fudged}).odds("E", "F").log_posterior
    assert np.exp(found) == pytest.approx(odds, abs=1e-4)


@pytest.mark.parametrize(("terms", "deviance"), [(2, 335.9), (3, 6.81)])
def test_dicentrics(terms, deviance):
    data = datasets.dicentrics()
    powers = data.exposure * data.x ** np.arange(terms)[:, None]
    fit = ok.evidence(
        lambda p: stats.poisson.logpmf(data.y, p @ powers).sum(axis=1),
        [stats.uniform()] * terms,
        vectorized=True,
    )
    perfect = stats.poisson.logpmf(data.y, data.y).sum()
    assert 2 * (perfect - fit.log_likelihood_max) == pytest.approx(deviance, rel=1e-3)


def test_a_fourth_gamma_line_at_full_accuracy():
    # Lesson 14 uses a loose tolerance. The value is from benchmarks/fourth_line.py.
    def spectrum(x, level, slope, width, *lines):
        each = zip(lines[::2], lines[1::2], strict=True)
        peaks = sum(height * np.exp(-(((x - at) / width) ** 2) / 2) for height, at in each)
        return level + slope * (x - 240) + peaks

    data = datasets.gamma_spectrum()
    prior = [stats.uniform(100, 400), stats.uniform(-10, 20), stats.loguniform(0.2, 1)]
    prior += [stats.loguniform(10, 3000), stats.uniform(233, 14)] * 4
    four = ok.curve_evidence(spectrum, data.x, data.y, noise=stats.poisson, prior=prior)
    assert four.log_evidence == pytest.approx(-359.172, abs=0.05)


# Expressions in a lesson's own variables, and their values to the digits given.
IN_THE_LESSONS = {
    0: {"np.exp(-without[0.9].log_posterior)": 26, "np.exp(odds.log_posterior)": 1.19},
    1: {"np.exp(log_factor)": 0.4767},
    4: {"radii": [1.253314, 1.414214, 1.554988, 2.282617, 6.242316], "masses[3]": 0.12331},
    8: {
        "[break_even.at(r=r) ** 0.5 for r in (1, 10, 100)]": [1.177, 2.159, 3.035],
        "1 / bayes_factor.at(z=1.96, r=100)": 14.7,
        "both_models(noise_sd)": [13.623517, 13.798474],
        "np.log([line_mean, parabola_mean])": [13.57921, 12.24159],
    },
    10: {
        "np.exp([m.log_evidence for m in theories(2.0, 50).models.values()])": [
            0.161486,
            0.0056431,
        ],
        "np.exp(heights)": [0.158232, 0.0056430],
        "[*theirs, floors(2.0)[-1]]": [28.6165, 27.7630, 15.0611, 0.810],
        "[*slides, floors(2.07)[-1]]": [28.0404, 27.2035, 14.8051, 0.821],
    },
    11: {"loaded / fair": 5.355097, "laplace.estimate": [0.00128, 0.02104, 0.06303]},
    14: {"[fits[k].log_evidence for k in (1, 2, 3)]": [-418.6, -378.7, -359.3]},
    "errata": {
        "[odds_on_einstein(width, 2) for width in (20, 500, 5000)]": [69.3, 203, 2024],
        "[over_exact(widths)[0] for widths in (1, 3)]": [1.649, 90.0],
        "odds_on_narrow(10**6)": 8.836,
        "covered.mean()": 0.48,
    },
}


@pytest.mark.parametrize("lesson", IN_THE_LESSONS)
def test_the_lessons_reach_the_reference_values(lesson):
    namespace = {}
    for cell in code_cells(APPENDICES[1] if lesson == "errata" else LESSONS[lesson]):
        run(cell.source, namespace)
    for expression, values in IN_THE_LESSONS[lesson].items():
        found = np.ravel(eval(expression, namespace))
        for value, reference in zip(
            found, np.atleast_1d(np.array(values, dtype=object)), strict=True
        ):
            assert round(float(value), len(str(reference).partition(".")[2])) == reference, (
                expression
            )
