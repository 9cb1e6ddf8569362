"""The worker stops native code, survives its own death, and does not outlive its parent."""

import math
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from proofs_check import InputError, parse
from proofs_check.runtime import worker

linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc, or needs the memory cap")


def test_one_worker_is_reused_and_passes_on_results_and_errors():
    first = worker.call(os.getpid, seconds=60)
    assert worker.call(math.factorial, 5, seconds=60) == 120
    with pytest.raises(InputError):
        worker.call(parse, "1 +", seconds=60)
    assert worker.call(print, "noise on standard output", seconds=60) is None
    assert worker.call(os.getpid, seconds=60) == first != os.getpid()


def test_the_worker_follows_the_working_directory(tmp_path, monkeypatch):
    worker.call(os.getpid, seconds=60)
    monkeypatch.chdir(tmp_path)
    assert tmp_path.samefile(worker.call(os.getcwd, seconds=60))


def test_native_code_is_stopped_and_the_next_call_works():
    with pytest.raises(worker.OutOfTime):
        worker.call(pow, 7, 10**9, seconds=0.1)
    assert worker.call(abs, -1, seconds=60) == 1


def test_progress_survives_the_deadline_and_start_up_is_not_counted(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text(
        "import time\nfrom proofs_check.runtime import worker\n"
        "if worker._to_parent: time.sleep(1.2)\n"
        "def work():\n    worker.report('halfway')\n    time.sleep(600)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with ThreadPoolExecutor(1) as pool, pytest.raises(worker.OutOfTime) as stop:
        pool.submit(worker.call, __import__("slow_to_load").work, seconds=1).result()
    assert stop.value.latest == "halfway"


@linux
def test_memory_is_capped():
    with pytest.raises(worker.Crashed):
        worker.call(bytearray, 1 << 30, seconds=60)


def test_each_thread_has_its_own_worker():
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        assert len({pool.submit(worker.call, os.getpid, seconds=60).result() for pool in (one, other)}) == 2


@linux
def test_a_busy_worker_dies_with_its_parent():
    script = (
        "import os; from proofs_check.runtime.worker import call\n"
        "print(call(os.getpid, seconds=60), flush=True); call(pow, 7, 10**9, seconds=600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        status = Path(f"/proc/{int(parent.stdout.readline())}/stat")
        time.sleep(0.2)
        parent.kill()
    for _ in range(600):
        try:
            if status.read_text().rpartition(")")[2].split()[0] == "Z":
                return
        except OSError:
            return
        time.sleep(0.05)
    pytest.fail("the worker is still running")
