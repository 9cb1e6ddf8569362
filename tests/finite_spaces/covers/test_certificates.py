"""The checker accepts the frozen sample, and no certificate of a false statement."""

import json
from pathlib import Path
from random import Random

import networkx as nx
import numpy as np
import pytest

from finite_spaces import (
    FiniteSpace,
    SpaceError,
    families,
    is_cover,
    least_radius,
    maximum_packing,
    minimum_cover,
    verify_cover,
)
from finite_spaces.covers.replay import Rejected, replay

SAMPLE = Path(__file__).with_name("format-1.json")


def changed(**changes):
    return json.loads(SAMPLE.read_text()) | changes


def test_the_frozen_sample_which_uses_every_rule_is_valid():
    verification = verify_cover(SAMPLE)
    assert verification.valid and verification
    assert verification.reading == "N(1) = 4 in a space of 9 points and diameter 10"


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (changed(lower=5), "step"),
        (changed(radius="3"), "step"),
        (changed(radius="1/2"), "no centre is within"),
        (changed(radius=1), '"radius" is missing or malformed'),
        (changed(centres=["a", "c", "f"]), "of the point h"),
        (changed(centres=["z"]), "no point z"),
        (changed(steps=[]), "steps end before"),
        (changed(steps=[*changed()["steps"], ["drop", []]]), "no goal is left"),
        (changed(steps=[["_take", 0]]), "step 1 is malformed"),
        (changed(steps=[["weigh", [0, 1], [5, -5], 1]]), "step 1 is malformed"),
        (changed(steps=[["weigh", [0], [0.5], 0]]), "step 1 is malformed"),
        (changed(lower=True), '"lower"'),
        (changed(format=2), "format 1"),
        (changed(upper=3), "no meaning"),
        (changed(below="0"), "nothing for the steps"),
        (changed(space={"points": ["a", "b"], "edges": [[0, 2, "1"]]}), "ends at no point"),
        (changed(space={"points": list("abc"), "distances": [[], ["1"], ["5", "1"]]}), "not a metric"),
        ([], "not a certificate"),
    ],
)
def test_a_changed_certificate_is_rejected(certificate, reason):
    verification = verify_cover(certificate)
    assert not verification.valid and not verification
    assert reason in verification.reason


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([["replace", [[1, 0]]]], "covers less"),
        ([["replace", [[1, 1]]]], "two centres"),
        ([["replace", [[0, 1], [1, 0]]]], "two centres"),
        ([["force", [0]]], "more than one"),
        ([["drop", [0]], ["force", [0]]], "not among"),
        ([["drop", [9]]], "no such point"),
        ([["split", [0], 1]], "serves both"),
        ([["drop", [0]], ["weigh", [0, 2], [1, 1], 1]], "not left to cover"),
        ([["weigh", [0, 2], [1], 1]], "one weight"),
        ([["weigh", [0, 2], [2**61, 2**61], 1]], "too large"),
        ([["branch", 3, []]], "no such centre"),
        ([["branch", 0, [[1, 0, 2]]]], "not a symmetry"),
        ([["branch", 0, [[1, 1, 1]]]], "not a permutation"),
        ([["branch", 0, []], ["weigh", [2], [1], 1]], "steps end before"),
    ],
)
def test_each_rule_guards_its_condition(steps, reason):
    with pytest.raises(Rejected, match=reason):
        replay(families.path(3).within(1), 2, steps)


def test_no_sequence_of_steps_proves_more_than_is_true():
    random, proved = Random(0), set()
    near = families.cycle(4).within(1)  # it needs 2

    def some():
        return random.sample(range(4), random.randint(1, 4))

    def weigh(points):
        return ["weigh", points, [random.randrange(4) for _ in points], random.randrange(5)]

    makers = [
        lambda: ["drop", some()[:1]],
        lambda: ["replace", [random.sample(range(4), 2)]],
        lambda: ["force", some()[:1]],
        lambda: ["split", some(), random.randrange(3)],
        lambda: ["branch", random.randrange(4), [some()] * random.randrange(2)],
        lambda: weigh(some()),
    ]
    for trial in range(160):
        steps, needed = [], 2 + trial % 2
        for _ in range(40):
            try:
                replay(near, needed, [*steps, step := random.choice(makers)()])
                proved.add(needed)
                break
            except Rejected as error:
                steps += [step] * ("steps end" in str(error))
    assert proved == {2}


def test_a_space_that_is_given_must_be_the_certificate_s_own():
    certificate = minimum_cover(families.path(4), 1).certificate
    reordered = FiniteSpace.from_points({"2": (2, 0), "0": (0, 0), "3": (3, 0), "1": (1, 0)})
    assert verify_cover(certificate, reordered).valid
    for other in (families.cycle(4), families.path(5), FiniteSpace.from_points([0, 0.5, 1, 1.5])):
        assert "another space" in verify_cover(certificate, other).reason


def test_a_least_radius_cannot_be_moved():
    space = FiniteSpace.from_matrix(np.array([[0, 2, 5], [2, 0, 3], [5, 3, 0]]))
    certificate = least_radius(space, 1).certificate
    assert verify_cover(certificate).reading.startswith("N(3) <= 1, and N(r) >= 2 for r < 3,")
    for key, value in (("below", "3.001"), ("radius", "2.999")):
        assert not verify_cover(certificate | {key: value}).valid


def test_a_file_that_is_not_json_is_bad_input(tmp_path):
    (tmp_path / "c.json").write_text("{")
    with pytest.raises(SpaceError, match="not a certificate"):
        verify_cover(tmp_path / "c.json")


def test_a_point_that_is_weighed_again_and_again_cannot_overflow_the_sums():
    repeats = 2**20 + 1
    with pytest.raises(Rejected, match="weighed twice"):
        replay(np.ones((4096, 4096), dtype=bool), 2, [["weigh", [0] * repeats, [2**31 - 1] * repeats, 0]])


def test_the_heaviest_weights_prove_nothing_false():
    with pytest.raises(Rejected, match="steps end before"):
        replay(np.ones((4096, 4096), dtype=bool), 2, [["weigh", list(range(4096)), [2**31 - 1] * 4096, 0]])


def test_a_networkx_graph_serves_as_a_space():
    graph = nx.path_graph(7)
    cover = minimum_cover(graph, 1, certify=True)
    assert (cover.lower, cover.upper, least_radius(graph, 1).radius, maximum_packing(graph, 2).lower) == (3, 3, 3, 3)
    assert is_cover(graph, cover.centres, 1) and verify_cover(cover.certificate, graph)
    with pytest.raises(SpaceError, match="from_matrix"):
        minimum_cover([[0, 1], [1, 0]], 1)
