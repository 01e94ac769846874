"""Settings that the tests and the notebooks' kernels inherit."""

import os

# On a slow machine a progress bar would appear, and count as a changed output.
os.environ["TQDM_DISABLE"] = "1"
