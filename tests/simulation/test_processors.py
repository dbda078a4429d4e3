"""A seed gives the same studies whichever vector instructions numpy finds."""

import os
import subprocess
import sys

import numpy as np

SIMULATION = """
import bordatheory as bt
model = bt.PlackettLuce(range(16, 26), m=4)
print([row.error_rate for row in bt.simulate(model, k=3, p="0.2", r=1000, trials=1000)])
"""


def error_rates(disabled):
    environment = os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(disabled)}
    return subprocess.check_output([sys.executable, "-c", SIMULATION], env=environment)


def test_the_error_rates_do_not_depend_on_the_processor():
    assert error_rates([]) == error_rates(np.show_config(mode="dicts")["SIMD Extensions"].get("found", []))
