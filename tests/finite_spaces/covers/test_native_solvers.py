"""The native solvers leave the caller's process as they found it. Each test has a process of its own."""

import os
import subprocess
import sys

import pytest

INTERRUPTED = """
import os, signal, subprocess, sys
from finite_spaces import families
from finite_spaces.covers.methods.maxsat import fewest_broken

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts a background job with SIGINT ignored.
near = families.hamming_cube(9).within(1)
clauses = [(row.nonzero()[0] + 1).tolist() for row in near]
for _ in range(4):
    try:
        work = fewest_broken(clauses, [-i for i in range(1, 513)], 512, lambda broken: None)
        next(work)
        subprocess.Popen(["sh", "-c", f"sleep 0.2; kill -INT {os.getpid()}"])
        sum(work)
    except KeyboardInterrupt:
        print("interrupted")
"""
OWN_MODEL = """
import highspy
from finite_spaces import families, minimum_cover

for _ in range(2):
    print(minimum_cover(families.hamming_cube(5), 1, timeout=None, certify=True).lower)
    model = highspy.Highs()
    model.setOptionValue("output_flag", False)
    model.setOptionValue("threads", 2)
    model.addVar(0, 1)
    print(model.run().name)
"""


def printed(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_each_ctrl_c_during_the_sat_search_is_a_keyboard_interrupt():
    assert printed(INTERRUPTED) == ["interrupted"] * 4


def test_the_callers_own_highs_model_may_use_other_threads_before_or_after():
    assert printed(OWN_MODEL) == ["7", "kOk"] * 2
