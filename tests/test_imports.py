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


def test_scipy_waits_until_it_is_needed_so_that_workers_start_quickly():
    script = "import sys, ockham_lib; sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
