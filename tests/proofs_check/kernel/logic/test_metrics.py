"""The laws of a declared metric: what follows from them, and each guard by a false claim that it alone stops."""

import pytest

from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.logic.steps import opening
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Call, Claim, Compare, Var, rational
from proofs_check.notation import read_claim
from proofs_check.prover import find_proof

x, y, v = map(Var, "xyv")


@pytest.mark.parametrize(
    "claim",
    [
        "abs(d(x,z) - d(y,z)) <= d(x,y)",
        "d(x,w) <= d(x,y) + d(z,y) + d(z,w)",
        "x == y or d(y,x) > d(x,x)",
        r"|\inf_{z \in S} d(x,z) - \inf_{z \in S} d(y,z)| \le d(x,y)",
        r"|\sup_{z \in S} d(z,x) - \sup_{z \in S} d(z,y)| \le d(x,y)",
    ],
)
def test_consequences_of_the_axioms(claim):
    assert find_proof(read_claim(claim, functions="d:metric"), 120, strict=True).verdict == "proved"


@pytest.mark.parametrize(
    "args",
    [
        (Call("g", (x, y)), x),
        (Call("d", (x, y, y)), x),
        (Call("d", (x, v)), x),
        (Call("d", (x, y)), v),
        (Call("m", (x, y)), x),
        (x, x),
    ],
)
def test_only_a_declared_metric_between_points_of_one_sort_has_the_laws(args):
    functions = (("d", "metric"), ("m", "metric"), ("g", ""))
    context = opening(Claim(Compare((x, rational(0)), (">",)), functions=functions, vectors=("v", "m")))
    LAWS["metric"].instance(context, [Call("d", (x, y)), x])
    with pytest.raises(Rejected):
        LAWS["metric"].instance(context, args)
