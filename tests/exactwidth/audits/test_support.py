import random

import networkx as nx
import pytest

from exactwidth.audits.steps import Step
from exactwidth.audits.support import find_supports


def support(**steps):
    """Each step is (verdict, uses, repairs, generalises). The theorem is `t`; if argued, it only lists its steps."""
    made, verdicts = [], {}
    for name, (verdict, uses, *others) in steps.items():
        trusted = verdict if verdict in ("cited", "argued") else None
        kind, reason = ("theorem", "") if name == "t" else ("step", "why")
        links = dict(zip(("repairs", "generalises"), others, strict=False))
        made.append(Step(name, "", "", kind, uses=tuple(uses), trusted=trusted, reason=reason, **links))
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


def test_a_proved_repair_beats_a_checked_one():
    found = support(t=("argued", "a"), a=("refuted", ""), q=("checked", "", "a"), r=("proved", "", "a"))
    assert (found.repaired, found.rests_on_proofs) == ((("a", "r"),), True)


@pytest.mark.parametrize("verdict", ["checked", "cited", "argued"])
def test_a_general_proof_takes_the_place_of_its_step_and_of_what_that_used(verdict):
    found = support(
        t=("argued", "a"), a=(verdict, "b"), b=("checked", ""), g=("proved", "c", None, "a"), c=("cited", "")
    )
    assert (found.generalised, found.trusted, found.unproved, found.rests_on_proofs) == (
        (("a", "g"),),
        ("c",),
        (),
        True,
    )


@pytest.mark.parametrize("verdict", ["checked", "argued", "cited", "unknown", "refuted"])
def test_only_a_proof_generalises(verdict):
    found = support(t=("argued", "a"), a=("checked", ""), g=(verdict, "", None, "a"))
    assert (found.generalised, found.unproved, found.rests_on_proofs) == ((), ("a",), False)


@pytest.mark.parametrize("verdict", ["refuted", "unknown"])
def test_a_general_proof_hides_no_failure(verdict):
    found = support(t=("argued", "a"), a=(verdict, ""), g=("proved", "", None, "a"))
    assert (found.open, found.rests_on_proofs) == (("a",), False)


def test_a_citation_covers_the_checks_below_it_but_is_no_proof_by_itself():
    steps = {"a": ("cited", "b"), "b": ("checked", ""), "p": ("proved", "")}
    assert support(t=("argued", "ap"), **steps).rests_on_proofs
    assert not support(t=("argued", "a"), **steps).rests_on_proofs
    assert support(t=("argued", "abp"), **steps).unproved == ("b",)


def test_a_theorem_that_is_only_checked_does_not_rest_on_proofs():
    assert support(t=("checked", "")).unproved == ("t",)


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
