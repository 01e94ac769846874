"""The answer to each exercise, and the slips that lead elsewhere. Spoilers!

The notebooks in chapters/solutions work each answer out independently.
"""

from typing import Any

from sympy import E, Rational, exp, log, pi, sqrt

from ockham_lib.course.notation import alpha_hat, delta, m, n, r, s, sigma, x2_bar, z

INVERTED = "Those are the odds the other way round."
VARIANCE = "That is the variance; the standard deviation is its square root."
LOST_2PI = "A factor of sqrt(2 pi) has gone missing."
NO_ROOT = "A square root has gone missing."
ODDS = "Those are odds; a probability is odds / (1 + odds)."

ANSWERS: dict[str, tuple[Any, dict[Any, str]]] = {
    "0a": (6, {Rational(1, 6): INVERTED, 150: "The Ockham factor divides here; it is a cost."}),
    "0b": (8.40, {0.119: INVERTED, 84.0: "Both priors were widened; leave the slope's at 1."}),
    "1a": (1 / (n + 1), {1 / n: "There are n + 1 possible counts, from 0 to n."}),
    "1b": (
        0.0503,
        {0.0530: ODDS, 0.9497: "That is the fair coin's.", 0.323: "Use the prior odds."},
    ),
    "2a": (6.076, {0.1646: INVERTED, 0.4767: "That is for a bias not known in advance."}),
    "2b": (sqrt(n), {n: VARIANCE, 1 / sqrt(n): "Sigma is the inverse of the curvature."}),
    "2c": (
        sqrt(2 * pi * n) * (n / E) ** n,
        {sqrt(n) * (n / E) ** n: LOST_2PI, sqrt(2 * pi) * n * (n / E) ** n: NO_ROOT},
    ),
    "3a": (
        22.62,
        {
            3.6: "Each parameter brings a factor sqrt(2 pi).",
            81.43: NO_ROOT,
            37.70: "The correlation shrinks the region.",
        },
    ),
    "3b": (
        sqrt(2 * pi) * s / (2 * delta),
        {s / (2 * delta): LOST_2PI, sqrt(2 * pi) * s / delta: "The prior's full width is 2 delta."},
    ),
    "4a": (pi**2 * r**4 / 2, {pi**2 * r**4 / 24: "The factorial is of m/2, not of m."}),
    "4b": (0.7071, {0.8578: "sqrt(m/e) holds only for large m.", 0.3536: VARIANCE}),
    "4c": (
        sqrt(m - 1),
        {m - 1: "That is the radius squared.", sqrt(m): "The shell's area grows as r**(m - 1)."},
    ),
    "5a": (
        sqrt(1 + r**2),
        {1 / sqrt(1 + r**2): INVERTED, 1 + r**2: NO_ROOT, r: "That is the limit for large r."},
    ),
    "5b": (16.40, {0.06097: INVERTED, 9: "Probabilities of independent assumptions multiply."}),
    "6a": (400, {100 / 2.5: "The accuracy improves only as the square root of n.", 20: VARIANCE}),
    "6b": (
        sigma / sqrt(n),
        {sigma**2 / n: VARIANCE, sqrt(n) / sigma: "That is the inverse of the error bar."},
    ),
    "7a": (
        Rational(1, 2),
        {
            2: "A wider prior stakes less on each slope.",
            Rational(1, 4): NO_ROOT,
            0.670: "That is for delta = 1, where the exponential still matters.",
        },
    ),
    "7b": (
        sqrt(alpha_hat**2 - s**2),
        {alpha_hat**2 - s**2: VARIANCE, alpha_hat: "That comes from 24-32; use the exact 24-30."},
    ),
    "7c": (
        -log(n * x2_bar * delta**2 / sigma**2) / 2,
        {
            -log(n * x2_bar * delta**2 / sigma**2): NO_ROOT,
            log(n * x2_bar * delta**2 / sigma**2)
            / 2: "W is below 1, so its logarithm is negative.",
        },
    ),
    "8a": (
        3.717,
        {13.82: "That is z squared.", 1.96: "That is the significance test's fixed threshold."},
    ),
    "8b": (
        exp((z**2 - 1) / 2) / z,
        {z * exp((1 - z**2) / 2): INVERTED, exp(z**2 / 2): "That is the best-fit factor alone."},
    ),
    "9a": (6.72, {0.1488: INVERTED, 1.905: "That is the logarithm of the odds."}),
    "9b": (47.09, {1.663: "The distance goes as the square root of the height."}),
    "10a": (7.413, {3.373: "Divide by 0.6745: sigma is the larger of the two.", 54.95: VARIANCE}),
    "10b": (
        0.02862,
        {34.95: INVERTED, 28.62: "That is the ratio of evidences; use the prior odds."},
    ),
    "11a": (6, {Rational(1, 6): "That is 24-11 over the truth.", 3: "Count the orderings."}),
    "11b": (
        4605,
        {2000: "The logarithm is a natural one.", 1000: "That many miss it 37% of the time."},
    ),
    "12a": (
        -13.82,
        {
            13.82: "A density per gram is the smaller number.",
            -6.908: "Each of the points brings a factor.",
        },
    ),
    "12b": (0.75, {0.3: "The probabilities must again sum to 1.", 3: ODDS}),
    "13a": (
        1 / delta,
        {
            1: "That is the corrected prior's integral.",
            sqrt(2 * pi) / delta: "The printed constant includes sqrt(2 pi).",
        },
    ),
    "13b": (9.95, {99: "That is the square of the ratio.", 0.1005: "That is s / delta."}),
}
