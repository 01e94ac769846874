"""Plant one fault at a time, and demand that an assertion in a notebook catches it.

The cells run directly, with no comparison of outputs, and a crash does not count as a catch.
"""

import contextlib
import dataclasses
import io
import math
import multiprocessing
import sys
from collections import Counter
from functools import partial

import numpy as np
from scipy import stats

import ockham_lib as ok
from ockham_lib.course import derive
from ockham_lib.course.derivations.chain import Link
from ockham_lib.course.derivations.equation import Equation
from tools.notebooks import (
    LESSONS,
    SOLUTIONS,
    code_cells,
    name_of,
    recorded,
    run,
    run_all,
    tags,
)

SLIPS = {"a sign": "-1", "a factor of 2": "2", "a lost 2 pi": "1/(2*pi)"}


def objects(action):
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            action()
    except AssertionError:
        return True
    return False


def spoiled(line, factor):
    """Multiply an expression, or an equation's right side, by a factor. A zero becomes it."""
    left, equals, right = line.rpartition(" = ")
    if right in ("0", "zero"):
        return f"{left}{equals}{factor if right == '0' else 'Y'}"
    if right.startswith("pm("):
        return f"{left}{equals}{right[:-1]}*({factor}))"
    return f"{left}{equals}({factor})*({right})"


def links_of(call):
    steps = call.arguments[1:]
    return [s if isinstance(s, Link) else Link(s[0], s[1], s[2:]) for s in steps]


def rederive(call, links):
    derive(call.arguments[0], *links, **call.options)


def wrong_lines(path, calls):
    """Each line of each chain in turn, the middle ones included."""
    for call in (call for call in calls if call.helper == "derive"):
        for place, link in enumerate(links_of(call)):
            for slip, factor in SLIPS.items():
                links = links_of(call)
                links[place] = dataclasses.replace(link, line=spoiled(link.line, factor))
                where = f"{name_of(path)}: {slip} where we {link.reason[:50]!r}"
                yield "line", where, partial(objects, partial(rederive, call, links))


def wrong_premises(path, calls):
    """Each definition, premise or recalled result that a chain cites."""
    chains = [call for call in calls if call.helper == "derive"]
    for premise in (call.result for call in calls if call.helper != "derive"):
        citing = [c for c in chains if any(premise in link.cited for link in links_of(c))]
        if citing:
            yield "premise", f"{name_of(path)}: {premise}", partial(doubt, premise, citing)


def doubt(premise, chains):
    # The factor varies with the premise's argument, since a constant one can cancel from a ratio.
    factor = {"(j)": "1 + j", "(Theta)": "2 + Theta[1]"}.get(premise.left[premise.left.find("(") :])
    wrong = dataclasses.replace(premise, right=spoiled(premise.right, factor or "3"))

    def misquoting(link):
        cited = tuple(wrong if each == premise else each for each in link.cited)
        return dataclasses.replace(link, cited=cited)

    return any(objects(partial(rederive, c, map(misquoting, links_of(c)))) for c in chains)


def wrong_results(path, calls):
    """Each numbered equation, after its proof, so that only its numerical check can object."""
    for number in (call.result.number for call in calls if call.result.number):
        yield "result", f"{number} off by 2%", partial(spoil_result, path, number)


def spoil_result(path, number):
    namespace, _ = run_all(path)
    for name, value in namespace.items():
        if isinstance(value, Equation) and value.number == number:
            namespace[name] = dataclasses.replace(value, right=spoiled(value.right, "1.02"))
    (cell,) = [cell for cell in code_cells(path) if f"check-{number}" in tags(cell)]
    return objects(partial(run, cell.source, namespace))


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

    def dishonest(*args, **options):
        result = honest(*args, **options)
        object.__setattr__(result, field, one_per_cent_off(field, getattr(result, field)))
        return result

    setattr(owner, function, dishonest)
    return any_notebook_objects(f".{function}")


def any_notebook_objects(mentioning):
    paths = [path for path in LESSONS if mentioning in path.read_text()]
    return any(objects(partial(run_all, path)) for path in paths)


def fields_of(result):
    """The public fields that hold numbers or parameter names; the rest only describe the run."""
    values = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    others = {ok.Comparison: ["models"], ok.Odds: ["names"], ok.Evidence: ["method", "n_calls"]}
    echoes = others.get(type(result), [])
    return [
        name
        for name, value in values.items()
        if name[0] != "_" and name not in echoes and value is not None and np.size(value)
    ]


def wrong_fields():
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
            yield "field", f"{function}: {field} off by 1%", partial(spoil_field, function, field)


def mutants():
    for path in LESSONS + SOLUTIONS:
        calls = recorded(path)  # This also shows that it passes with no fault planted.
        for kind in (wrong_lines, wrong_premises, wrong_results):
            yield from kind(path, calls)
    yield from wrong_fields()


def outcome(trial):
    try:
        return "caught" if trial() else "SURVIVED"
    except Exception as error:
        return f"CRASHED with {error!r:.100}"


def main():
    kinds, names, trials = zip(*mutants(), strict=True)
    missed = []
    # A process of its own keeps each fault from reaching the next. Forked, it starts with every
    # honest link already proved.
    with multiprocessing.get_context("fork").Pool(maxtasksperchild=1) as pool:
        for kind, name, result in zip(kinds, names, pool.imap(outcome, trials), strict=True):
            print(f"{result}  {name}", flush=True)
            missed += [kind] * (result != "caught")
    for kind, count in Counter(kinds).items():
        print(f"Wrong {kind}s: {count - missed.count(kind)} of {count} caught")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
