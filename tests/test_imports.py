import subprocess
import sys


def test_the_numerical_modules_stand_alone():
    script = """
import sys
import ockham_lib as ok, ockham_lib.datasets
from scipy import stats
ok.curve_evidence(lambda x, a: a * x, [1], [1], sigma=1, prior=[stats.norm()])
sys.exit(str({"sympy", "matplotlib", "pandas", "ockham_lib.course"} & set(sys.modules) or "") or 0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_scipy_waits_until_it_is_needed():
    script = "import sys; from ockham_lib import *; sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_worker_imports_no_method_so_that_it_starts_quickly():
    script = """
import sys, ockham_lib.model.calls
sys.exit(str({"scipy", "ockham_lib.linear", "ockham_lib.nonlinear"} & set(sys.modules) or "") or 0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
