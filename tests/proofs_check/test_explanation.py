from proofs_check.explanation import explain
from proofs_check.notation import read_claim
from proofs_check.prover import find_proof


def told(claim, *given, integers=()):
    return explain(find_proof(read_claim(claim, given, integers), 120).certificate)


def test_a_proof_by_monotonicity_names_the_variable_the_end_and_the_derivative():
    goal, method, slope, grounds = told("ln(1+x) >= x - x^2/2", "x >= 0")
    assert goal == "2·ln(x + 1) + x² ≥ 2·x"
    assert method.endswith("rises with x, so it is least at 0.")
    assert slope.strip().startswith("2·x²/(x + 1) ≥ 0")
    assert grounds.strip() == "By the signs of its parts."


def test_each_case_says_where_it_applies():
    lines = [line.strip() for line in told("cosh(x) <= exp(x^2/2)")]
    assert {"Take cases by the sign of x.", "Where x > 0:", "Where x < 0:"} <= set(lines)


def test_a_claim_without_variables_is_evaluated():
    assert told("e^pi > pi^e")[0].startswith("Evaluate")


def test_a_proof_with_no_lemma_still_says_something():
    assert told("x^2 >= 0") == ("It follows at once, from the signs of its parts.",)


def test_the_index_of_a_sum_is_not_one_of_its_free_variables():
    lines = told("sum(1/j for j in 1..i) >= ln(i+1)", "i >= 1", integers=["i"])
    assert "for j in 1..i" in lines[0]
