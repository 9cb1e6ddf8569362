"""The cache and the running of tasks, with a stand-in for the work of deciding."""

import json
import os
import random
import stat
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from exactwidth.manuscripts.loading import load
from exactwidth.review.context import formulas
from exactwidth.review.planning import Plan
from exactwidth.review.results import Outcome, Repair
from exactwidth.review.running import cache as caching
from exactwidth.review.running.cache import Cache
from exactwidth.review.running.scheduling import Runner
from proofs_check.api.text import read_link

SUSPECT = Outcome(
    "suspect", "x < 1", (2,), ("x > 0",), {"x": "2"}, Repair("1", "3", "x < 3"), "one edit proves it", None, 5
)
FROZEN = Path(__file__).with_name("cache-1.json")


def tasks(keys):
    return [SimpleNamespace(key=key) for key in keys]


class Work:
    """Decides each task by naming it, last first, and is interrupted at the task `stop`."""

    def __init__(self, stop=None):
        self.done, self.stop = "", stop

    def __call__(self, batch):
        for task in reversed(batch):
            if task.key == self.stop:
                raise KeyboardInterrupt
            self.done += task.key
            yield task.key, Outcome("open", reason=task.key)


def test_outcomes_come_in_order_and_equal_tasks_are_decided_once():
    work, seen = Work(), []
    run = Runner(work, None, lambda *counts: seen.append(counts))
    assert [outcome.reason for outcome in run(tasks("abac"))] == list("abac")
    run(tasks("d"))
    assert (work.done, seen[-3:]) == ("cbad", [(3, 3), (3, 4), (4, 4)])


def test_an_interrupted_review_loses_no_finished_link(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        Runner(Work(stop="b"), Cache(tmp_path))(tasks("abcd"))
    outcomes = Runner(work := Work(), Cache(tmp_path))(tasks("abcd"))
    assert (work.done, [outcome.reason for outcome in outcomes]) == ("ba", list("abcd"))


def test_a_damaged_entry_is_a_miss_and_never_another_outcome(tmp_path):
    cache, rng = Cache(tmp_path), random.Random(0)
    cache.put("key", SUSPECT)
    (path,) = cache.folder.iterdir()
    whole = path.read_bytes()
    assert cache.get("key") == SUSPECT
    for damaged in (b"", b"[]", b"null", b"\xff", b"[" * 100_000, whole[:-9], whole.replace(b"suspect", b"proved")):
        path.write_bytes(damaged)
        assert cache.get("key") is None
    for _ in range(200):
        at = rng.randrange(len(whole))
        path.write_bytes(whole[:at] + bytes([rng.randrange(256)]) + whole[at + 1 :])
        assert cache.get("key") in (None, SUSPECT)


def test_the_stored_form_is_frozen(tmp_path):
    cache = Cache(tmp_path)
    cache.put("key", SUSPECT)
    (path,) = cache.folder.iterdir()
    assert json.loads(path.read_text())["format"] == 1
    path.write_bytes(FROZEN.read_bytes())
    assert cache.get("key") == SUSPECT


def test_another_version_of_the_program_starts_afresh(tmp_path, monkeypatch):
    Cache(tmp_path).put("key", SUSPECT)
    monkeypatch.setattr(caching, "_program", lambda: "newer")
    assert Cache(tmp_path).get("key") is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_the_cache_is_private_and_what_is_unused_expires(tmp_path):
    cache = Cache(tmp_path / "new")
    for key in ("used", "unused"):
        cache.put(key, SUSPECT)
    for path in cache.folder.iterdir():
        os.utime(path, (long_ago := time.time() - 40 * 24 * 3600, long_ago))
    cache.get("used")
    cache.expire()
    assert (cache.get("used"), cache.get("unused")) == (SUSPECT, None)
    assert stat.S_IMODE(cache.folder.stat().st_mode) == 0o700


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "file").write_text("")
    cache = Cache(tmp_path / "file")
    assert [outcome.reason for outcome in Runner(Work(), cache)(tasks("a"))] == ["a"]
    assert "cannot write" in cache.fault


def test_a_rerun_plans_the_same_tasks_and_reads_only_the_formulas_that_changed(tmp_path, monkeypatch):
    text = r"Let $x \in %s$ and $f(x) = 2x$. Then \[ f(x) = x + x \] and \[ %s \le 5 \]"
    paper, cache, read = tmp_path / "paper.md", Cache(tmp_path), []
    monkeypatch.setattr(formulas, "read_link", lambda link, **told: read.append(link) or read_link(link, **told))

    def planned(memo):
        read.clear()
        plan = Plan(load(paper), 1, memo)
        return [(plan.of(site).work, site.reading) for site in plan.sites]

    for space, side, changed in ((r"\mathbb{R}", "a", 4), (r"\mathbb{R}", "b", 1), (r"\mathbb{R}^d", "b", 3)):
        paper.write_text(text % (space, side))
        with cache.memo(paper) as memo:
            again = planned(memo)
        assert len(read) == changed
        assert again == planned(None)
