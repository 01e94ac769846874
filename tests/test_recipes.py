"""The recipes run as written, and their evidences match values found by quadrature."""

import doctest
import functools
import math

import numpy as np
import pytest
from scipy import special, stats

import ockham_lib as ok
from tests import public
from tools.notebooks import ROOT

PREAMBLE, *SECTIONS = (ROOT / "docs" / "recipes.md").read_text().split("\n## ")


@functools.cache
def cooked(title):
    (section,) = [each for each in SECTIONS if each.startswith(title)]
    test = doctest.DocTestParser().get_doctest(PREAMBLE + section, {}, title, None, 0)
    assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
    return test.globs


def log_evidences(comparison):
    return [model.log_evidence for model in comparison.models.values()]


def test_every_recipe_has_a_test_here():
    assert len(SECTIONS) == 5 and cooked("After the odds")["both"].ranking == ["parabola", "line"]


def test_silver():
    silver = cooked("Counts")["silver"]
    assert log_evidences(silver) == pytest.approx([-290.905, -210.316], abs=0.015)
    lives = silver.models["two"].summary().loc[["life1", "life2"]].sort_values("mean")
    assert lives["mean"].tolist() == pytest.approx([34.5, 219], rel=0.02)
    assert lives["sd"].tolist() == pytest.approx([2.7, 38], rel=0.1)


def test_putting_the_lifetimes_in_order_costs_nothing():
    recipe = cooked("Counts")
    data, prior = recipe["data"], [stats.uniform(0, 50), *recipe["each"] * 2]
    options = {
        "noise": stats.poisson,
        "prior": prior,
        "allowed": lambda life1, life2: life1 < life2,
    }
    ordered = ok.curve_evidence(recipe["decays"], data.x, data.y, **options)
    assert ordered.log_evidence == pytest.approx(-210.316, abs=0.015) and ordered.excluded == 0


def test_the_nile():
    found = log_evidences(cooked("Correlated noise")["nile"])
    assert found[::2] == pytest.approx([-660.682, -650.764, -639.319], abs=0.015)
    # These references spread the correlation's prior over negative values too, which halves it.
    # Only the step has any posterior there; the next test has it.
    halved = np.array(found[1:4:2]) - math.log(2)
    assert halved == pytest.approx([-647.749, -644.575], abs=0.015)


def test_the_nile_under_noise_of_either_sign_of_correlation():
    recipe = cooked("Correlated noise")
    data, (step, prior) = recipe["data"], recipe["curves"]["step"]

    def given_last_year(mean, rho, sigma):
        carried = rho * np.roll(data.y - mean, 1, axis=-1) * (data.x > 1871)
        return stats.norm(mean + carried, sigma / np.sqrt(1 - rho**2 * (data.x == 1871)))

    prior = prior | {"rho": stats.uniform(-1, 2), "sigma": recipe["level"]}
    result = ok.curve_evidence(step, data.x, data.y, noise=given_last_year, prior=prior)
    assert result.log_evidence == pytest.approx(-639.739, abs=0.015)
    positive = np.mean(result.draws(seed=0)["rho"] > 0)
    remembered = recipe["nile"].models["step, correlated"].log_evidence
    assert remembered == pytest.approx(-639.739 + math.log(2 * positive), abs=0.02)


@public.needs_public_data
def test_pantheon(monkeypatch):
    monkeypatch.chdir(public.FOLDER)
    pantheon = cooked("A covariance matrix")["pantheon"]
    assert log_evidences(pantheon) == pytest.approx([74.614, 72.925], abs=0.015)


def test_the_line_with_outliers():
    recipe = cooked("Outliers")
    data, (a, b) = recipe["data"], np.mgrid[-900:900:2.0, -4:7:0.01]
    fits = stats.cauchy.logpdf(data.y, a[..., None] + b[..., None] * data.x, data.sigma).sum(axis=2)
    on_a_grid = special.logsumexp(fits + stats.norm.logpdf(a, 0, 300) + stats.norm.logpdf(b, 0, 3))
    found = recipe["hogg"].models["outliers"].log_evidence
    assert found == pytest.approx(on_a_grid + math.log(2 * 0.01), abs=0.01)
