import shutil
import subprocess

import pytest

from proofs_check.explanation import explain, explain_in_latex
from proofs_check.notation import read_claim
from proofs_check.prover import find_proof


def told(claim, *given, integers=()):
    return explain(find_proof(read_claim(claim, given, integers), 120).certificate)


def test_a_proof_by_monotonicity_names_the_variable_the_end_and_the_derivative():
    goal, method, slope = told("ln(1+x) >= x - x^2/2", "x >= 0")
    assert goal == "2·ln(x + 1) + x² ≥ 2·x"
    assert method.endswith("rises with x, so it is least at 0.")
    assert slope.strip().startswith("2·x²/(x + 1) ≥ 0")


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


def test_the_inequality_of_the_means_is_explained_by_its_square():
    reason = told("sqrt(x*y) <= (x+y)/2", "x >= 0", "y >= 0")[-1]
    assert "(√(y) − √(x))²/2" in reason or "(√(x) − √(y))²/2" in reason


@pytest.mark.parametrize(
    ("claim", "given", "words"),
    [
        (r"\mathbb{E}[\ln X] \le \ln \mathbb{E}[X]", ["X > 0"], "By Jensen's inequality, from the tangent at 𝔼[X]"),
        (r"\Pr[X \ge t] \le \mathbb{E}[X]/t", ["X >= 0", "t > 0"], "Markov's inequality"),
        (r"\Pr[|X - \mathbb{E} X| \ge t] \le \operatorname{Var}(X)/t^2", ["t > 0"], "Chebyshev's inequality"),
        (r"\mathbb{E}[X Y]^2 \le \mathbb{E}[X^2] \mathbb{E}[Y^2]", [], "the Cauchy-Schwarz inequality"),
    ],
)
def test_a_proof_beyond_scalars_names_its_step_and_no_routine_sign(claim, given, words):
    text = "\n".join(told(claim, *given))
    assert words in text
    assert "≠ 0" not in text


def test_a_known_inequality_is_cited_without_its_proof():
    claim = r"\Pr[\exists i \in [n]: X_i > t] \le n p"
    cited, *others = told(claim, r"\forall i \in [n]: \Pr[X_i > t] \le p", "n >= 1", integers=["n"])
    assert cited.startswith("By the union bound, ")
    assert others[0].startswith("Summing, ")
    assert not any("𝟙" in line for line in others)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_form_compiles(tmp_path):
    claims = [(r"\mathbb{E}[e^X] \ge e^{\mathbb{E} X}", []), ("cosh(x) <= exp(x^2/2)", []), ("x + 1/x >= 2", ["x > 0"])]
    proofs = [explain_in_latex(find_proof(read_claim(*claim), 120).certificate) for claim in claims]
    start = r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}\begin{document}"
    (tmp_path / "proof.tex").write_text("\n".join([start, *proofs, r"\end{document}"]), encoding="ascii")
    run = subprocess.run(["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0
