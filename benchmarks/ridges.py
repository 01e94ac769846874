"""Three thin curved ridges at once, made awkward in several ways. Each truth is by quadrature."""

import numpy as np
from scipy import integrate, special, stats

from benchmarks.problems import Problem, in_box, log_normal, under_normals

CURVATURES, THIN, PRIOR_SD = np.array([0.5, 0.6, 0.7]), 0.03, [1, 3] * 3


def log_product(integrand, values, low=-np.inf, high=np.inf):
    """Add up the logs of one integral for each of the values."""
    return sum(np.log(integrate.quad(integrand, low, high, (each,))[0]) for each in values)


def under(log_likelihood, prior, truth):
    def from_cube(cube):
        return np.array([each.ppf(share) for each, share in zip(prior, cube, strict=True)])

    return Problem(log_likelihood, prior, from_cube, truth)


def parabolas(p, sign=1):
    return log_normal(p[..., 1::2] - sign * CURVATURES * (p[..., ::2] ** 2 - 1), THIN)


def parabolas_truth():
    def integrand(x, curvature):
        return stats.norm.pdf(x) * stats.norm.pdf(curvature * (x**2 - 1), 0, np.hypot(THIN, 3))

    return log_product(integrand, CURVATURES)


def with_a_mirror_image(share=0.1):
    return under_normals(
        lambda p: np.logaddexp(parabolas(p), np.log(share) + parabolas(p, -1)),
        PRIOR_SD,
        lambda: parabolas_truth() + np.log1p(share),
    )


def beside_a_peak(share=0.3, width=0.15):
    place = np.array([0, 3] * 3)
    peak_truth = stats.norm.logpdf(place, 0, np.hypot(PRIOR_SD, width)).sum()
    scale = parabolas_truth() + np.log(share) - peak_truth
    return under_normals(
        lambda p: np.logaddexp(parabolas(p), scale + log_normal(p - place, width)),
        PRIOR_SD,
        lambda: parabolas_truth() + np.log1p(share),
    )


def products(sd=0.01, values=(1, 2, 3)):
    def integrand(error, value):  # A product of two uniform numbers has a logarithmic density.
        return stats.norm.pdf(error) * np.log(25 / (value + sd * error)) / 25

    return in_box(
        lambda p: log_normal(p[..., ::2] * p[..., 1::2] - values, sd),
        [0] * 6,
        [5] * 6,
        lambda: log_product(integrand, values, -9, 9),
    )


def cut_by_an_edge(sd=0.01, curvatures=(1, 1.5, 2)):
    def integrand(x, curvature):
        ends = special.ndtr((np.array([0, 1]) - curvature * x**2) / sd)
        return stats.norm.pdf(x) * (ends[1] - ends[0])

    return under(
        lambda p: log_normal(p[..., 1::2] - curvatures * p[..., ::2] ** 2, sd),
        [stats.norm(), stats.uniform()] * 3,
        lambda: log_product(integrand, curvatures, -1.2, 1.2),
    )


def with_heavy_tails(sd=0.05):
    def integrand(x, curvature):
        return stats.t.pdf(x, 4) * special.voigt_profile(curvature * x**2, sd, 30)

    return under(
        lambda p: log_normal(p[..., 1::2] - CURVATURES * p[..., ::2] ** 2, sd),
        [stats.t(4), stats.cauchy(0, 30)] * 3,
        lambda: log_product(integrand, CURVATURES),
    )


def round_angles(pulls=(2, 1, 0.5)):
    def log_likelihood(p):
        angles = p[..., ::2]
        return log_normal(p[..., 1::2] - np.sin(angles), THIN) + np.cos(angles) @ pulls

    def integrand(angle, pull):
        across = stats.norm.pdf(np.sin(angle), 0, np.hypot(2, THIN))
        return across * np.exp(pull * np.cos(angle)) / (2 * np.pi)

    prior = [stats.uniform(0, 2 * np.pi), stats.norm(0, 2)] * 3
    return under(log_likelihood, prior, lambda: log_product(integrand, pulls, 0, 2 * np.pi))


RIDGES = {
    "ridges": under_normals(parabolas, PRIOR_SD, parabolas_truth),
    "ridges and their mirror image": with_a_mirror_image(),
    "ridges beside a peak": beside_a_peak(),
    "ridges of fixed products": products(),
    "ridges cut by an edge": cut_by_an_edge(),
    "ridges with heavy tails": with_heavy_tails(),
    "ridges round angles": round_angles(),
}
