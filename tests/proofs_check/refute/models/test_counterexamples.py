"""False claims fall on a small model, true ones never do, and the witness reads as a person would give it."""

import json
from pathlib import Path

import pytest

from proofs_check import prove
from proofs_check.deadline import Deadline
from proofs_check.notation import read_claim
from proofs_check.refute.models.refuter import ModelRefuter
from proofs_check.runtime.witnesses import find_witness

SORTS = ("random", "event", "vector", "matrix", "set", "independent", "large")
FALSE = [
    json.loads(line)
    for line in (Path(__file__).parents[3] / "cases" / "false-beyond-scalars.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize("case", FALSE, ids=[case["id"] for case in FALSE])
def test_a_false_claim_has_a_witness(case):
    sorts = {key: case[key] for key in SORTS if key in case}
    claim = read_claim(case["claim"], case["given"], case["int"], functions=case.get("function", ()), **sorts)
    assert find_witness(claim, 120).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "options"),
    [
        (r"\|x\| \ge 0", [], {}),
        (r"\Pr[A \cup B] \le \Pr[A] + \Pr[B]", [], {"event": "A,B"}),
        (r"\mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y]", [], {"independent": ["X,Y"]}),
        (r"\mathbb{E}[\mathbb{E}[X \mid Y]] = \mathbb{E}[X]", [], {}),
        (r"\mathbb{E}[f(X)] = \mathbb{E}[f(Y)]", ["X = Y"], {"functions": "f"}),
        (r"\mathbb{E}_{x \sim P}[f(x)] = \mathbb{E}_{x \sim Q}[f(x)]", ["P = Q"], {"functions": "f"}),
        (r"\mathbb{E}[\ln X] \le \ln \mathbb{E}[X]", [], {}),
        (r"f(\mathbb{E} X) \le \mathbb{E}[f(X)]", [], {"functions": "f:convex"}),
        (r"f(x) \le f(\max\{x, \|v\|\})", [], {"functions": "f:increasing"}),
        (r"d(x, z) \le d(x, y) + d(y, z)", [], {"functions": "d:metric"}),
        (r"|\{x, y\}| \le 1 + \|v\|", ["x = y"], {}),
        (r"|A \cup B| + |A \cap B| = |A| + |B|", [], {"set": "A,B"}),
        (r"\|A x\| \le \|A\|_{op} \|x\|", [], {"matrix": "A", "vector": "x"}),
        (r"x^\top A x \ge 0", [r"A \succeq 0"], {"matrix": "A", "vector": "x"}),
        (r"\det(A B) = \det(A) \det(B)", [], {"matrix": "A,B"}),
        (r"\mathrm{KL}(p \| q) \ge 0", [], {"vector": "p,q"}),
        (r"f(a) \le 1", [r"\forall x \in \mathbb{R}: f(x) \le 1"], {"functions": "f"}),
        (r"\sup_{s > 0} (s - s^2/7) \ge 7/4", [], {}),
    ],
)
def test_a_true_claim_has_none(claim, given, options):
    """No prover helps here, so a binder that was only sampled must confirm nothing."""
    refuter = ModelRefuter(read_claim(claim, given, **options), Deadline(), lambda *_: False, lambda term: term)
    assert all(refuter.run(0) is None for _ in range(22))
    assert refuter.models >= 5


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("a[1] <= 0 <= sum(a[t]^2 for t in 1..infinity())", []),
        ("all(a[i] <= if(i == 0, 0, sum(a[t]^2 for t in 1..infinity())) for i in 0..1)", []),
        ("b > 0", ["not all(if(i == 0, b, sum(1/t for t in 1..infinity())) > 0 for i in 0..1)"]),
    ],
)
def test_a_series_that_is_passed_by_must_still_be_shown_to_converge(claim, given):
    """One part decides the statement without the series, of which nothing can be proved here."""
    refuter = ModelRefuter(read_claim(claim, given), Deadline(), lambda *_: False, lambda term: term)
    assert all(refuter.run(0) is None for _ in range(10))
    assert refuter.models >= 3


def test_a_random_variable_is_given_by_its_law():
    result = prove(r"\mathbb{E}[X^2] \le \mathbb{E}[X]^2", timeout=120)
    assert result.witness["X"] in ("0 or 1, each with chance 1/2", "1 or 0, each with chance 1/2")
    assert (result.sides.left, result.sides.right) == ("1/2", "1/4")


def test_a_quantity_keeps_its_flat_name_in_the_witness():
    witness = prove(r"\mathbb{E}[X] \le 0", timeout=120).witness
    assert (witness["X"], witness["E_X"]) == ("1 for certain", "1")


def test_the_terminal_shows_the_model(cli):
    run = cli("prove", r"\langle x, y \rangle \ge \|x\| \|y\|", "--timeout", 120)
    assert run.code == 1
    assert "    x is (" in run.out
    assert "the sides are then -1 < 1" in run.out


def test_a_notion_with_no_mathematics_is_not_refuted():
    result = prove(r"I(X; Y) \ge 0", timeout=120)
    assert (result.verdict, result.witness, result.repair) == ("unknown", None, None)
    assert "cannot occur" in result.reason
