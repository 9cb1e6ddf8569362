"""The proof for every metric space, and its trusted translation against the finite search."""

import json
import random

import pytest

from exactwidth import search
from exactwidth.conjectures.language.conjecture import read_conjecture
from exactwidth.conjectures.language.general import in_general
from exactwidth.conjectures.proofs import prove_in_general
from proofs_check.errors import InputError
from proofs_check.prover import find_proof

LIPSCHITZ = "abs(f(k,x) - f(k,y)) <= 2*d(x,y)"
NAMED = {"points": "x,y", "classes": "k"}
SMALL = {"over": "integer:3", "min_points": 1, "max_points": 4, "timeout": 600}
MEASURES = (
    "0", "d(x,y)", "2*d(y,x)", "diam", "width(x)", "dist(x,k)", "dist(y,k) + d(x,y)", "f(k,x)", "f(h(x),x)",
    "-width(x)", "max(d(x,z) for z in points)", "min(d(x,z) for z in points if z != x)", "dist(x, ball(y, 1))",
)  # fmt: skip


def test_the_lipschitz_claim_is_proved_beside_its_finite_verdict(cli):
    options = "--point x,y --class k --max-points 3 --proof-timeout 120 --json"
    run = cli("search", LIPSCHITZ, *options.split())
    answer = json.loads(run.out)
    assert (run.code, answer["verdict"], answer["evidence"]) == (0, "checked", "solver")
    assert (answer["proof"]["verdict"], answer["proof"]["evidence"]) == ("proved", "certificate")
    assert answer["proof"]["scope"] == "every metric space, every classifier with 2 or more classes, none empty"


def test_a_proof_that_needs_finitely_many_points_says_so():
    assert search("d(x,y) <= diam", points="x,y", **SMALL, proof_timeout=120).proof.scope == "every finite metric space"


def test_only_a_checked_claim_is_attempted():
    assert search("d(x,y) > 0", points="x,y", **SMALL).to_json()["proof"] is None
    assert search("d(x,y) >= 0", points="x,y", **SMALL, proof_timeout=0).proof is None
    with pytest.raises(InputError, match="--proof-timeout"):
        search("diam >= 0", proof_timeout=-1)


@pytest.mark.parametrize(
    ("claim", "options", "part"),
    [
        ("cover(1) >= 1", {}, "cover"),
        ("all(size(S) >= 0 for S in subsets(points))", {}, "subsets"),
        ("width(x) >= 0", {"empty_classes": "infinite"}, "empty classes"),
        ("dist(x, k + 1) >= 0", {}, "a class that is worked out from numbers"),
        ("dist(x, 3) >= 0", {"class_count": [2, 3]}, "a class that is worked out from numbers"),
    ],
)
def test_what_has_no_translation_is_named(claim, options, part):
    proof = prove_in_general(read_conjecture(claim, **NAMED, **options), 120)
    assert (proof.verdict, proof.note) == ("unknown", f"the prover cannot take {part}")


def test_an_extreme_over_nothing_is_not_taken_to_exist():
    claim = "min(d(x,z) for z in points if d(x,z) > 5) >= 0"
    assert search(claim, points="x", **SMALL).verdict == "undefined"
    inhabited, conclusion = in_general(read_conjecture(claim, points="x")).claims
    assert find_proof(conclusion, 120).verdict == "proved"
    assert search(inhabited.conclusion, points="x", **SMALL).verdict == "refuted"


def test_whatever_is_proved_holds_in_the_finite_search():
    """So no claim that the search refutes or finds undefined is proved. A slow machine only makes the prover weaker."""
    rng, false = random.Random(0), 0
    for _ in range(25):
        claim = f"{rng.choice(MEASURES)} {rng.choice(['<=', '<=', '<'])} {rng.choice(MEASURES)}"
        given = rng.choice([(), (), "x != y", "h(x) != h(y)", "h(x) == k"])
        result = search(claim, given=given, **NAMED, **SMALL, class_count=[2, 3])
        if result.verdict != "checked":
            false += 1
            assert not all(find_proof(each, 0.15).verdict == "proved" for each in in_general(result.conjecture).claims)
    assert false >= 10
