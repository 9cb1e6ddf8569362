"""Processes, clusters and checkpoints: the answer never depends on who ran the shards."""

import json
import os
import shutil
import signal
import socket
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

from exactwidth import search
from exactwidth.conjectures.language.cases import Case, Tally, failure
from exactwidth.conjectures.running import plans
from exactwidth.conjectures.running.checkpoints import Mark, open_ledger
from proofs_check.errors import InputError

SAMPLE = Path(__file__).with_name("checkpoint-1.json")
OPTIONS = {"points": "x,y", "classes": "k", "over": "integer:3", "max_points": 5, "timeout": 600}
HOLDS = "abs(f(k,x) - f(k,y)) <= 2*d(x,y)"
FAILS = "size < 5 or f(k,x) + f(k,y) < 3*cover(1)"


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(plans, "_SPACES_A_SHARD", 4)


def interrupt_after(count):
    seen = []

    def progress(now):
        seen.append(now)
        if len(seen) == count:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize(("claim", "verdict"), [(HOLDS, "checked"), (FAILS, "refuted")])
def test_one_process_two_and_a_resumed_run_agree(small_shards, tmp_path, claim, verdict):
    whole, rest = [], []
    alone = search(claim, **OPTIONS, progress=whole.append)
    assert alone.verdict == verdict and [now.share for now in whole] == sorted(now.share for now in whole)
    assert search(claim, **OPTIONS, jobs=2) == alone
    path = tmp_path / "run.json"
    with pytest.raises(KeyboardInterrupt):
        search(claim, **OPTIONS, checkpoint=path, progress=interrupt_after(15))
    assert search(claim, **OPTIONS, checkpoint=path, progress=rest.append) == alone
    assert len(rest) == len(whole) - 15
    assert search(claim, **OPTIONS, checkpoint=path, progress=interrupt_after(1)) == alone


def test_shards_that_finish_out_of_turn_are_kept_and_added_in_order(tmp_path):
    def shard(index, stage, diameter):
        distances = ((Fraction(0), Fraction(diameter)), (Fraction(diameter), Fraction(0)))
        return Mark(index, stage, ""), Tally(cases=10**index, refutation=failure(Case(distances)) if diameter else None)

    shards = [shard(0, "a", 0), shard(1, "b", 3), shard(2, "b", 2), shard(3, "c", 1)]
    for number, order in enumerate(permutations(shards)):
        path = tmp_path / f"{number}.json"
        for mark, tally in order:
            ledger = open_ledger(path, {})
            assert not ledger.has(mark)
            ledger.record(mark, tally)
            ledger.save(path)
        assert (ledger.tally.cases, ledger.tally.refutation) == (111, shards[2][1].refutation)


def test_a_worker_process_that_dies_leaves_the_answer_unknown():
    result = search(lambda space: os._exit(1), max_points=3, jobs=2, timeout=600)
    assert (result.verdict, result.note) == ("unknown", "a worker process died")


def test_a_cluster_that_loses_a_worker_midway_gives_the_same_answer(small_shards):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **local) as cluster:
        victim, seen = cluster.workers[0].pid, []

        def progress(now):
            seen.append(now)
            if len(seen) == 10:
                os.kill(victim, signal.SIGKILL)

        result = search(HOLDS, **OPTIONS, scheduler=cluster.scheduler_address, progress=progress)
    assert len(seen) > 20
    assert result == search(HOLDS, **OPTIONS)


def test_a_scheduler_that_does_not_answer_is_named():
    pytest.importorskip("distributed")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            search("diam > 0", over="graphs", scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}", timeout=1)


@pytest.mark.parametrize(
    "change",
    [
        {"claim": FAILS},
        {"given": "x != y"},
        {"max_points": 4},
        {"class_count": 3},
        {"empty_classes": "diameter"},
        {"over": "trees"},
    ],
)
def test_a_checkpoint_of_another_search_is_refused_and_kept(tmp_path, change):
    path = Path(shutil.copy(SAMPLE, tmp_path))
    with pytest.raises(InputError, match="checkpoint of another search"):
        search(**{"claim": HOLDS, **OPTIONS, **change}, checkpoint=path)
    assert path.read_bytes() == SAMPLE.read_bytes()


def test_a_checkpoint_of_another_predicate_is_refused(tmp_path):
    def below(limit):
        return lambda space: space.diameter < limit

    options = {"max_points": 4, "checkpoint": tmp_path / "run.json"}
    assert search(below(9), **options) == search(below(9), **options)
    with pytest.raises(InputError, match="another search"):
        search(below(2), **options)


def test_the_frozen_checkpoint_still_resumes(tmp_path):
    rest = []
    resumed = search(HOLDS, **OPTIONS, checkpoint=shutil.copy(SAMPLE, tmp_path), progress=rest.append)
    assert resumed == search(HOLDS, **OPTIONS)
    assert [now.size for now in rest] == [4, 5]


def test_a_checkpoint_that_was_cut_differently_is_refused(small_shards, tmp_path):
    with pytest.raises(InputError, match="cuts this search differently"):
        search(HOLDS, **OPTIONS, checkpoint=shutil.copy(SAMPLE, tmp_path))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:100], "not a checkpoint"),
        (lambda text: "[1, 2]", "not a checkpoint"),
        (lambda text: json.dumps(json.loads(text) | {"format": 2}), "format 2"),
        (lambda text: text.replace('"index": 1', '"index": 3'), "damaged or was edited"),
    ],
)
def test_a_spoilt_checkpoint_is_refused(tmp_path, spoil, message):
    (path := tmp_path / "run.json").write_text(spoil(SAMPLE.read_text()))
    with pytest.raises(InputError, match=message):
        search(HOLDS, **OPTIONS, checkpoint=path)
