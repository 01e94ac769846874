"""Plant one fault at a time, and demand that an assertion in a notebook catches it.

The cells run directly, with no comparison of outputs, and a crash does not count as a catch.
"""

import dataclasses
import math
import multiprocessing
import sys
from functools import partial

import numpy as np
import sympy as sp
from scipy import stats

import ockham_lib as ok
from ockham_lib.course import prove
from tools.notebooks import EQUATIONS, LESSONS, code_cells, run, tags

# Each line runs just before the equation's derivation, and spoils what that starts from.
WRONG_STARTS = {
    "24-1": "product_rule = sp.Eq(2 * product_rule.lhs, product_rule.rhs)",
    "24-2": "bayes *= 2",
    "24-3": "bayes *= -1",
    "24-4": "model_posterior /= model_prior(j)",
    "24-5": "spike *= 2",
    "24-6": "odds = 1 / odds",
    "24-7": "taylor += rate(rate(top)) / 2",
    "24-8": "expansion = 2 * expansion - sp.log(L_max)",
    "24-9": "gaussian **= 2",
    "24-10": "gaussian **= 2",
    "24-11": "gaussian /= 2 * sp.pi",
    "24-12": "bell = bell**2 / L_max",
    "24-13": "L *= 2",
    "24-14": "under_the_peak /= 2 * sp.pi",
    "24-15": "volume /= 2 * sp.pi",
    "24-16": "nearby_prior *= 2",
    "24-17": "definitions[0] = sp.Eq(2 * definitions[0].lhs, definitions[0].rhs)",
    "24-18": "line_model = line_model.subs(alpha, -alpha)",
    "24-19": "parabola_model = parabola_model.subs(beta, 2 * beta)",
    "24-20": "one_error *= sp.sqrt(2 * sp.pi)",
    "24-21": "line_error = line_error.subs(alpha, -alpha)",
    "24-22": "line_error = line_error.subs(alpha, 2 * alpha)",
    "24-23": "S = S.subs(xy_bar, -xy_bar)",
    "24-24": "S *= 2",
    "24-25": "L = L.subs(w, 2 * w)",
    "24-26": "L *= 2",
    "24-27": "L *= (2 * sp.pi) ** (n / 2)",
    "24-28": "L_max *= 2",
    "24-29": "bell **= 2",
    "24-30": "gaussian_prior *= sp.sqrt(2 * sp.pi)",
    "24-31": "accuracy *= 2",
    "24-32": "W1 *= 2",
    "24-33": "W32 *= -1",
}
WRONG_FACTORS = {"a sign": -1, "a factor of 2": 2, "a lost 2 pi": 1 / (2 * sp.pi)}


def objects(source, namespace):
    try:
        run(source, namespace)
    except AssertionError:
        return True
    return False


def spoil_equation(equation, start="", factor=1):
    """Tell whether this equation's own proof fails."""

    def only_this_proof(name, derived, stated, where=None):
        if name == equation:
            if isinstance(stated, tuple):
                stated = (*stated[:-1], factor * stated[-1])
            else:
                stated = [factor, *stated] if isinstance(stated, list) else factor * stated
            prove(name, derived, stated, where)

    tag, namespace = f"derive-{equation}", {}
    (cells,) = [c for c in map(code_cells, LESSONS) if any(tag in tags(cell) for cell in c)]
    while tag not in tags(cells[0]):
        run(cells.pop(0).source, namespace)
    run(start, namespace)
    return objects(cells[0].source, namespace | {"prove": only_this_proof})


def one_per_cent_off(name, value):
    if isinstance(value, dict):
        return {key: one_per_cent_off(name, each) for key, each in value.items()}
    if isinstance(value, tuple):
        return tuple(f"{each}?" for each in value)
    if value is None or np.ndim(value):
        return None if value is None else 1.01 * value
    if value == 0 or math.isnan(value):
        return 0.01
    # For a logarithm, whichever is the subtler: 1% of it, or 1% of the quantity itself.
    return value + 0.01 * (min(abs(value), 1) if name.startswith("log_") else value)


def spoil_field(function, field):
    """Tell whether any notebook notices that this function gets this field wrong."""
    owner = ok.Comparison if function == "odds" else ok
    honest = getattr(owner, function)

    def spoiled(*args, **options):
        result = honest(*args, **options)
        object.__setattr__(result, field, one_per_cent_off(field, getattr(result, field)))
        return result

    setattr(owner, function, spoiled)
    return any_notebook_objects(f".{function}")


def any_notebook_objects(mentioning):
    sources = ["\n".join(cell.source for cell in code_cells(path)) for path in LESSONS]
    return any(objects(source, {}) for source in sources if mentioning in source)


def fields_of(result):
    """The public fields that hold numbers or parameter names; the rest echo the input."""
    values = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    echoes = {ok.Comparison: ["models"], ok.Odds: ["names"]}.get(type(result), [])
    return [
        name
        for name, value in values.items()
        if name[0] != "_" and name not in echoes and value is not None and np.size(value)
    ]


def mutants():
    for equation in EQUATIONS:
        yield (
            f"{equation}: {WRONG_STARTS[equation]}",
            partial(spoil_equation, equation, WRONG_STARTS[equation]),
        )
        for name, factor in WRONG_FACTORS.items():
            yield (
                f"{equation}: {name} in the stated form",
                partial(spoil_equation, equation, factor=factor),
            )
    simple = ok.simple_hypothesis(0)
    comparison = ok.compare({"a": simple, "b": simple})
    examples = {
        "linear_evidence": ok.linear_evidence([1], [1], sigma=1, prior_sd=1),
        "laplace_evidence": ok.laplace_evidence(lambda p: -p @ p, [stats.norm()]),
        "evidence": ok.evidence(lambda p: -p @ p, [stats.norm()]),
        "curve_evidence": ok.curve_evidence(
            lambda x, a: a, [1], [1], sigma=1, prior=[stats.norm()]
        ),
        "simple_hypothesis": simple,
        "compare": comparison,
        "odds": comparison.odds("a", "b"),
        "high_likelihood_region": ok.high_likelihood_region(1),
    }
    for function, result in examples.items():
        for field in fields_of(result):
            yield f"{function}: {field} off by 1%", partial(spoil_field, function, field)


def outcome(trial):
    try:
        return "caught" if trial() else "SURVIVED"
    except Exception as error:
        return f"CRASHED with {error!r:.100}"


def main():
    names, trials = zip(*mutants(), strict=True)
    # A process of its own keeps each fault from reaching the next.
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        if pool.apply(any_notebook_objects, [""]):
            sys.exit("A notebook fails with no fault planted; run make test.")
        caught = 0
        for name, result in zip(names, pool.imap(outcome, trials), strict=True):
            print(f"{result}  {name}", flush=True)
            caught += result == "caught"
    print(f"{caught} of {len(names)} planted faults caught")
    sys.exit(caught < len(names))


if __name__ == "__main__":
    main()
