import random

import networkx as nx
import pytest

from exactwidth.audits.steps import Step
from exactwidth.audits.support import find_supports


def support(**steps):
    """Each step is (verdict, uses, repairs). The theorem is `t`, which only lists its steps if it is argued."""
    made, verdicts = [], {}
    for name, (verdict, uses, *repairs) in steps.items():
        trusted = verdict if verdict in ("cited", "argued") else None
        kind, reason = ("theorem", "") if name == "t" else ("step", "why")
        repaired = next(iter(repairs), None)
        made.append(Step(name, "", "", kind, uses=tuple(uses), repairs=repaired, trusted=trusted, reason=reason))
        verdicts[name] = verdict
    return find_supports(made, verdicts)[0]


@pytest.mark.parametrize(
    ("verdict", "status"),
    [("proved", "holds"), ("checked", "holds"), ("cited", "relies"), ("argued", "relies")]
    + [(verdict, "open") for verdict in ("refuted", "undefined", "vacuous", "unknown")],
)
def test_a_step_deep_down_sets_the_status(verdict, status):
    assert support(t=("argued", "a"), a=("proved", "b"), b=(verdict, ""), c=("refuted", "")).status == status


def test_a_refuted_theorem_is_open_whatever_its_steps():
    assert support(t=("refuted", "a"), a=("proved", "")).open == ("t",)


def test_a_repair_takes_the_place_of_its_step_and_of_what_that_used():
    found = support(t=("argued", "a"), a=("refuted", "b"), b=("refuted", ""), r=("proved", "c", "a"), c=("cited", ""))
    assert (found.status, found.repaired, found.holding, found.trusted) == ("repaired", (("a", "r"),), ("r",), ("c",))


def test_a_repair_that_lists_nothing_rests_on_what_its_step_used():
    assert support(t=("argued", "a"), a=("refuted", "b"), b=("refuted", ""), r=("proved", "", "a")).open == ("b",)


@pytest.mark.parametrize("verdict", ["refuted", "unknown", "vacuous"])
def test_a_repair_that_does_not_hold_repairs_nothing(verdict):
    found = support(t=("argued", "a"), a=("refuted", ""), r=(verdict, "", "a"))
    assert (found.status, found.open, found.repaired) == ("open", ("a",), ())


def test_a_repair_may_be_repaired_and_a_proved_one_beats_an_argued_one():
    steps = {"q": ("argued", "", "a"), "r": ("refuted", "", "a"), "s": ("proved", "", "r")}
    assert support(t=("argued", "a"), a=("refuted", ""), **steps).repaired == (("a", "r"), ("r", "s"))


def test_the_steps_under_a_theorem_are_its_descendants():
    for seed in range(30):
        chance = random.Random(seed)
        graph = nx.DiGraph((a, b) for a, b in nx.complete_graph("tabcdefgh").edges if chance.random() < 0.3)
        graph.add_node("t")
        verdicts = {name: chance.choice(["proved", "proved", "refuted"]) for name in graph}
        found = support(**{name: (verdicts[name], list(graph[name])) for name in graph})
        under = {"t", *nx.descendants(graph, "t")}
        assert {*found.open} == {name for name in under if verdicts[name] == "refuted"} == under - {*found.holding}


def test_a_very_deep_proof_needs_no_recursion():
    chain = {f"s{n}": ("proved", [f"s{n + 1}"] * (n < 4999)) for n in range(5000)}
    assert len(support(t=("argued", ["s0"]), **chain).holding) == 5000
