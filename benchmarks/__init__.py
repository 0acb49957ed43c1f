"""Benchmarks. Run them from the top of the checkout, as `python -m benchmarks.NAME DATA`."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
